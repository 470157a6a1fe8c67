"""What may stand in a name that a person gives to a player, a table or a browser."""

import unicodedata

_BREAKS = ("Cc", "Cs", "Zl", "Zp")
"""Controls, half characters and line ends. Every script's spaces and joiners are welcome."""

_TURNS_TEXT = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")
"""These would reorder the sentence round the name."""


def is_one_line(name: str) -> bool:
    return not any(
        unicodedata.category(letter) in _BREAKS or unicodedata.bidirectional(letter) in _TURNS_TEXT
        for letter in name
    )

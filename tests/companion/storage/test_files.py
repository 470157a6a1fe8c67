import random
from contextlib import suppress

import pytest

from companion.storage.files import decode_text, parse_json
from companion.table import BadInput

NAMES = [
    "Zoë",
    "Ægir",
    "Ørjan",
    "Åsa",
    "Þór",
    "£5",
    "™",
    "¿qué?",
    "O\u2019Neil",
    "鱼",
    "Женя",
    "🐟",
]
AROUND = ["{}", 'table = "{}"\n', "# {}\n" + "o F o\n" * 200, "# coding: cp1252\n{}"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_whatever_notepad_saves_is_read_letter_for_letter(encoding):
    lots = random.Random(1)
    joint = " " if encoding == "cp1252" else ""  # whose ë™£ is also good UTF-8
    for _ in range(300):
        text = lots.choice(AROUND).format(joint.join(lots.sample(NAMES, lots.randint(0, 3))))
        with suppress(UnicodeEncodeError):
            assert decode_text(text.replace("\n", "\r\n").encode(encoding)) == text


def test_bytes_that_are_no_text_are_refused():
    with pytest.raises(BadInput, match="the deck is damaged, or is not text"):
        decode_text(b"crab \x81", "the deck")


@pytest.mark.parametrize(
    "number", ["NaN", "-Infinity", "1e19", str(2**63), "9" * 5000], ids=range(5)
)
def test_a_number_that_cannot_be_stored_is_refused(number):
    with pytest.raises(BadInput, match="not valid JSON"):
        parse_json(f"[{number}]", "it")

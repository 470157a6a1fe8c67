"""The rulings that a real copy may contradict, as options."""

from dataclasses import dataclass, fields
from typing import Any

from companion.game import Option, Options


@dataclass(frozen=True, slots=True)
class Rules:
    push: str = "line"
    reef_blocks: bool = False
    reef_return: bool = False
    idle_rotate: bool = True
    formation: str = "anywhere"
    formation_turns: bool = False
    swim_off: bool = False
    onto_reef: bool = False
    formation_mirrors: bool = False
    formation_area: str = "pool"
    board: str = ""
    """The plan. With none, a position's own size says which plain board it is on."""

    def __hash__(self) -> int:
        """A search hashes them with every position, and they never differ within one."""
        return 0

    @classmethod
    def of(cls, options: Options) -> "Rules":
        values: dict[str, Any] = {field.name: options[field.name] for field in fields(cls)}
        return cls(**values)


def _size(name: str, question: str, default: int, sizes: range) -> Option:
    return Option(name, question, default, tuple((n, str(n)) for n in sizes), shapes_table=True)


_YES_OR_NO = ((False, "No"), (True, "Yes"))

OPTIONS = (
    _size("pool", "How many squares wide is the Pool?", 6, range(4, 9)),
    _size("reef_rows", "How many rows deep is each Reef?", 2, range(2, 4)),
    _size("shoal_rows", "How many rows of holes has the Shoal?", 4, range(3, 7)),
    _size("shoal_cols", "How many holes are in each row?", 4, range(3, 7)),
    Option("board", "Has the board another shape? Give its plan.", "", shapes_table=True),
    Option("shoal", "Has the Shoal another shape? Give its holes.", "", shapes_table=True),
    Option(
        "push",
        "How many fish can one Swim displace?",
        "line",
        (("line", "A whole line"), ("single", "Only one")),
    ),
    Option("reef_blocks", "Can a fish on a Reef block a push out of the Pool?", False, _YES_OR_NO),
    Option("reef_return", "May a fish swim from the Pool onto a Reef?", False, _YES_OR_NO),
    Option("swim_off", "May a fish swim over the Pool's edge, and be lost?", False, _YES_OR_NO),
    Option("onto_reef", "Does a fish that is pushed onto a Reef stay in play?", False, _YES_OR_NO),
    Option("idle_rotate", "May an empty Pool be rotated?", True, _YES_OR_NO),
    Option(
        "formation",
        "Where must the formation stand?",
        "anywhere",
        (("anywhere", "Anywhere in the Pool"), ("exact", "On the same squares as in the Shoal")),
    ),
    Option("formation_turns", "Does the formation count any way round?", False, _YES_OR_NO),
    Option("formation_mirrors", "Does the formation's mirror image count?", False, _YES_OR_NO),
    Option(
        "formation_area",
        "Which fish count toward the formation?",
        "pool",
        (("pool", "Only those in the Pool"), ("board", "Those on the Reefs too")),
    ),
    Option(
        "white_end",
        "At which end does White sit? (A camera sees this for itself.)",
        "white_reef",
        (("white_reef", "As the table was taught"), ("black_reef", "At the other end")),
    ),
)

SUMMARY = (
    "Each side has twelve fish. Black shakes the Shoal, and its four balls show the formation. "
    "End any turn with four of your fish in that shape, anywhere in the Pool, and you win.",
    "White opens with two actions. Every later turn has exactly three, in any mix.",
    "Swim: move a fish one square the way it faces, once a turn for each fish. It pushes any fish "
    "in its way, unless one of them faces it. Pushed over the Pool's edge, a fish is lost.",
    "Pivot: turn one of your fish a quarter, left or right.",
    "Rotate: turn the whole Pool a quarter, with every fish in it.",
    "A side that is down to four fish loses. Nothing is judged until a turn ends.",
)

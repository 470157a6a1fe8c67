"""The rulings that a real copy may contradict, as options."""

from dataclasses import dataclass

from companion.game import Option, Options


@dataclass(frozen=True, slots=True)
class Rules:
    push: str = "line"
    reef_blocks: bool = False
    reef_return: bool = False
    idle_rotate: bool = True
    formation: str = "anywhere"
    formation_turns: bool = False

    @classmethod
    def of(cls, options: Options) -> "Rules":
        return cls(
            str(options["push"]),
            bool(options["reef_blocks"]),
            bool(options["reef_return"]),
            bool(options["idle_rotate"]),
            str(options["formation"]),
            bool(options["formation_turns"]),
        )


def _size(name: str, question: str, default: int, sizes: range) -> Option:
    return Option(name, question, default, tuple((n, str(n)) for n in sizes), shapes_table=True)


_YES_OR_NO = ((False, "No"), (True, "Yes"))

OPTIONS = (
    _size("pool", "How many squares wide is the Pool?", 6, range(4, 9)),
    _size("reef_rows", "How many rows deep is each Reef?", 2, range(2, 4)),
    _size("shoal_rows", "How many rows of holes has the Shoal?", 4, range(3, 7)),
    _size("shoal_cols", "How many holes are in each row?", 4, range(3, 7)),
    Option(
        "push",
        "How many fish can one Swim displace?",
        "line",
        (("line", "A whole line"), ("single", "Only one")),
    ),
    Option("reef_blocks", "Can a fish on a Reef block a push out of the Pool?", False, _YES_OR_NO),
    Option("reef_return", "May a fish swim from the Pool onto a Reef?", False, _YES_OR_NO),
    Option("idle_rotate", "May an empty Pool be rotated?", True, _YES_OR_NO),
    Option(
        "formation",
        "Where must the formation stand?",
        "anywhere",
        (("anywhere", "Anywhere in the Pool"), ("exact", "On the same squares as in the Shoal")),
    ),
    Option("formation_turns", "Does the formation count any way round?", False, _YES_OR_NO),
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

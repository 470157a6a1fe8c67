import subprocess
import sys
from dataclasses import dataclass, field

import pytest

from companion.storage.checking import ByCell, checked, plain
from companion.table import BadInput, Button, Cell


@dataclass(frozen=True)
class Hand:
    cards: tuple[int, ...] = ()
    button: Button | None = None


@dataclass(frozen=True)
class Deal:
    name: str
    hands: tuple[Hand, ...] = ()
    labels: ByCell[str] = field(default_factory=dict)


@pytest.mark.parametrize(
    ("labels", "stored"), [({}, {}), ({Cell("pool", 1, 2): "N"}, [[["pool", 1, 2], "N"]])]
)
def test_a_map_keyed_by_cell_is_stored_as_pairs(labels, stored):
    deal = Deal("a", labels=labels)
    assert plain(deal) == {"name": "a", "hands": [], "labels": stored}
    assert checked(Deal, plain(deal), "deal") == deal


@pytest.mark.parametrize(
    ("data", "refusal"),
    [
        ([], "deal must be an object"),
        ({}, 'deal has no "name"'),
        ({"nmae": "a"}, "unknown key deal.nmae. Did you mean name?"),
        ({"name": "\ud800"}, "deal holds half of a Unicode character"),
        (
            {"name": "a", "hands": [{}, {"cards": ["7"]}]},
            "item 1 of cards of item 2 of deal.hands must be a whole number",
        ),
        (
            {"name": "a", "hands": [{"button": "secret"}]},
            f"button of item 1 of deal.hands must be one of {', '.join(Button)}",
        ),
    ],
)
def test_a_refusal_names_the_key_and_quotes_no_value(data, refusal):
    with pytest.raises(BadInput) as raised:
        checked(Deal, data, "deal")
    assert str(raised.value) == refusal


def test_the_rules_command_does_not_wait_for_pydantic():
    command = [sys.executable, "-X", "importtime", "-m", "firmware", "rules"]
    imported = subprocess.run(command, input="", capture_output=True, text=True, check=True).stderr
    assert "companion.table" in imported
    assert "pydantic" not in imported

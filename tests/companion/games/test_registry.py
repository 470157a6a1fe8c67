import tomllib
from pathlib import Path

import pytest

from companion.games import registry
from companion.table import BadInput

EXAMPLE = Path(__file__).parents[3] / "examples" / "noughts"


@pytest.fixture
def noughts(offer_games, monkeypatch):
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    monkeypatch.syspath_prepend(EXAMPLE)
    offer_games(project["entry-points"]["shoalwatch.games"])


@pytest.mark.usefixtures("noughts")
def test_the_example_is_found_by_its_entry_point_and_played_to_a_result(shoalwatch_table):
    assert registry.names() == ["fysh", "nomnom", "hide-and-reef", "noughts"]
    table = shoalwatch_table("noughts")
    table.autoplay()
    assert table.view.result in ("crosses", "noughts", "draw")
    assert "mismatch" not in [ruling.kind for ruling in table.rulings]


def test_a_package_neither_replaces_a_game_of_ours_nor_fails_without_a_cause(offer_games):
    offer_games({"fysh": "nowhere:Game", "broken": "nowhere:Game"})
    assert registry.create("fysh").title == "Fysh"
    with pytest.raises(BadInput, match="cannot be loaded: No module named 'nowhere'"):
        registry.create("broken")

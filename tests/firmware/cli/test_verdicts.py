import pytest

from companion.games import registry
from companion.table import Reading, Status, ZoneReading
from firmware.cli.verdicts import judge_reading

GAME = registry.create("fysh", {"pool": 4, "reef_rows": 3, "shoal_rows": 3, "shoal_cols": 3})


def reading_of(pool, black="ssss"):
    position = GAME.parse(f"{black}/..../..../{pool}/..../..../NNNN oo./o../o.. w 1 -")
    return Reading.of(GAME.layout(position))


@pytest.mark.parametrize(
    ("pool", "black", "formed", "words"),
    [
        ("NN../N.../N.../s...", "ssss", ["white"], "White wins"),
        ("NNss/N.s./N.s./....", "ssss", ["white", "black"], "whoever moved wins"),
        ("N.../..../..../s...", "ssss", [], "Nobody has won"),
        ("N.../..../..../s...", "sss.", [], "White wins"),
        ("..../..../..../....", "ssss", [], "a draw"),
    ],
)
def test_it_says_who_wins_if_a_turn_has_just_ended(pool, black, formed, words):
    text, figures = judge_reading(GAME, reading_of(pool, black))
    assert (figures["formed"], figures["shoal"]) == (formed, ["oo.", "o..", "o.."])
    assert figures["fish"] == {"white": 4 + pool.count("N"), "black": (pool + black).count("s")}
    assert words in text


def test_with_the_lid_on_the_formation_is_not_known():
    zones = {**reading_of("NN../N.../N.../s...").zones, "shoal": ZoneReading(Status.OK)}
    text, figures = judge_reading(GAME, Reading(zones))
    assert (figures["formed"], figures["shoal"]) == ([], None)
    assert "not known" in text


def test_a_board_that_cannot_be_seen_is_not_judged_a_loss():
    zones = {**reading_of("N.../..../..../s...").zones, "pool": ZoneReading(Status.COVERED)}
    text, _ = judge_reading(GAME, Reading(zones))
    assert "in the way" in text
    assert "draw" not in text

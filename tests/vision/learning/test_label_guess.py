import pytest

from companion.games import registry
from hardware.simulated import SimulatedTable, restyle
from vision.learning.label_guess import LabelGuesser
from vision.lesson import Lesson


def taps_needed(game, frame, corners, truth):
    """An owner who always corrects the first wrong guess."""
    guesser = LabelGuesser(game.equipment.scene, frame, corners)
    cells = [cell for part in game.equipment.scene.parts for cell in part.zone.cells]
    while (guess := guesser.layout()) != truth:
        wrong = next(c for c in cells if guess[c.zone][c.row][c.col] != truth[c.zone][c.row][c.col])
        guesser.name(wrong, truth[wrong.zone][wrong.row][wrong.col])
    return len(guesser.named)


@pytest.mark.parametrize("seed", [11, 12, 13])
def test_naming_28_pieces_on_an_unseen_set_takes_far_fewer_taps(seed):
    game = registry.create("fysh")
    (table := SimulatedTable(restyle(game.equipment.scene, seed), seed)).lay(
        truth := game.equipment.lesson()[1]
    )
    assert taps_needed(game, table.frame(), table.corners(slop=0.1), truth) <= 18


@pytest.mark.parametrize("name", ["lagoon", "plywood", "tokens"])
def test_naming_the_pieces_of_a_render_takes_a_few_taps(shared, name):
    lesson = Lesson.load(shared / "tables" / name)
    game = registry.for_table("fysh", {}, lesson.zones, lesson.pieces)
    spread = lesson.photos[1]
    assert taps_needed(game, *lesson.view(spread), spread.cells) <= 10

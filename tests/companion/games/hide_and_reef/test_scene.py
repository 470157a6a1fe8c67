import itertools
import math
from collections import Counter

import pytest

from companion.games.hide_and_reef.game import HideAndReef
from companion.table import Text
from tests.companion.games.hide_and_reef.seas import DECK


def test_each_of_our_kinds_differs_from_the_rest_in_both_colour_and_picture():
    kinds = HideAndReef().rules.deck.kinds.values()
    for one, other in itertools.combinations(kinds, 2):
        assert one.picture != other.picture
        assert math.dist(bytes.fromhex(one.colour[1:]), bytes.fromhex(other.colour[1:])) > 50


def test_a_tile_says_what_it_is_worth_and_when_it_bites():
    art = HideAndReef({"deck": DECK}).equipment.scene.piece("R").art
    assert [figure.text for figure in art if isinstance(figure, Text)] == ["1 THREE+9", "BOTH"]


def test_the_neighbours_of_the_rules_touch_on_the_board():
    game = HideAndReef()
    part, grid = game.equipment.scene.parts[0], game.rules.grid
    for other in grid.around[grid.number("d3")]:
        assert math.dist(part.place(2, 3), part.place(*grid.cell(other)[1:])) == pytest.approx(30)


@pytest.mark.parametrize("size", [4, 6, 8])
@pytest.mark.parametrize("many", [False, True])
def test_one_set_can_lay_a_lesson_of_three_photos_that_shows_every_piece_bare(size, many):
    game = HideAndReef({"size": size, "many_fishers": many})
    stock = Counter({item.piece.letters: item.copies for item in game.equipment.stock()})
    boards = [game.tracker.board(layout) for layout in game.equipment.lesson()]
    assert len(boards) == 3
    for board in boards:
        assert Counter("".join(board).replace(".", "")) <= stock
    labels = {label for board in boards for label in board}
    assert labels >= {".", "1", *game.rules.deck.kinds}
    assert set("".join(labels)) == {".", *stock}


def test_a_label_is_named_for_a_sentence():
    assert HideAndReef().equipment.label_name("1O") == "an Oyster under the Hook"
    assert HideAndReef({"many_fishers": True}).equipment.label_name("2") == "Blue's Hook"

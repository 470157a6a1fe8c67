import random

import cv2
import pytest

from companion.games import registry
from firmware.printing import PAPERS
from tests.firmware.printing.craft import PrintedSet

PHOTOS = 8


def layouts(game, lots):
    """Every twelfth position of random play."""
    position = game.opening()
    while True:
        for _ in range(12):
            position = game.opening() if game.result(position) else position
            weights = game.chances(position) or dict.fromkeys(game.actions(position), 1)
            position = game.play(position, lots.choices([*weights], [*weights.values()])[0])
        if game.ready(position):
            yield game.layout(position)


def kinds(cells):
    """The reader says which kinds of piece are on a cell, and does not count them."""
    return {zone: [[set(label) for label in row] for row in cells[zone] or ()] for zone in cells}


@pytest.mark.parametrize(
    ("name", "options", "paper"),
    [("nomnom", {"cards": "spot"}, "a4"), ("hide-and-reef", {}, "letter")],
)
def test_a_printed_set_is_taught_from_three_photos_and_never_read_wrongly(
    shoalwatch, tmp_path, name, options, paper
):
    game, lots = registry.create(name, options), random.Random(0)
    printed = PrintedSet(game, PAPERS[paper])
    lesson = printed.write_lesson(tmp_path, printed.view(slant=25, turn=5))
    assert len(game.equipment.lesson()) <= 3
    assert shoalwatch("teach", lesson, "--out", tmp_path / "table").status == 0
    truths = {}
    for number, layout in zip(range(PHOTOS), layouts(game, lots), strict=False):
        view = printed.view(slant=lots.uniform(20, 30), turn=lots.uniform(1, 9))
        cv2.imwrite(file := str(tmp_path / f"play-{number}.jpg"), printed.photo(layout, view))
        truths[file] = kinds(layout)
    answers = shoalwatch("read", "--json", "--table", tmp_path / "table", *truths).lines
    right = [a for a in answers if kinds(a["cells"] or {}) == truths[a["file"]]]
    assert [a for a in answers if a["status"] == "ok" and a not in right] == []
    assert len(right) > PHOTOS / 2  # so that a reader which gives up does not pass

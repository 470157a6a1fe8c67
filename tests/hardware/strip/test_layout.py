import json
import random
import re
from pathlib import Path

import pytest

from companion.table import BadInput
from hardware.strip import Corner, Kind, StripLayout, even_layout

STORED = Path(__file__).with_name("strip-v1.json")


def test_a_ring_starts_at_its_corner_and_passes_each_row_and_column_twice():
    ring = even_layout(Kind.RING, 10, rows=2, cols=3)
    assert ring.lamps == ((3, 9), (4, 8), (0, 7), (1, 6), (2, 5))
    other_way = even_layout(Kind.RING, 10, 2, 3, Corner.BOTTOM_LEFT, clockwise=False)
    assert other_way.lamps == ((4, 8), (3, 9), (0, 7), (1, 6), (2, 5))


def test_a_grid_snakes_from_its_corner():
    assert even_layout(Kind.GRID, 8, 2, 3).lamps == ((0,), (1,), (2,), (5,), (4,), (3,))
    grid = even_layout(Kind.GRID, 8, 2, 3, Corner.BOTTOM_RIGHT)
    assert grid.lamps == ((3,), (4,), (5,), (2,), (1,), (0,))
    assert grid.spare == (6, 7)


@pytest.mark.parametrize(("kind", "needed"), [(Kind.RING, 32), (Kind.GRID, 60)])
def test_a_layout_longer_than_the_strip_is_refused_with_the_key_and_the_fix(kind, needed):
    assert even_layout(kind, needed, 10, 6).spare == ()
    with pytest.raises(BadInput, match=rf"strip\.layout.*needs {needed} .*longer strip"):
        even_layout(kind, needed - 1, 10, 6)


@pytest.mark.parametrize("kind", Kind)
def test_a_layout_survives_saving(kind):
    layout = even_layout(kind, 72, 10, 6, clockwise=False)
    assert StripLayout.from_json(layout.to_json()) == layout


def test_the_stored_example_opens():
    assert StripLayout.from_json(STORED.read_text()).pointing_at(1, 0) == (5, 10, 0, 9)


@pytest.mark.parametrize("number", [r"\g<0>.0", r'"\g<0>"'])
def test_numbers_may_have_a_point_or_quotes(number):
    text = STORED.read_text()
    assert StripLayout.from_json(re.sub(r"\d+", number, text)) == StripLayout.from_json(text)


def test_a_newer_version_is_refused():
    with pytest.raises(BadInput, match="newer"):
        StripLayout.from_json('{"version": 2}')


def test_a_damaged_layout_is_refused_or_still_sound():
    chance, refused = random.Random(1), 0
    junk = [None, True, -1, 0, 3, 10**30, 1.5, "", "bar", "grid", [], [[]], [[0], [0]], [[[1]]], {}]
    for _ in range(1000):
        data = json.loads(STORED.read_text())
        data[chance.choice(list(data))] = chance.choice(junk)
        text = json.dumps(data)
        try:
            layout = StripLayout.from_json(text[: chance.choice([None, None, 40])])
        except BadInput:
            refused += 1
        else:
            assert all(0 <= pixel < layout.pixels for pixel in layout.loop)
    assert refused > 500

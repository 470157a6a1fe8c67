from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from companion.games import registry
from firmware.printing import PAPERS, plan, to_pdf
from firmware.printing.pages import FOOT, SIDE_MARGIN
from hardware.simulated.sprites import bounds
from tests.firmware.printing.craft import printed

LARGEST_MAP = "A F F F" + " o" * 12 + "\n" + ("o " * 16 + "\n") * 14 + "o " * 15 + "C"

GAMES = [
    ("nomnom", {"cards": "spot", "flags": "opponent"}),
    ("nomnom", {"map": LARGEST_MAP}),
    ("hide-and-reef", {}),
    ("hide-and-reef", {"size": 8}),
]

UNPRINTABLE = 6.4
"""Millimetres at the edge of a page."""


@pytest.fixture(scope="module", params=range(len(GAMES)))
def game(request):
    return registry.create(*GAMES[request.param])


@pytest.fixture(scope="module", params=PAPERS)
def booklet(request, game):
    return plan(game, PAPERS[request.param])


def box(stamp):
    return np.multiply(stamp.window or bounds(stamp.art), stamp.scale) + stamp.at * 2


def named(booklet):
    return [stamp for page in booklet.pages for stamp in page.stamps if stamp.name]


def test_every_piece_is_printed_in_its_count_and_at_true_size(game, booklet):
    counts = Counter(stamp.name for stamp in named(booklet) if not stamp.window)
    assert counts == {item.piece.letters: item.copies for item in game.equipment.stock()}
    assert {stamp.scale for stamp in named(booklet)} == {1}


def test_the_portions_of_a_board_cover_it_exactly(game, booklet):
    for part in game.equipment.scene.parts:
        windows = np.array([s.window for s in named(booklet) if s.name == part.zone.name])
        left, top, right, bottom = bounds(part.art)
        assert (*windows[:, :2].min(0), *windows[:, 2:].max(0)) == (left, top, right, bottom)
        area = (windows[:, 2:] - windows[:, :2]).prod(1).sum()
        assert area == pytest.approx((right - left) * (bottom - top))


def test_nothing_overlaps_or_lies_where_a_printer_cannot_print(booklet):
    _, width, height = booklet.paper
    for page in booklet.pages:
        boxes = [box(stamp) for stamp in page.stamps if stamp.name]
        for left, top, right, bottom in boxes:
            assert min(left, top, width - right, height - bottom) >= UNPRINTABLE
        for a, b in combinations(boxes, 2):
            assert (a[2:] <= b[:2]).any() or (b[2:] <= a[:2]).any()
        assert all(words.at[1] < height - FOOT for words in page.words)


def test_each_back_lies_behind_its_front_when_the_page_is_turned(booklet):
    pages = [booklet.pages[number - 1] for number in booklet.two_sided]
    assert pages
    for front, back in zip(pages[::2], pages[1::2], strict=True):
        mirrored = [(booklet.paper.width - s.at[0], s.at[1]) for s in back.stamps]
        assert np.allclose(mirrored, [stamp.at for stamp in front.stamps])


def test_the_two_edges_of_each_seam_bear_the_same_number_and_it_runs_between_tiles():
    game, seams = registry.create("nomnom", {"map": LARGEST_MAP}), {}
    for page in plan(game, PAPERS["a4"]).pages:
        if page.stamps and (window := page.stamps[0].window):
            for mark in (mark for mark in page.stamps[1].art if hasattr(mark, "text")):
                edge = np.clip(mark.centre, window[:2], window[2:])
                seams.setdefault(mark.text, []).append(tuple(edge))
    assert len(seams) > 20
    assert all(len(edges) == 2 and edges[0] == edges[1] for edges in seams.values())
    assert all(
        0 in np.mod(edges[0], game.equipment.scene.parts[0].pitch) for edges in seams.values()
    )


@pytest.mark.parametrize("paper", PAPERS.values())
def test_the_page_and_its_ruler_measure_what_they_should(paper):
    booklet = plan(registry.create("nomnom", {"deck": "1 1 1 0 0 0 0"}), paper)
    page = np.asarray(next(printed(booklet, dots=4)).convert("L"))
    assert np.allclose(page.shape, (4 * paper.height, 4 * paper.width), atol=1)
    ticks = page[round(4 * (paper.height - FOOT / 2 - 2.7))] < 200
    assert np.allclose(np.flatnonzero(ticks)[[0, -1]] / 4 - SIDE_MARGIN, (0, 100), atol=0.3)
    assert to_pdf(booklet) == to_pdf(booklet)

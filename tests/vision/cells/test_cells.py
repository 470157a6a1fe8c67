"""What stands on the cells, when it is not quite what the lesson showed."""

from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest

from companion.table import EMPTY, Cell, Circle, Part, Piece, Polygon, Scene, Status, Zone
from hardware.simulated import SimulatedTable
from tests.vision.sets import fysh_table, lesson_of, stored_table
from vision.geometry import Picture, box, project
from vision.lesson import Lesson
from vision.reader import Reader
from vision.table import Table
from vision.teaching import teach

BOARD = Zone("board", 8, 8)


def board_with(pieces):
    return {"board": tuple(tuple(pieces.get((r, c), EMPTY) for c in range(8)) for r in range(8))}


def test_a_sparse_lesson_reads_a_full_board_but_not_a_stacked_king_as_a_man(tmp_path):
    part = Part(BOARD, (140, 140), (30, 30), ())
    art = [Polygon.box((0, 0), (264, 264), "#e2cfa5")]
    art += [
        Polygon.box(part.place(r, c), (30, 30), "#7a5a3a") for _, r, c in BOARD.cells if (r + c) % 2
    ]
    pieces = []
    for letter, colour, rim in ("w", "#f0ead8", "#b8b098"), ("r", "#b02820", "#701c16"):
        lower, upper = (Circle((x, 0), 12, colour, rim, 0.6) for x in (-3, 3))
        pieces += [Piece(letter, letter, (Circle((0, 0), 12, colour, rim, 0.6),), 7)]
        pieces += [Piece(f"{letter} king", letter.upper(), (lower, upper), 14)]
    scene = Scene(
        (280, 280), (Part(BOARD, part.centre, part.pitch, tuple(art)),), tuple(pieces), ("board",)
    )
    table, chance = SimulatedTable(scene, 1, (640, 480)), Random(1)
    squares = [(r, c) for _, r, c in BOARD.cells]
    layouts = [
        board_with(dict(zip(chance.sample(squares, 6), "wr" * 3, strict=True))) for _ in "ab"
    ]
    reader = Reader(teach(lesson_of(table, layouts, tmp_path, slop=0.05)))

    table.lay(full := board_with({(r, c): "wr"[r + c // 3 > 4] for r, c in squares}))
    reading = reader.read(table.frame())
    assert (reading.status, reading.layout) == (Status.OK, full)

    for king in "WRWR":
        places = chance.sample([(r, c) for r, c in squares if (r + c) % 2], 7)
        table.lay(board_with(dict(zip(places, king + "wr" * 3, strict=True))))
        reading = reader.read(table.frame())
        assert reading.status is not Status.OK
        assert reading.doubts == [Cell("board", *places[0])]


@pytest.mark.parametrize("skin", [(174, 201, 241), (99, 142, 198), (48, 70, 107)])
@pytest.mark.parametrize(("reach", "status"), [(0.25, Status.COVERED), (-0.2, Status.OK)])
def test_a_fingertip_covers_a_zone_once_it_is_over_the_edge(skin, reach, status):
    table = fysh_table()
    edge, inner = (np.array(table.pixel(Cell("white_reef", row, 2))) for row in (1, 0))
    step = edge - inner
    tip, knuckle = (np.int32(edge + step * out) for out in (0.5 - reach + 0.25, 3))
    frame = cv2.line(table.frame().copy(), tip, knuckle, skin, round(np.hypot(*step) / 2))
    assert Reader(stored_table()).read(frame).zones["white_reef"].status is status


@pytest.mark.parametrize("colour", ["#e000f0", "#00f070", "#2010d0"])
def test_a_vivid_tabletop_hides_no_piece_from_a_table_of_the_first_version(colour):
    table = fysh_table()
    table.lay({"black_reef": (tuple("NsEwSn"), tuple("eWnNsE"))})
    table.spread(table.room.cloth, colour)
    reef = Reader(stored_table()).read(table.frame()).zones["black_reef"]
    assert (reef.status, reef.rows) == (Status.OK, table.layout()["black_reef"])


def test_a_pale_fish_in_the_bloom_of_the_strip_is_not_sure_to_be_absent():
    table = fysh_table()
    table.lay({"white_reef": (tuple("......"), tuple("NESWNE"))})
    frame, reader = table.frame().copy(), Reader(stored_table())
    survey = reader.finder.find(Picture(frame))
    bloom = project(survey.fixes["white_reef"].pose, np.add(box((4, 1)), (0, 1.3)))
    cv2.fillConvexPoly(frame, np.int32(bloom), (250, 250, 250))
    reef = reader.study(Picture(frame), survey).reading.zones["white_reef"]
    assert reef.status is not Status.OK
    assert all(odds.get(EMPTY, 0) < 0.9 for odds in reef.odds[1])


def test_what_lies_on_a_missing_cell_is_neither_learnt_nor_read(tmp_path):
    zone, chance, gaps = Zone("board", 5, 5), Random(2), [(0, 0), (0, 4), (2, 2), (4, 0), (4, 1)]
    part = Part(zone, (100, 100), (30, 30), ())
    squares = (
        Polygon.box(part.place(r, c), (30, 30), "#c8b890", "#403020", 1) for _, r, c in zone.cells
    )
    art = Polygon.box((0, 0), (164, 164), "#806040"), *squares
    pieces = (
        Piece("red", "r", (Circle((0, 0), 9, "#c02020"),)),
        Piece("junk", "j", (Polygon.box((0, 0), (22, 22), "#2040e0"),)),
    )
    table = SimulatedTable(
        Scene((200, 200), (replace(part, art=art),), pieces, ("board",)), 1, (640, 480)
    )

    def deal():
        rows = [
            [chance.choice("rj." if (r, c) in gaps else "r..") for c in range(5)] for r in range(5)
        ]
        return {"board": tuple(map(tuple, rows))}

    def holed(rows):
        return [
            "".join("#" if (r, c) in gaps else at for c, at in enumerate(row))
            for r, row in enumerate(rows)
        ]

    data = lesson_of(table, [deal() for _ in range(3)], tmp_path, slop=0.05).to_json()
    for photo in data["photos"]:
        photo["cells"]["board"] = holed(photo["cells"]["board"])
    teach(Lesson.from_json(data | {"pieces": {"red": "r"}}, tmp_path)).save(tmp_path)
    taught = Table.load(tmp_path)
    assert taught.warnings == ()
    for _ in range(5):
        table.lay(layout := deal())
        reading = Reader(taught).read(table.frame())
        assert reading.status is Status.OK
        assert ["".join(row) for row in reading.layout["board"]] == holed(layout["board"])

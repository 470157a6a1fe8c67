import copy
import json
from pathlib import Path
from random import Random

import numpy as np
import pytest
from PIL import Image

from companion.table import BadInput, Mount, Shape, Zone
from vision.geometry import project
from vision.lesson import Lesson, outline

EXAMPLE = (Path(__file__).parent / "examples" / "lesson-v1.json").read_text()
GONE = object()


@pytest.fixture
def folder(tmp_path):
    for name in ("a.jpg", "b.jpg"):
        Image.new("RGB", (320, 240)).save(tmp_path / name)
    (tmp_path / "lesson.json").write_text(EXAMPLE)
    return tmp_path


def edited(path, value):
    data = node = json.loads(EXAMPLE)
    *parents, last = (int(key) if key.isdigit() else key for key in path.split("/"))
    for key in parents:
        node = node[key]
    if value is GONE:
        del node[last]
    else:
        node[last] = value
    return data


def test_the_stored_example_opens(folder):
    lesson = Lesson.load(folder / "lesson.json")
    assert lesson.zones == (
        Zone("board", 2, 3),
        Zone("tray", 2, 2, Mount.LOOSE),
        Zone("base", 1, 1, shape=Shape.AREA, holds=3),
    )
    assert lesson.options == {"push": "single"}
    assert list(lesson.corners) == ["board", "base"]
    board = (("N", ".", "."), (".", "E", "."))
    assert lesson.photos[0].cells == {"board": board, "tray": None, "base": (("Nf",),)}
    assert lesson.photos[1].corners["tray"][2] == (260, 80)


def test_a_lesson_survives_being_written(folder):
    lesson = Lesson.load(folder)
    assert Lesson.from_json(json.loads(json.dumps(lesson.to_json())), folder) == lesson


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_lesson_typed_in_notepad_reads_like_a_clean_one(folder, encoding):
    text = EXAMPLE.replace("\n", "\r\n").replace('"rows"', '" Rows"').replace("loose", "LOOSE ")
    text = text.replace('"N.."', '"N . ."').replace('"a.jpg"', r'".\\a.jpg "')
    text = text.replace("160", '"160"')
    (folder / "typed.json").write_bytes(text.encode(encoding))
    assert Lesson.load(folder / "typed.json") == Lesson.load(folder)


def test_letters_that_are_not_four_headings_are_pieces_of_their_own(folder):
    data = edited("pieces/flag", "fg")
    data["photos"][1]["cells"]["base"] = ["g"]
    assert Lesson.from_json(data, folder).pieces == {"fish": "NESW", "flag 1": "f", "flag 2": "g"}


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("version", 2, "needs a newer Shoalwatch"),
        ("pieces", GONE, 'has no "pieces"'),
        ("pieces/whale", "w", "no photo shows the piece whale"),
        ("pieces/flag", "N", '"N" is given twice'),
        ("pieces/flag", ".", "cannot use"),
        ("options", [1], "options must be an object"),
        ("zones/board/rows", 33, "whole number from 1 to 32"),
        ("zones/board/rows", True, "whole number"),
        ("zones/board/mount", "glued", "one of fixed, turntable, loose"),
        ("zones/board/mount", "turntable", "must be square"),
        ("zones/board/shape", "area", "one row and one column"),
        ("zones/tray/corner", [], "zones.tray.corner. Did you mean corners?"),
        ("zones/board/corners", [[1, 1]], "four [x, y] points"),
        ("zones/board/corners", [[40, 40], [160, 100], [160, 40], [40, 100]], "cross"),
        ("zones/board/corners", [[40, 40], [40, 100], [160, 100], [160, 40]], "anticlockwise"),
        ("zones/board/corners", [[40, 40], [400, 40], [160, 100], [40, 100]], "outside the photo"),
        ("zones/board/corners", [[40, 40]] * 4, "too close together"),
        ("zones/base/corners", [[9, 9], [50, 9], [50, 9], [9, 9]], "outer corners"),
        ("photos/1/corners/tray/0", [-9, 40], "tray in b.jpg lie outside"),
        ("photos", [], "photos must be a list of 1 to 40"),
        ("photos/0/file", "missing.jpg", "missing.jpg: No such file"),
        ("photos/0/file", "lesson.json", "is not a JPEG"),
        ("photos/0/cells/board", GONE, "a.jpg has no cells for board"),
        ("photos/0/cells/sea", ["."], "names the zone sea"),
        ("photos/0/cells/board", ["N.."], "board in a.jpg has 1 rows, but the zone has 2"),
        ("photos/0/cells/board/1", "....", "row 2 of board in a.jpg has 4 cells"),
        ("photos/0/cells/board/1", ".x.", "the letter 'x'"),
        ("photos/0/cells/board/1", ["NE", ".", "."], "2 pieces on a cell"),
        ("photos/1/cells/tray", None, "no photo shows tray without its lid"),
    ],
)
def test_a_fault_is_refused_with_its_cause(folder, path, value, cause):
    with pytest.raises(BadInput) as refusal:
        Lesson.from_json(edited(path, value), folder)
    assert cause in str(refusal.value)


def test_corners_follow_a_big_photo_into_its_reduced_frame(folder):
    photo = Image.new("RGB", (4000, 3000))
    photo.paste("white", (1980, 980, 2020, 1020))
    photo.save(folder / "a.jpg")
    corners = [[2000, 1000], [3000, 1000], [3000, 1500], [2000, 1500]]
    lesson = Lesson.from_json(edited("zones/board/corners", corners), folder)
    big, small = (lesson.view(photo) for photo in lesson.photos)
    x, y = map(round, big.corners["board"][0])
    assert big.frame.shape == (1500, 2000, 3)
    assert big.frame[y, x].min() > 200
    assert small.corners["board"][0] == pytest.approx((160, 80), abs=0.5)


def test_corners_are_cell_centres_unless_the_zone_is_a_single_line():
    corners = (0, 0), (120, 0), (120, 40), (0, 40)
    grid, line = Zone("grid", 2, 4), Zone("line", 1, 3)
    assert np.allclose(project(outline(grid, corners), grid.place(1, 1)), (40, 40))
    assert np.allclose(project(outline(line, corners), line.place(0, 0)), (20, 20))


def test_any_mangled_lesson_is_read_or_refused_in_one_line(folder):
    def slots(node):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            if isinstance(node[key], dict | list):
                yield from slots(node[key])

    junk = [None, True, 0, -1, 2.5, 10**400, "", "\n", "\0", "é", "x" * 5000, [], {}, [[]], {"": 1}]
    chance, sound = Random(1), 0
    for _ in range(1500):
        data = json.loads(EXAMPLE)
        (node, key), (other, other_key) = chance.sample(list(slots(data)), 2)
        node[key] = copy.deepcopy(chance.choice([*junk, *[other[other_key]] * 5]))
        try:
            lesson = Lesson.from_json(data, folder)
        except BadInput as error:
            sound += len(str(error).splitlines()) == 1
        else:
            sound += Lesson.from_json(lesson.to_json(), folder) == lesson
    assert sound == 1500


def shaped(folder, mount, *photos, pieces="NESW"):
    zone = {"rows": len(photos[0]), "cols": len(photos[0][0]), "mount": mount}
    photos = [{"file": f"{'ab'[n]}.jpg", "cells": {"z": rows}} for n, rows in enumerate(photos)]
    return Lesson.from_json(
        {"pieces": {"fish": pieces}, "zones": {"z": zone}, "photos": photos}, folder
    )


def test_missing_cells_are_taken_from_the_photos(folder):
    lesson = shaped(folder, "turntable", ["#N#", "...", "#.#"])
    assert lesson.zones[0].missing == ((0, 0), (0, 2), (2, 0), (2, 2))
    assert lesson.labels(lesson.photos[0], lesson.zones[0]) == tuple("N....")
    assert Lesson.from_json(lesson.to_json(), folder) == lesson


def test_a_loose_zone_may_lie_turned_in_a_later_photo(folder):
    lesson = shaped(folder, "loose", ["#N.", "..W"], [".#", ".E", "N."])
    (zone,), (first, second) = lesson.zones, lesson.photos
    assert zone.lies_as(second.cells["z"]) == 1
    assert lesson.labels(second, zone, 1) == lesson.labels(first, zone) == tuple("N...W")


@pytest.mark.parametrize(
    ("mount", "photos", "cause"),
    [
        ("fixed", (["#N", ".."], ["N.", ".#"]), "another shape in b.jpg .* row 1, column 1"),
        ("fixed", (["N..", "..."], ["N.", "..", ".."]), "has 3 rows"),
        ("turntable", (["#N", ".."],), "quarter turn .* row 1, column 2"),
        ("fixed", (["##", "##"],), "has no cell"),
        ("fixed", ([["#N", "."], ".."],), "a piece on a"),
    ],
)
def test_an_impossible_shape_is_refused_with_its_place(folder, mount, photos, cause):
    with pytest.raises(BadInput, match=cause):
        shaped(folder, mount, *photos)


def test_a_lesson_may_still_give_the_hash_sign_to_a_piece(folder):
    assert shaped(folder, "fixed", ["#.", ".."], pieces="#").zones[0].missing == ()

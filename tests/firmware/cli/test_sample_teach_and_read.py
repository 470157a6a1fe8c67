"""A new user's first commands, in order. They share one table, since teaching takes seconds."""

import contextlib
import io
import json
import shutil
from pathlib import Path

import pytest
from PIL import ExifTags, Image

from companion.games import registry
from companion.table import layout_to_json
from firmware.cli import main
from firmware.simulator.sample import plain_game
from vision.photos import photo_size

FYSH = registry.create("fysh")
PLAY = plain_game(FYSH, 0)
END = layout_to_json(FYSH.layout(PLAY.moves[-1].after))


def answer(*args):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        assert main([*map(str, args), "--json"]) == 0
    return json.loads(out.getvalue())


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    """With its corners taken out, so that `teach` must find them."""
    folder = tmp_path_factory.mktemp("try")
    assert answer("sample", folder)["result"] == "white"
    lesson = json.loads((folder / "lesson.json").read_text())
    for zone in lesson["zones"].values():
        del zone["corners"]
    (folder / "untapped.json").write_text(json.dumps(lesson))
    return folder


@pytest.fixture(scope="module")
def table(sample):
    taught = answer("teach", sample / "untapped.json", "--out", sample / "table")
    assert taught["corners"].keys() == END.keys()
    return sample / "table"


def test_the_samples_photos_read_as_the_end_of_its_game(shoalwatch, sample, table):
    photos = sorted(sample.glob("photo-*.jpg"))
    lines = shoalwatch("read", "--table", table, "--json", *photos).lines
    assert [line["file"] for line in lines] == list(map(str, photos))
    assert [line["status"] for line in lines] == ["ok", "ok", "ok", "covered"]
    assert [line["cells"] for line in lines[:3]] == [END] * 3
    assert lines[0]["doubts"] == []
    assert "c3" in lines[3]["doubts"]


def test_the_samples_video_is_refereed_to_its_win(shoalwatch, sample, table):
    events = shoalwatch("track", "--table", table, "--json", sample / "game.mp4").lines
    turns = ["turn"] * len(PLAY.turns)  # the last is a Pivot, which the film's end shows was meant
    assert [event["event"] for event in events] == ["start", *turns, "ask", "result"]
    positions = [FYSH.text(turn[-1].after) for turn in PLAY.turns]
    assert [event["position"] for event in events[1:-2]] == positions


def test_a_photo_turned_resized_or_in_another_format_gives_the_same_cells(
    shoalwatch, sample, table, tmp_path
):
    with Image.open(sample / "photo-1.jpg") as photo:
        for orientation, degrees in ((3, 180), (6, 90), (8, 270)):
            exif = Image.Exif()
            exif[ExifTags.Base.Orientation] = orientation
            photo.rotate(degrees, expand=True).save(tmp_path / f"{orientation}.jpg", exif=exif)
        photo.resize((4032, 3024)).save(tmp_path / "enlarged.jpg")
        photo.resize((640, 480)).save(tmp_path / "reduced.jpg")
        photo.save(tmp_path / "other.png", compress_level=1)
        photo.save(tmp_path / "other.webp")
    lines = shoalwatch("read", "--table", table, "--json", *tmp_path.glob("*.*")).lines
    assert [(line["status"], line["cells"]) for line in lines] == [("ok", END)] * 7


def test_the_text_form_draws_each_zone(shoalwatch, sample, table):
    out = shoalwatch("read", "--table", table, sample / "photo-1.jpg", sample / "lesson-1.jpg").out
    assert "photo-1.jpg: ok\n" in out
    assert "  pool:\n" + "".join(f"    {' '.join(row)}\n" for row in END["pool"]) in out
    assert out.endswith("  shoal: lid on\n")


def test_a_zone_that_is_lost_is_not_reported_as_lidded(shoalwatch, table, tmp_path):
    Image.new("RGB", (640, 480), "grey").save(tmp_path / "wall.jpg")
    (line,) = shoalwatch("read", "--table", table, "--json", tmp_path / "wall.jpg").lines
    assert (line["status"], line["cells"]) == ("lost", {})


def test_one_bad_photo_gets_its_line_and_the_rest_are_read(shoalwatch, sample, table):
    good = sample / "photo-1.jpg"
    done = shoalwatch("read", "--table", table, "--json", good, sample / "game.mp4", good)
    assert "game.mp4 is not a JPEG" in done.refusal
    assert [line["cells"] for line in done.lines] == [END, END]


def test_overlays_of_photos_that_share_a_name_are_all_kept(shoalwatch, sample, table, tmp_path):
    photos = sample / "photo-1.jpg", shutil.copy(sample / "photo-4.jpg", tmp_path / "photo-1.jpg")
    done = shoalwatch("read", "--table", table, "--json", "--overlay", tmp_path / "seen", *photos)
    overlays = [Path(line["overlay"]) for line in done.lines]
    assert [path.name for path in overlays] == ["photo-1-overlay.jpg", "photo-1-overlay-2.jpg"]
    assert {photo_size(path) for path in overlays} == {photo_size(photos[0])}


def test_reading_with_no_table_says_how_to_make_one(shoalwatch, tmp_path):
    assert "shoalwatch teach" in shoalwatch("read", "--table", tmp_path, "photo.jpg").refusal


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"fysh"', '"chess"', "there is no game 'chess'"),
        ('"pool"', '"pond"', "pool"),
        ('"options": {}', '"options": {"push": "all"}', "the option push must be"),
        ("lesson-2.jpg", "gone.jpg", "gone.jpg"),
        ("{", "[", "not valid JSON"),
    ],
)
def test_a_failed_teach_leaves_the_table_untouched(shoalwatch, sample, table, old, new, cause):
    before = {path: path.read_bytes() for path in table.iterdir()}
    (sample / "bad.json").write_text((sample / "lesson.json").read_text().replace(old, new))
    assert cause in shoalwatch("teach", sample / "bad.json", "--out", table).refusal
    assert {path: path.read_bytes() for path in table.iterdir()} == before


def test_teach_will_not_put_a_table_where_a_file_is(shoalwatch, sample):
    assert "is a file" in shoalwatch("teach", sample, "--out", sample / "game.mp4").refusal


def test_sample_does_not_write_over_an_owners_lesson(shoalwatch, tmp_path):
    (tmp_path / "lesson.json").write_text("{}")
    assert "is there already" in shoalwatch("sample", tmp_path).refusal
    assert (tmp_path / "lesson.json").read_text() == "{}"


def test_a_game_with_hidden_tiles_can_be_played_with_no_buttons_too():
    usual = registry.create("hide-and-reef")
    play = plain_game(usual, 1)
    assert play.game.options == usual.options
    assert len(play.game.result(play.moves[-1].after).winners) == 1

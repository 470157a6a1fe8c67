import random
import re
from pathlib import Path

import pytest

from companion.games.nomnom.game import NomNom
from companion.games.nomnom.map import HOME
from companion.games.nomnom.map_file import parse_map, shipped_map
from companion.storage.files import decode_text
from companion.table import BadInput
from tests.companion.games.nomnom.positions import game_on, random_game

OURS = parse_map(shipped_map())


def content(map_):
    return map_.rows, map_.cols, map_.tiles, map_.bases, map_.flag_tiles, map_.walls


def test_our_map_is_the_same_from_both_ends():
    def opposite(tile):
        return HOME if tile == HOME else OURS.rows * OURS.cols - 1 - tile

    turned = {opposite(t): tuple(sorted(map(opposite, ways))) for t, ways in OURS.ways[0].items()}
    assert turned == OURS.ways[1]
    for tile, spot in OURS.flag_tiles.items():
        assert OURS.flag_tiles[opposite(tile)] == spot._replace(colour=1 - spot.colour)


def test_our_map_has_loops_and_no_dead_ends():
    for ways in OURS.ways:
        assert min(map(len, ways.values())) >= 2
        assert sum(map(len, ways.values())) / 2 > len(ways)


def test_the_map_in_the_manual_can_be_played():
    manual = (Path(__file__).parents[4] / "docs" / "nomnom.md").read_text("utf-8")
    game = game_on(manual.split("```text")[1].split("```")[0])
    assert (len(game.opening().flags), len(game.rules.map.walls)) == (3, 2)


def test_a_base_may_cover_several_cells():
    assert [OURS.name(tile) for tile in OURS.ways[1][HOME]] == ["c1", "c2", "a3", "b3"]


def test_a_map_may_give_each_flag_tile_a_colour_and_a_number():
    spots = parse_map("version 1\nA F FA ec12 F7_ C").flag_tiles.values()
    assert list(spots) == [(True, None, None), (True, 0, None), (False, 1, 12), (True, None, 7)]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: re.sub(" +", "\t", text).encode(),
        lambda text: text.replace("\n", " \t\n\n  ").encode(),
        lambda text: text.swapcase().encode(),
        lambda text: text.replace("\n", "\r").replace(" ", "\xa0").encode("cp1252"),
    ],
)
def test_a_map_as_notepad_saves_it_reads_like_a_clean_one(saved):
    assert content(parse_map(decode_text(saved(shipped_map())))) == content(OURS)


def test_a_wall_may_be_drawn_with_or_without_spaces_and_on_the_edge():
    assert parse_map("| A o|F F |\n o_ o F C_").walls == parse_map("A o | F F\no o F C").walls


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("o F F F C", "no base for the Al Carp-Ones"),
        ("A F F F o", "no base for the Cod-Fathers"),
        ("# mine\nA F F F C\n\n. . . . .\no . . . .", "line 5 .* a3 cannot be reached"),
        ("A F F_ F C\n. . o . .", "line 2 .* c2 cannot be reached"),
        ("A F E F C", "too few flags: the Al Carp-Ones can reach 2"),
        ("A F F C F", "too few flags: the Al Carp-Ones can reach 2"),
        ("A F F F C\no o", "line 2 .* 2 cells, but the first has 5"),
        ("A F F\nF x C", "line 2 .* 'x' is not a cell"),
        ("AFFFC", "line 1 .* with spaces between"),
        ("A F F\nF C A", "line 2 .* c2 is cut off"),
        ("A F F F C\n|", "line 2 .* a wall needs a cell"),
        ("\n# nothing\n", "no rows"),
        ("version 2\nwhatever comes next", "line 1 .* needs a newer Shoalwatch"),
        ("A " + "F " * 15 + "C", "line 1 .* at most 16"),
        ("A\n" + "F\n" * 15 + "C", "line 17 .* at most 16"),
        ("A F F F C\n" + "F F F F F\n" * 5, "line 6 .* at most 24 flag tiles"),
        ("#" * 20_001, "longer than the limit"),
    ],
)
def test_a_faulty_map_is_refused_with_the_line_and_the_reason(text, reason):
    with pytest.raises(BadInput, match=reason):
        game_on(text)


def test_with_flags_opponent_a_map_needs_three_of_each_colour():
    with pytest.raises(BadInput, match="Cod-Fathers can reach 2 of the other side's colour"):
        game_on("A FC FC FC FA FA F C", flags="opponent")


def test_any_damaged_map_is_refused_in_one_line_or_can_be_drawn_taught_and_played():
    lots, played = random.Random(0), 0
    drawing = shipped_map()[shipped_map().index("version") :]
    for _ in range(300):
        words = re.split(r"(\s+)", drawing)
        for _ in range(lots.randint(1, 4)):
            words[lots.randrange(len(words))] = lots.choice(
                [*"o...ACFE|_#\n\0é٣", "o_", "o |", "FA99", "F_", ""]
            )
        try:
            game, refusal = NomNom({"map": "".join(words)}), ""
        except BadInput as error:
            game, refusal = None, str(error)
        assert "\n" not in refusal
        if game:
            played += 1
            assert len(game.equipment.lesson()) == 3
            assert game.equipment.scene.parts[0].art
            for position, _ in random_game(game, lots, limit=20):
                assert game.parse(game.save(position)) == position
    assert played > 20

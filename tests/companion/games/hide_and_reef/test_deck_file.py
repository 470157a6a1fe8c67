import random

import pytest

from companion.games.hide_and_reef.deck import Bite, Obstacle, Power
from companion.games.hide_and_reef.deck_file import read_deck, shipped_text
from companion.games.hide_and_reef.game import HideAndReef
from companion.table import BadInput

OURS = read_deck(shipped_text()).kinds


def test_a_line_states_a_kind():
    text = "k Old Key: count 1\nc Big Cod: count 3, points -2, weight 4, bites up, with old key 5"
    cod = read_deck(text)["C"]
    assert (cod.name, cod.count, cod.points, cod.weight) == ("Big Cod", 3, -2, 4)
    assert (cod.bites, cod.movable, cod.partner, cod.together) == (Bite.UP, False, "K", 5)


def test_our_deck_uses_every_kind_of_tile():
    kinds = OURS.values()
    assert {kind.power for kind in kinds} == {None, *Power}
    assert {kind.obstacle for kind in kinds} == {None, *Obstacle}
    assert {kind.bites for kind in kinds} == set(Bite)
    assert {kind.drift for kind in kinds} == {-1, 0, 1}
    assert min(kind.points for kind in kinds) < 0
    assert any(not kind.movable and kind.bites is Bite.NEVER for kind in kinds)
    for trait in ("water", "pair", "three", "together", "compulsory"):
        assert any(getattr(kind, trait) for kind in kinds)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(" ", "\t"),
        lambda text: text.replace(" ", "\N{NO-BREAK SPACE}"),
        lambda text: text.replace("\n", "  \n\n  "),
        lambda text: text.replace(",", " ;").replace("\n", "  # a note\n"),
        lambda text: text.replace("colour ", "Color #").replace("bites", "BITES"),
        lambda text: text.replace("-", "\N{MINUS SIGN}"),
    ],
)
def test_a_deck_as_people_save_it_reads_like_a_clean_one(resave):
    assert read_deck(resave(shipped_text())).kinds == OURS


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("Cod count 3", "start with a letter"),
        ("K Cod: count 3", "repeats the letter or name of K Kelp"),
        ("C kelp: count 3", "repeats the letter or name"),
        ("C Cod: points 3", "how many Cod tiles"),
        ("C Cod: count 0", "from 1 to 99"),
        ("C Cod: count 2.5", "whole number"),
        ("C Cod: count 3 points 2", "whole number"),
        ("C Cod: count 3, movable bites up", "comma after 'movable'"),
        ("C Cod: count 3, moveable", "did you mean 'movable'"),
        ("C Cod: count 3, sinks, floats", "contradicts"),
        ("C Cod: count 3, bites often", "down, up, both, never"),
        ("C Cod: count 3, with Chips 4", "named 'chips'"),
        ("C Cod: count 3, with 4", "needs a name"),
        ("C Cod: count 3, compulsory", "needs a power"),
        ("C Cod: count 3, water, points 1", "worth nothing"),
        ("C Cod: count 3, obstacle slippery, bites up", "cannot bite"),
        ("C Cod: count 3, colour blue", "hexadecimal"),
        (f"C {'o' * 30}: count 3", "at most 24"),
        ("version 2", "newer Shoalwatch"),
    ],
)
def test_a_fault_is_refused_with_its_line_and_reason(line, reason):
    with pytest.raises(BadInput, match=f"line 3: .*{reason}"):
        read_deck(f"K Kelp: count 1\n\n{line}")


def test_a_deck_past_a_limit_is_refused():
    with pytest.raises(BadInput, match="20,000 characters"):
        read_deck("#" * 20_001)
    with pytest.raises(BadInput, match=r"line 7: .*600 tiles"):
        read_deck("\n".join(f"{letter} {letter}: count 99" for letter in "ABCDEFG"))
    with pytest.raises(BadInput, match="no tiles"):
        read_deck("# nothing")
    with pytest.raises(BadInput, match="35 tiles, too few"):
        HideAndReef({"deck": "K Kelp: count 35"})


def test_a_mangled_deck_is_playable_or_refused_in_one_line():
    chance, refusals = random.Random(0), []
    for _ in range(300):
        text = list(shipped_text())
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(text))
            text[at : at + chance.randint(0, 8)] = chance.choice(",:#-9 \n\0\u017f\u0669\u2028x")
        try:
            game = HideAndReef({"deck": "".join(text)})
        except BadInput as error:
            refusals.append(str(error))
        else:
            assert game.chances(game.play(game.opening(), "deal"))
    assert 100 < len(refusals) < 300
    assert all(len(refusal.splitlines()) == 1 for refusal in refusals)

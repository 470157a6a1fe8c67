from importlib.resources import files
from unicodedata import normalize

import pypdfium2
import pytest


def text_of(path):
    return " ".join(page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(path))


@pytest.fixture
def prints(shoalwatch, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *args: shoalwatch("print", *args, "--data", tmp_path)


def test_it_writes_a4_named_after_the_game(prints, tmp_path):
    (line,) = prints("NomNom", "--json").lines
    document = pypdfium2.PdfDocument(tmp_path / "nomnom.pdf")
    assert line == {"file": "nomnom.pdf", "pages": len(document), "paper": "a4"}
    assert document[0].get_size() == pytest.approx((595.3, 841.9), abs=0.1)
    assert "Photo 3" in text_of(tmp_path / "nomnom.pdf")


def test_it_writes_letter_where_it_is_told(prints, tmp_path):
    assert "of Letter" in prints("hide-and-reef", "--paper", "Letter", "--out", "my set.pdf").out
    assert pypdfium2.PdfDocument(tmp_path / "my set.pdf")[0].get_size() == pytest.approx((612, 792))


def test_it_prints_the_owners_map_and_deck(prints, tmp_path):
    (tmp_path / "mine.txt").write_bytes(b"\xef\xbb\xbfA\tF\tF\tF\r\no\tF42\to\tC\r\n")
    rules = '[rules.nomnom]\nmap = "mine.txt"\ndeck = "1 1 1 1 1 1 3"\n'
    (tmp_path / "settings.toml").write_text(rules)
    assert prints("nomnom").status == 0
    text = text_of(tmp_path / "nomnom.pdf")
    assert all(words in text for words in ("42", "flag (4)", "Shark card (3)"))


def deck_with(folder, name):
    deck = (files("companion.games.hide_and_reef") / "deck.txt").read_text(encoding="utf-8")
    (folder / "deck.txt").write_text(deck.replace("Sardine", name), encoding="utf-8")
    (folder / "settings.toml").write_text('[rules.hide-and-reef]\ndeck = "deck.txt"\n')


@pytest.mark.parametrize("name", ["Сардина", "Żółw", "Z\u0307o\u0301łw", "Σαρδέλα", "Cá mòi đỏ"])
def test_a_decks_own_letters_are_printed(prints, tmp_path, name):
    deck_with(tmp_path, name)
    assert prints("hide-and-reef").status == 0
    assert normalize("NFC", name) in text_of(tmp_path / "hide-and-reef.pdf")


def test_letters_that_no_font_has_are_named_and_nothing_is_written(prints, tmp_path):
    deck_with(tmp_path, "Big イワシ")
    assert "the letters イ ワ シ in" in prints("hide-and-reef").refusal
    assert not list(tmp_path.glob("*.pdf"))


def test_a_faulty_map_is_refused_with_its_line_and_nothing_is_written(prints, tmp_path):
    (tmp_path / "mine.txt").write_text("A F F F\no ? o C\n")
    (tmp_path / "settings.toml").write_text('[rules.nomnom]\nmap = "mine.txt"\n')
    assert "line 2 of the map" in prints("nomnom").refusal
    assert not list(tmp_path.glob("*.pdf"))


@pytest.mark.parametrize(
    ("args", "reason"),
    [
        (["fysh"], "Fysh is a commercial game"),
        (["chess"], "there is no game 'chess'"),
        (["nomnom", "--paper", "a3"], "not one of 'a4', 'letter'"),
        (["nomnom", "--out", "absent/set.pdf"], "cannot write"),
        (["nomnom", "--out", "."], "cannot write"),
    ],
)
def test_bad_input_gets_one_line(prints, args, reason):
    assert reason in prints(*args).refusal

"""Puts a game's verdict on one reading into words that are as sure as the reading is."""

from companion.game import AnyGame, Verdict
from companion.table import EMPTY, STRANGE, Layout, Reading, Status

_CAVEATS = {
    Status.UNSURE: "The photo is not clear enough to be sure of this.",
    Status.LOST: "Part of the table cannot be found in the photo. Take another.",
    Status.COVERED: "Something is in the way. Take another photo.",
}


def judge_reading(game: AnyGame, reading: Reading) -> Verdict:
    text, figures = game.tracker.judge(_best_guess(game, reading))
    if reading.status is Status.OK:
        return Verdict(text, figures)
    unsure = reading.doubts if reading.status is Status.UNSURE else []
    names = [game.equipment.cell_name(cell) for cell in unsure if cell in game.tracker.cells]
    doubts = [f"In doubt: {', '.join(names)}."] if names else []
    # With part of the board unseen, any word on who has won would be made up.
    seen = all(
        reading.zones[zone].status in (Status.OK, Status.UNSURE) for zone in game.tracker.watched
    )
    lines = [*([text] if seen else []), _CAVEATS[reading.status], *doubts, *reading.advice]
    return Verdict("\n".join(lines), figures)


def _best_guess(game: AnyGame, reading: Reading) -> Layout:
    """What cannot be made out on the board counts as empty."""
    guess = dict(reading.layout)
    for name in game.tracker.watched:
        zone = game.equipment.scene.part(name).zone
        rows = guess.get(name) or ((EMPTY,) * zone.cols,) * zone.rows
        guess[name] = tuple(tuple(label.replace(STRANGE, EMPTY) for label in row) for row in rows)
    return guess

"""From a position to the pixels and back. What should be lit is worked out from `play` alone."""

import random
from functools import cache

from companion import referee
from companion.games.registry import create
from companion.referee import events
from companion.table import Meaning, Spot
from companion.view import view_of
from hardware.strip import Kind, cycle, even_layout, lit_meanings, lit_spots
from hardware.strip.palette import TICKS

GAME = create("fysh")
ROWS, COLS = GAME.equipment.scene.grid
RING, GRID, BAR = (even_layout(kind, 60 if kind != Kind.BAR else 16, ROWS, COLS) for kind in Kind)
AHEAD = {"n": (-1, 0), "e": (0, 1), "s": (1, 0), "w": (0, -1)}


def random_position(chance):
    """Crowded in the Pool, so that pushes, losses and blocks are all common."""
    while True:
        board = ["."] * (ROWS * COLS)
        squares = chance.sample(chance.choice([range(60), range(12, 48), range(6, 30)]), 14)
        for count, square in enumerate(squares):
            board[square] = chance.choice("NESW" if count % 2 else "nesw")
        rows = "/".join("".join(board[at : at + COLS]) for at in range(0, len(board), COLS))
        position = GAME.parse(f"{rows} o.../.o../..oo/.... {chance.choice('wb')} 3 -")
        for _ in range(chance.randrange(3)):
            if actions := GAME.actions(position):
                position = GAME.play(position, chance.choice(actions))
        if not GAME.result(position):
            return position


def board_of(position):
    rows = GAME.text(position).split()[0].split("/")
    return {(r, c): fish for r, row in enumerate(rows) for c, fish in enumerate(row) if fish != "."}


def name(square):
    return f"{'abcdef'[square[1]]}{ROWS - square[0]}"


def should_light(position, square, legal):
    if f"{name(square)}F" not in legal:
        return {Spot(*square, Meaning.BLOCKED)}
    before, after = board_of(position), board_of(GAME.play(position, f"{name(square)}F"))
    down, across = AHEAD[before[square].lower()]
    line = [(square[0] + down, square[1] + across)]
    if line[0] not in before:
        return {Spot(*square, Meaning.CHOSEN), Spot(*line[0], Meaning.TARGET)}
    while (beyond := (line[-1][0] + down, line[-1][1] + across)) in before:
        if 2 <= line[-1][0] < ROWS - 2 and not 2 <= beyond[0] < ROWS - 2:
            break  # a line ends at the Pool's edge
        line.append(beyond)
    last = Meaning.LOST if len(after) < len(before) else Meaning.PUSHED
    pushed = {Spot(*fish, Meaning.PUSHED) for fish in line[:-1]}
    return {Spot(*square, Meaning.CHOSEN), *pushed, Spot(*line[-1], last)}


@cache
def read_back(lights):
    """Every rhythm starts lit, so the first frame of each beat shows all that there is."""
    ring, grid, bar = (cycle(lights, layout)[::TICKS] for layout in (RING, GRID, BAR))
    on_bar = [meaning for frame in bar for meaning in lit_meanings(frame, BAR) if meaning]
    return lit_spots(ring, RING), lit_spots(grid, GRID), sorted(on_bar)


def check(state, spots):
    meanings = sorted(spot.meaning for spot in spots)
    assert read_back(view_of(state).lights) == (spots, spots, meanings), GAME.text(state.position)


def test_in_a_thousand_positions_each_layout_lights_what_each_fish_may_do():
    chance, start, met = random.Random(7), referee.begin(GAME), set()
    for _ in range(1000):
        position = random_position(chance)
        state, _ = referee.step(start, events.NewGame(position=GAME.text(position)))
        legal = set(GAME.actions(position))
        own = [square for square in board_of(position) if f"{name(square)}L" in legal]
        check(state, {Spot(*at, Meaning.MOVABLE) for at in own if f"{name(at)}F" in legal})
        for square in own:
            spots = should_light(position, square, legal)
            check(referee.step(state, events.Choose(name(square)))[0], spots)
            met |= {spot.meaning for spot in spots}
    assert met == {Meaning.CHOSEN, Meaning.TARGET, Meaning.PUSHED, Meaning.LOST, Meaning.BLOCKED}

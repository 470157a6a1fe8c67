"""What Fysh's engine is measured against: seeded positions, brute force and a greedy player."""

from collections.abc import Callable, Iterator
from random import Random

import numpy as np

from companion.game import Effort
from companion.games.fysh import Position, Rules, Side
from companion.games.fysh.board import grid_of
from companion.games.fysh.engine import advise, winning_turn
from companion.games.fysh.engine.distance import distances
from companion.games.fysh.engine.moves import Line, every_turn, passed, played
from companion.games.fysh.engine.wins import WinFinder
from companion.games.fysh.plan import FISH_A_SIDE
from companion.games.fysh.position import FIRST_TURN, TOO_FEW, TURN
from companion.games.fysh.shoal import BALL, BALLS, Shoal
from companion.table import EMPTY

Player = Callable[[Position, int], Line]
"""From a position and a seed to the rest of the turn."""

DRAW_AFTER = 60
"""Turns."""

SIZES = ((6, 2), (6, 2), (6, 2), (4, 3), (5, 3), (6, 3), (7, 2), (8, 2))
"""Pool widths and Reef depths, the usual one most often."""


def shaken(random: Random, rows: int, cols: int) -> Shoal:
    holes = [BALL] * BALLS + [EMPTY] * (rows * cols - BALLS)
    random.shuffle(holes)
    return tuple("".join(holes[row * cols : (row + 1) * cols]) for row in range(rows))


def opening(seed: int) -> Position:
    grid, shoal = grid_of(6, 2), shaken(Random(seed), 4, 4)
    return Position(grid.start, Side.WHITE, FIRST_TURN, frozenset(), shoal, grid, Rules())


def scattered(seed: int) -> Iterator[Position]:
    """Unfinished positions without end: any size, any options, and some in the middle of a turn."""
    random = Random(seed)
    while True:
        grid = grid_of(*random.choice(SIZES))
        exact = grid.width <= 6 and random.random() < 0.15
        rules = Rules(
            push=random.choice(("line", "line", "single")),
            reef_blocks=random.random() < 0.3,
            reef_return=random.random() < 0.3,
            idle_rotate=random.random() < 0.7,
            formation="exact" if exact else "anywhere",
            formation_turns=random.random() < 0.15,
        )
        rows, cols = (random.randint(3, min(grid.width, 6)) for _ in range(2))
        shoal = shaken(random, *((grid.width,) * 2 if exact else (rows, cols)))
        board, crowding = [EMPTY] * grid.size, random.choice((1, 4, 12))
        for side in Side:
            for _ in range(random.randint(TOO_FEW + 1, FISH_A_SIDE)):
                free = [at for at, letter in enumerate(board) if letter == EMPTY]
                [at] = random.choices(free, [crowding if at in grid.pool else 1 for at in free])
                board[at] = random.choice(side.letters)
        side = random.choice(list(Side))
        position = Position("".join(board), side, TURN, frozenset(), shoal, grid, rules)
        if not position.result():
            for _ in range(random.choice((0, 0, 0, 1, 2))):
                position = random.choice(list(position.successors()))
            yield position


def holds_win(position: Position) -> bool:
    """By brute force on the plain rules, sharing nothing with the engine."""
    layer = {position}
    for _ in range(position.left):
        layer = {there for here in layer for there in here.successors()}
    return any(there.result() == position.side for there in layer)


def is_safe(after: Position) -> bool:
    """The side that has just moved has not lost, and cannot at once. By the engine's own search."""
    if result := after.result():
        return result != after.side
    return WinFinder(after).win(after) is None


def threatened(seed: int) -> Iterator[Position]:
    """Positions with no win, in which the other side threatens one and a defence exists."""
    for position in scattered(seed):
        if winning_turn(position) or is_safe(passed(position)):
            continue
        if any(is_safe(after) for _, after in every_turn(position)):
            yield position


def engine(level: int, nodes: int) -> Player:
    return lambda position, seed: advise(position, Effort(level, seed, nodes)).actions


def greedy(position: Position, seed: int) -> Line:
    """Of every possible turn: a win, or else one that leaves it nearest to the formation."""
    side, turns = position.side, list(every_turn(position))
    Random(f"{seed} {position}").shuffle(turns)
    alone = str.maketrans(side.other.letters, EMPTY * 4)
    letters = "".join(there.board for _, there in turns).translate(alone).encode()
    boards = np.frombuffer(letters, np.uint8).reshape(len(turns), -1)
    far = distances(boards, position.shoal, position.grid, position.rules).min(axis=1)
    order = [side, None, "draw", side.other]
    best = min(range(len(turns)), key=lambda n: (order.index(turns[n][1].result()), far[n]))
    return turns[best][0]


def game(white: Player, black: Player, seed: int) -> list[Position]:
    """The position before each turn, and the last one."""
    positions = [opening(seed)]
    while not (position := positions[-1]).result() and len(positions) <= DRAW_AFTER:
        player = white if position.side is Side.WHITE else black
        positions.append(played(position, player(position, seed * DRAW_AFTER + len(positions))))
    return positions

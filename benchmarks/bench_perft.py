"""Sequences counted a second by `perft`, against python-chess in the same run.

Both walk the whole tree from an opening and a middle game, with no table of transpositions, and
both count the last ply without playing it.
"""

import sys
import time
from collections.abc import Callable, Iterable
from typing import TypeVar

import chess

from companion.games.fysh import Position
from companion.games.fysh.perft import perft

P = TypeVar("P")

TARGET = 2.0
DEPTHS = (3, 4)

SHOAL = "o.../.o../..oo/...."
FYSH = (
    f"ssssss/ssssss/....../....../....../....../....../....../NNNNNN/NNNNNN {SHOAL} w 2 -",
    f"s..s../.s...s/..e.s./.ws.N./.N.sE./w.WN.s/.N..n./..N.E./N...N./.N..N. {SHOAL} w 3 -",
)
CHESS = (
    chess.STARTING_FEN,
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
)


def chess_perft(board: chess.Board, depth: int) -> int:
    if depth == 1:
        return int(board.legal_moves.count())
    count = 0
    for move in board.legal_moves:
        board.push(move)
        count += chess_perft(board, depth - 1)
        board.pop()
    return count


def rate(count: Callable[[P, int], int], positions: Iterable[P], depth: int) -> float:
    """Sequences a second of processor time."""
    began = time.process_time()
    return sum(count(position, depth) for position in positions) / (time.process_time() - began)


def main() -> int:
    ratios = []
    for depth in DEPTHS:
        ours = rate(perft, map(Position.parse, FYSH), depth)
        theirs = rate(chess_perft, map(chess.Board, CHESS), depth)
        ratios.append(ours / theirs)
        figures = f"Fysh {ours:,.0f} a second, python-chess {theirs:,.0f}"
        print(f"depth {depth}: {figures}: {ratios[-1]:.1f} times (target {TARGET:g})", flush=True)
    return int(min(ratios) < TARGET)


if __name__ == "__main__":
    sys.exit(main())

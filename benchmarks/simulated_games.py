"""Films a game of Fysh in which illegal moves are left standing, and notes what really happened."""

import json
from collections.abc import Hashable, Iterator
from pathlib import Path
from random import Random
from typing import Any

from companion.game import AnyGame, Budget
from companion.table import EMPTY, Cell
from firmware.simulator import sample
from firmware.simulator.hands import REACH_SECONDS, Gestures, reach_and_play
from hardware.simulated import SKINS, SimulatedTable
from vision.photos import Frame

FOULS = 3
"""In one game, if it lasts long enough."""

FOUL_SECONDS = 5.0
"""That an illegal move stands before it is put right."""


def write_game(game: AnyGame, table: SimulatedTable, seed: int, folder: Path) -> None:
    """Writes `game.mp4`, and `game.json` with its start, turns, slips and result."""
    shoot = _Shoot(table, sample.plain_game(game, seed), Random(seed))
    sample.write_video(folder / "game.mp4", shoot.frames(), table.size)
    (folder / "game.json").write_text(json.dumps(shoot.truth, indent=1), encoding="utf-8")


class _Shoot:
    def __init__(self, table: SimulatedTable, play: sample.Play, chance: Random) -> None:
        self._table, self._play, self._chance, self._frame = table, play, chance, 0
        game, result = play.game, play.game.result(play.moves[-1].after)
        self.truth: dict[str, Any] = {"start": game.text(play.start), "turns": [], "slips": []}
        self.truth["result"] = result and game.outcome(result)

    def frames(self) -> Iterator[Frame]:
        for frame in sample.film(self._table, self._gestures()):
            yield frame
            self._frame += 1

    def _gestures(self) -> Gestures:
        game, turns = self._play.game, self._play.turns
        yield from sample.set_out(self._table, self._play)
        later = range(2, len(turns))  # early on, moving a fish about its Reef is only set-up
        fouled = self._chance.sample(later, min(FOULS, len(later)))
        for number, turn in enumerate(turns):
            if number in fouled:
                yield from self._foul(turns[number - 2][-1].after, turns[number - 1][-1].after)
            for move in turn:
                yield from reach_and_play(self._table, game, *move)
                clear = self._frame
                yield sample.PAUSE_SECONDS
            actions, position = [move.action for move in turn], game.text(turn[-1].after)
            self.truth["turns"].append(
                {"actions": actions, "position": position, "clear_at_frame": clear}
            )
        yield 2 * sample.PAUSE_SECONDS

    def _foul(self, earlier: Hashable, position: Hashable) -> Gestures:
        source, target = _illegal_step(self._play.game, earlier, position, self._chance)
        yield from self._carry(source, target)
        first = self._frame
        yield FOUL_SECONDS
        yield from self._carry(target, source)
        self.truth["slips"].append({"kind": "illegal", "frames": [first, self._frame]})
        yield sample.PAUSE_SECONDS

    def _carry(self, source: Cell, target: Cell) -> Gestures:
        side, skin = self._chance.choice((0, 180)), self._chance.choice(SKINS)
        self._table.reach(source, side, skin)
        yield REACH_SECONDS
        self._table.move(source, target)
        self._table.reach(target, side, skin)
        yield REACH_SECONDS
        self._table.withdraw()


def _illegal_step(
    game: AnyGame, earlier: Hashable, position: Hashable, chance: Random
) -> tuple[Cell, Cell]:
    """A fish moved a square or two, as no play from this turn or the one before would move it."""
    board, cells = game.tracker.looks(position), game.tracker.cells
    spots = [complex(*game.equipment.scene.on_grid(cell) or (0, 0)) for cell in cells]
    steps = [
        (source, target)
        for source in range(len(cells))
        for target in range(len(cells))
        if board[source] != EMPTY == board[target] and abs(spots[source] - spots[target]) <= 2
    ]
    chance.shuffle(steps)
    for source, target in steps:
        after = list(board)
        after[source], after[target] = EMPTY, board[source]
        routes = (
            game.tracker.explain(start, tuple(after), 2, Budget(10**7))
            for start in (position, earlier)
        )
        if not any(map(list, routes)):
            return cells[source], cells[target]
    raise LookupError("every short step on this board is legal")

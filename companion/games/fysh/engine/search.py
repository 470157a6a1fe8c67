"""Chooses a turn when there is no win: alpha-beta over whole turns, the likeliest few at each."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from typing import NamedTuple

from companion.game import Effort, IllegalAction, OutOfBudget
from companion.games.fysh.board import Side
from companion.games.fysh.engine.evaluation import Evaluator
from companion.games.fysh.engine.levels import LEVELS
from companion.games.fysh.engine.moves import Line, Step, every_turn, passed, pivots, played, shifts
from companion.games.fysh.engine.wins import WinFinder
from companion.games.fysh.position import Position

WON = 1000.0
"""Points. Far beyond any score at a glance."""

PIVOT_BEAM = 8
"""How many of the best unfinished turns are tried with each Pivot that could follow."""

TURNS_KEPT = 50
"""Of a position's thousand or so. The rest are seldom wanted twice, and would fill memory."""

MOST_NODES = 1_000_000
"""Where the effort sets no limit: ten seconds or so on a desktop."""

LINES_KEPT = 4
"""Good replies to try before searching for one. Most turns are answered by the same few."""

REPLAY_NODES = 100
"""What scoring those few costs, in the time of as many nodes."""

ATTACKS, DEFENCES, CHASE = 2, 4, 1
"""A score at a glance cannot show a run of threats, so past the last depth it is followed up: this
many turns of the attacker and of the defender, for this many threats after the first."""


class Turn(NamedTuple):
    score: float
    """For the side that plays it."""
    line: Line
    after: Position


class Search:
    def __init__(self, position: Position, effort: Effort) -> None:
        self._root, self._effort, self._level = position, effort, LEVELS[effort.level]
        self._finder, self._evaluator = WinFinder(position), Evaluator(position)
        self._threats: dict[Side, list[Line]] = {side: [] for side in Side}
        self._replies: dict[Side, list[Line]] = {side: [] for side in Side}
        self._ranked: dict[Position, list[Turn]] = {}
        self._safe: dict[Position, bool] = {}
        self._nodes = 0
        self._best: Line = ()

    @property
    def nodes(self) -> int:
        return self._nodes + self._finder.nodes

    def best(self) -> Line:
        """The best turn found when the search ends, or is ended. It is always a whole turn."""
        random, whim = Random(f"{self._effort.seed} {self._root}"), self._level.whim
        turns = sorted(self._turns(self._root), key=lambda t: random.gauss(-t.score, whim))
        self._best = self._playable(turns)
        if self._level.wary:
            with suppress(OutOfBudget):
                self._deepen(turns)
        return self._best

    def _playable(self, turns: list[Turn]) -> Line:
        """The first turn that does not end the game, else a draw, else any."""
        if line := next((turn.line for turn in turns if not turn.after.result()), None):
            return line
        order = [None, "draw", self._root.side.other]
        endings = every_turn(self._root)
        return min(endings, key=lambda step: order.index(step[1].result()), default=((),))[0]

    def _deepen(self, turns: list[Turn]) -> None:
        defences = self._defences(turns)
        if not (choices := list(islice(defences, 1))):
            return
        self._best = choices[0].line
        for width, *widths in self._level.passes:
            choices += islice(defences, max(width - len(choices), 0))
            if len(choices) == 1:
                return
            value = self._compare(choices, width, widths, defences)
            if abs(value) >= WON:
                return

    def _compare(
        self, choices: list[Turn], width: int, widths: Sequence[int], more: Iterator[Turn]
    ) -> float:
        """Sorts `choices` by a deeper look at the first few, or at more while all of those lose."""
        alpha, tried, longest_loss = -WON, list[Turn](), self._best
        for turn in choices:
            if alpha == -WON:  # should time run out now, an untried turn beats one that loses
                self._best = turn.line
            value = self._follow(turn, widths, alpha, WON)
            tried.append(turn._replace(score=value))
            if value > alpha:
                alpha, self._best = value, turn.line
            if alpha >= WON or (len(tried) >= width and alpha > -WON):
                break
            if len(tried) == len(choices):
                choices += islice(more, 1)
        choices[: len(tried)] = sorted(tried, key=lambda turn: -turn.score)
        if alpha == -WON:
            self._best = longest_loss
        return alpha

    def _follow(self, turn: Turn, widths: Sequence[int], alpha: float, beta: float) -> float:
        """What a safe turn is worth to its player, after the other side's best answer."""
        if turn.after.result():
            return 0.0
        self._spend()
        if not widths:
            return -self._best_reply(turn.after, -alpha)
        value = WON
        for reply in islice(self._safe_turns(turn.after), widths[0]):
            value = min(value, -self._follow(reply, widths[1:], -min(beta, value), -alpha))
            if value <= alpha:
                break
        return value

    def _best_reply(self, position: Position, enough: float) -> float:
        """Its score at a glance, or that of any reply that scores `enough`."""
        known = self._replies[position.side]
        replayed = [(line, after) for line in known if (after := _replay(position, line))]
        self._nodes += REPLAY_NODES
        for reply in self._rank(replayed, position.side):
            if reply.score >= enough and self._is_safe(reply.after):
                return reply.score
        if not (replies := list(islice(self._safe_turns(position), ATTACKS))):
            return -WON
        best = max(replies, key=lambda reply: reply.score)
        known[:] = list(dict.fromkeys([best.line, *known]))[:LINES_KEPT]
        if best.score < enough and any(self._is_decisive(r, CHASE) for r in replies):
            return WON
        return best.score

    def _is_decisive(self, turn: Turn, chase: int) -> bool:
        """It threatens to win, and each likely defence fails, perhaps to `chase` more threats."""
        if turn.after.result() or self._is_safe(passed(turn.after)):
            return False
        return all(
            chase
            and not defence.after.result()
            and any(
                self._is_decisive(attack, chase - 1)
                for attack in islice(self._safe_turns(defence.after), ATTACKS)
            )
            for defence in islice(self._safe_turns(turn.after), DEFENCES)
        )

    def _safe_turns(self, position: Position) -> Iterator[Turn]:
        return (turn for turn in self._turns(position) if self._is_safe(turn.after))

    def _defences(self, turns: list[Turn]) -> Iterator[Turn]:
        """Turns that cannot be answered with a win. If none of the likely ones will do, any."""
        found = False
        for turn in turns:
            if self._is_safe(turn.after):
                found = True
                yield turn
        if not found:
            safe = [step for step in every_turn(self._root) if self._keep_if_safe(step)]
            yield from self._rank(safe, self._root.side)

    def _keep_if_safe(self, step: Step) -> bool:
        if safe := self._is_safe(step[1]):
            self._best = step[0]
        return safe

    def _is_safe(self, after: Position) -> bool:
        """Whether the side that has just moved is still in the game after any reply."""
        if (safe := self._safe.get(after)) is None:
            self._spend()
            result = after.result()
            safe = result != after.side if result else not self._can_win(after)
            self._safe[after] = safe
        return safe

    def _can_win(self, position: Position) -> bool:
        threats = self._threats[position.side]
        for line in threats:
            self._nodes += len(line)
            if (after := _replay(position, line)) and after.result() == position.side:
                return True
        if (found := self._finder.win(position)) is not None:
            threats[:] = [found, *threats[: LINES_KEPT - 1]]
        return found is not None

    def _turns(self, position: Position) -> Iterator[Turn]:
        """The likely turns, of which the best are remembered for the next pass."""
        yield from (known := self._ranked.get(position, []))
        if len(known) in (0, TURNS_KEPT):
            turns = self._likely_turns(position)
            self._ranked[position] = turns[:TURNS_KEPT]
            yield from turns[len(known) :]

    def _likely_turns(self, position: Position) -> list[Turn]:
        """Every way to move the fish, and the better ways to finish with Pivots, best first.

        A turn whose board a shorter one reaches is left out: it wastes an action, and a camera
        could not tell that the turn was over.
        """
        layers: list[dict[Position, Line]] = [{position: ()}, *({} for _ in range(position.left))]
        for layer in layers[:-1]:
            for here, line in layer.items():
                for more, there in shifts(here):
                    self._nodes += 1
                    layers[len(line) + len(more)].setdefault(there, line + more)
        ranked: list[Turn] = []
        sooner: set[str] = set()
        for layer in layers:
            for _, line, here in ranked[:PIVOT_BEAM]:
                for more, there in pivots(here):
                    self._nodes += 1
                    layer.setdefault(there, line + more)
            steps = [(line, there) for there, line in layer.items() if there.board not in sooner]
            sooner.update(there.board for there in layer)
            ranked = self._rank(steps, position.side)
        return ranked

    def _rank(self, steps: list[Step], side: Side) -> list[Turn]:
        """Best first, but the purest race comes second: it is the likeliest to be a threat."""
        if not steps:
            return []
        boards, standings = [there.board for _, there in steps], self._evaluator.standings
        own = standings(boards, side)
        scores = own - self._level.rivalry * standings(boards, side.other)
        best, *rest = (-scores).argsort(kind="stable").tolist()
        order, values = dict.fromkeys([best, int(own.argmax()), *rest]), scores.tolist()
        return [Turn(values[index], *steps[index]) for index in order]

    def _spend(self) -> None:
        self._nodes += 1
        limit = MOST_NODES if self._effort.nodes is None else self._effort.nodes
        if self.nodes > limit or self._effort.stop():
            raise OutOfBudget


def _replay(position: Position, line: Line) -> Position | None:
    """Where a line from another position leads here, if it is legal. The turn ends with it."""
    try:
        after = played(position, line)
    except IllegalAction:
        return None
    return passed(after) if after.side is position.side else after

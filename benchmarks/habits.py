"""Ordinary players of Fysh before a perfect camera. They know the rules, and nothing of the search.

Each game's players have one habit, or a mix. They also commit fouls and cut turns short, and they
press a button only when the referee asks.
"""

import random
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, pairwise

from companion import referee
from companion.game import Effort
from companion.games import registry
from companion.games.fysh import Action, Pivot, Position, Swim, parse_action
from companion.games.fysh.swimming import LOST, Stop
from companion.referee import Kind, events, rulings
from companion.table import EMPTY, Reading

HABITS = ("front first", "back first", "pushed in hand", "holds", "knocks", "wavers", "hurries")
FAILURES = (
    "early or wrong wins",
    "false fouls",
    "wins left uncalled",
    "fouls not named",
    "short turns not noticed",
    "games that lost track",
)

MAX_TURNS, NODES, GOOD_TURNS = 60, 300, 0.15
"""The rest of the turns are a beginner's, which makes for untidier games."""

# How often each thing happens, for each action. A habit of pushing shows in every push.
HOLD, KNOCK, WAVER, HURRY, FOUL, SHORT_TURN = 0.15, 0.12, 0.08, 0.35, 0.02, 0.03

PAUSES = (0.5, 0.5, 1.5, 4.0, 20.0)
"""Seconds for which half of an action may stand."""

FOUL_SECONDS = 4.0


class Failure(Exception):
    """Its first argument is one of FAILURES."""


class Players:
    def __init__(self, seed: int, tally: Counter[str]) -> None:
        self._lots, self._tally = random.Random(seed), tally
        mixed = [habit for habit in HABITS if self._lots.random() < 0.6]
        self.habits = mixed if seed % 2 else [HABITS[seed // 2 % len(HABITS)]]
        self._game = registry.create("fysh")
        holes = ["o"] * 4 + [EMPTY] * 12
        self._lots.shuffle(holes)
        shoal = "/".join("".join(holes[row : row + 4]) for row in range(0, 16, 4))
        rows = f"ssssss/ssssss/{'....../' * 6}NNNNNN/NNNNNN"
        self.truth = Position.parse(f"{rows} {shoal} w 2 -")
        self.state = referee.begin(self._game)
        self._said: list[referee.Ruling] = []
        self._fouling = self._ending = False
        self._reading = Reading({})

    def play(self) -> None:
        """Raises Failure."""
        self._show(self.truth.board)
        for number in range(MAX_TURNS):
            if self.truth.result():
                break
            short = number > 1 and self._lots.random() < SHORT_TURN and self._cut_short()
            self._take_turn()
            if short and not any("showed one action" in said.text for said in self._said):
                self._excused("short turns not noticed")
                self._say_whose_turn()
            self._said.clear()
        if self.state.outcome != self.truth.result():
            raise Failure("wins left uncalled")
        self._tally["wins called"] += bool(self.truth.result())

    def _has(self, habit: str, chance: float = 1.0) -> bool:
        return habit in self.habits and self._lots.random() < chance

    def _choose(self) -> list[Action]:
        level = 3 if self._lots.random() < GOOD_TURNS else 1
        advice = self._game.opponent.advise(
            self.truth, Effort(level, self._lots.getrandbits(32), NODES)
        )
        actions = list(map(parse_action, advice.actions))
        boards = [at.board for at in accumulate(actions, Position.play, initial=self.truth)]
        if len(set(boards)) == len(boards) and not self.truth.grid.pool_is_empty(boards[-1]):
            return actions
        # An action that leaves no trace is for End turn, and Reefs may be tidied before play.
        swims = (action for action in self.truth.legal_actions() if isinstance(action, Swim))
        first = self._lots.choice([*swims] or self.truth.legal_actions())
        before, self.truth = self.truth, self.truth.play(first)
        rest = self._choose() if self.truth.side is before.side else []
        self.truth = before
        return [first, *rest]

    def _take_turn(self) -> None:
        for action in self._choose():
            self._fidget()
            after = self.truth.play(action)
            for board in self._halves(action):
                self._show(board, self._lots.choice(PAUSES))
            self.truth, self._ending = after, bool(after.result())
            self._tally["actions"] += 1
            if after.left == 3 or not self._has("hurries", HURRY):
                self._show(after.board)
        self._wait(FOUL_SECONDS)
        for _ in range(2):
            self._answer()

    def _cut_short(self) -> bool:
        """Plays one action of three, and lets the other side go on."""
        actions = (a for a in self.truth.legal_actions() if isinstance(a, Swim | Pivot))
        after = self.truth.play(self._lots.choice(list(actions)))
        passed = after._replace(side=after.side.other, left=3, swum=frozenset())
        if passed.result():
            return False
        self._tally["short turns"] += 1
        self._show(after.board, FOUL_SECONDS)
        self.truth = passed
        return True

    def _say_whose_turn(self) -> None:
        """The referee has a legal account of the short turn, and so another count."""
        if self.state.position != self.truth:
            self._tally["presses"] += 1
            self._send(events.Accept(self._game.seat(self.truth), self.truth.left))

    def _answer(self) -> None:
        if not (asked := rulings.trouble(self.state)) or self.state.over:
            return
        self._tally["presses"] += 1
        heads = [line.head for line in self.state.arrived]
        picking = asked.choices and self.truth in heads
        self._send(events.Pick(heads.index(self.truth)) if picking else events.EndTurn())

    # What hands do.

    def _fidget(self) -> None:
        board, lots = self.truth.board, self._lots
        if self._has("holds", HOLD):
            held = lots.sample(
                [at for at, fish in enumerate(board) if fish != EMPTY], lots.randint(1, 2)
            )
            self._show(_with(board, dict.fromkeys(held, EMPTY)), lots.choice(PAUSES))
        if self.truth.grid.pool_is_empty(board):
            return
        if self._has("knocks", KNOCK) and not self._wins(knocked := self._knocked(board)):
            self._show(knocked, lots.uniform(0.2, 2.4))
            self._put_back()
        if self._has("wavers", WAVER) and self.truth.left > 1:
            self._show(self.truth.play(lots.choice(self.truth.legal_actions()[:-2])).board, 4.0)
            self._put_back()
        if lots.random() < FOUL and not self._wins(foul := self._foul()):
            self._commit(foul)

    def _wins(self, board: str) -> bool:
        """Nobody could tell a slip that makes the formation from the winning action."""
        ended = self.truth._replace(left=3)
        return bool(ended._replace(board=board).result()) and not ended.result()

    def _put_back(self) -> None:
        self._show(self.truth.board)

    def _halves(self, action: Action) -> Iterator[str]:
        """The boards that the camera sees in the middle of a push."""
        ways = [way for way in HABITS[:3] if way in self.habits]
        if not isinstance(action, Swim) or not ways:
            return
        path = self.truth.swim_path(self.truth.grid.index[action.square])
        assert not isinstance(path, Stop)
        if len(path) > 2:
            self._tally["pushes made one fish at a time"] += 1
            yield from _piecemeal(self.truth.board, path, self._lots.choice(ways))

    def _knocked(self, board: str) -> str:
        at = self._lots.choice([at for at, fish in enumerate(board) if fish != EMPTY])
        headings = "NESW" if board[at].isupper() else "nesw"
        beside = [ray[0] for ray in self.truth.grid.ahead[at] if ray and board[ray[0]] == EMPTY]
        if beside and self._lots.random() < 0.4:
            return _with(board, {at: EMPTY, self._lots.choice(beside): board[at]})
        return _with(board, {at: self._lots.choice(headings.replace(board[at], ""))})

    def _foul(self) -> str:
        """One of the mover's fish goes to an empty square that no Swim of its own reaches."""
        truth, board = self.truth, self.truth.board
        legal = {after.board for after in truth.successors()}
        while True:
            at = self._lots.choice(truth.fish(truth.side))
            rays = [ray[:2] for ray in truth.grid.ahead[at] if ray]
            to = self._lots.choice(self._lots.choice(rays))
            if (
                board[to] == EMPTY
                and (foul := _with(board, {at: EMPTY, to: board[at]})) not in legal
            ):
                return foul

    def _commit(self, board: str) -> None:
        self._tally["fouls"] += 1
        self._put_back()
        self._fouling = True
        self._show(board, FOUL_SECONDS)
        trouble = self.state.trouble
        if not (trouble and trouble.kind == "mismatch") and not self._half_of_a_push(board):
            self._excused("fouls not named", board)
        self._put_back()
        self._fouling = False

    def _half_of_a_push(self, board: str) -> bool:
        for position in {self.truth, *(line.head for line in self.state.accounts)}:
            assert isinstance(position, Position)
            for at in position.fish(position.side):
                path = position.swim_path(at)
                if not isinstance(path, Stop) and board in _piecemeal(
                    position.board, path, HABITS[0]
                ):
                    self._tally["fouls that were half of a legal push"] += 1
                    return True
        return False

    def _excused(self, failure: str, board: str | None = None) -> None:
        """It is no failure if the referee's last turns are legal, seen, and end on the board."""
        steps = self.state.shown.steps[-7:]
        position = steps[0].position
        assert isinstance(position, Position)
        for step in steps[1:]:
            position = position.play(parse_action(step.action))
        line = self.state.shown
        assumed = any(step.kind is Kind.ASSUMED for step in line.turn(len(line.steps) - 1))
        if (board and assumed) or position.board != (board or self.truth.board):
            raise Failure(failure)
        self._tally[f"{failure}, since visible legal actions explain them"] += 1

    # The referee.

    def _show(self, board: str, seconds: float = 0.5) -> None:
        self._send(events.Seen(Reading({}, still=False)))
        self._send(events.Tick(self.state.now + 0.5))
        self._reading = Reading.of(self._game.layout(self.truth._replace(board=board)))
        self._wait(seconds)

    def _wait(self, seconds: float) -> None:
        self._send(events.Seen(self._reading))
        self._send(events.Tick(self.state.now + seconds))
        if not self.state.eyes.weighed:
            self._send(events.Seen(self._reading))

    def _send(self, event: events.Event) -> None:
        self.state, said = referee.step(self.state, event)
        self._said += said
        if self.state.over and not (self._ending and self.state.outcome == self.truth.result()):
            raise Failure("early or wrong wins")
        if not self._fouling and any(ruling.kind == "mismatch" for ruling in said):
            raise Failure("false fouls")
        if not self._fouling and self.state.trouble and self.state.trouble.cells:
            raise Failure("games that lost track")


def _with(board: str, squares: dict[int, str]) -> str:
    return "".join(squares.get(at, fish) for at, fish in enumerate(board))


def _piecemeal(board: str, path: tuple[int, ...], way: str) -> list[str]:
    """The boards before the last, as the fish of a push are moved one at a time."""
    moves, boards, now = list(pairwise(path)), [], board
    if way == "back first":  # each fish takes the place of the next, which is then in the hand
        boards = [
            now := _with(now, {path[0]: EMPTY, to: board[at]}) for at, to in moves if to != LOST
        ]
        return boards[:-1]
    if way == "pushed in hand":
        boards.append(now := _with(now, {moves[-1][0]: EMPTY}))
    for at, to in reversed(moves[:-1] if way == "pushed in hand" else moves):
        boards.append(now := _with(now, {at: EMPTY, to: board[at]}))
    return boards if way == "pushed in hand" and path[-1] != LOST else boards[:-1]


def play_games(games: int, first: int) -> Counter[str]:
    tally = Counter(dict.fromkeys(FAILURES, 0))
    for seed in range(first, first + games):
        players = Players(seed, tally)
        try:
            players.play()
        except Failure as failure:
            tally[failure.args[0]] += 1
            print(f"habits, seed {seed}: {failure.args[0]}", file=sys.stderr)
        tally["games with habits"] += 1
    return tally

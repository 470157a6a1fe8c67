"""Finds the legal actions that lead to a board that the camera has seen.

A turn has some 27,000 action sequences. This merges them by where they lead, and tries only
actions at or beside the squares that still have to change, under each turn of the Pool that the
remaining actions could afford. A set of squares is an integer with one byte for each square.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, pairwise

from companion.game import Budget, Route
from companion.games.fysh.actions import Action, Pivot, Rotate, Swim, Way
from companion.games.fysh.board import HEADING, TURNED, Grid, Side, put
from companion.games.fysh.position import TURN, Position
from companion.games.fysh.swimming import LOST, Stop, shifted, swim_path
from companion.table import EMPTY

_ONE_BIT_A_FISH = bytes.maketrans(b"#.NESWnesw", bytes([0, 0, 1, 2, 4, 8, 16, 32, 64, 128]))
_SIDE_BITS = {Side.WHITE: 0x0F, Side.BLACK: 0xF0}
_ORDER = {side: (side.letters, side.other.letters) for side in Side}
_ROTATES = (0, 1, 2, 1)
"""The Rotates that it takes to turn the Pool by 0, 1, 2 or 3 quarters."""

_MOST_UNSEEN = 2
"""Actions in one route that leave no trace: one pair. With two, a side could move twice running."""

Actions = tuple[Action, ...]


class _Goal:
    """The board that was seen, and what must still change to get there."""

    def __init__(self, board: str, grid: Grid) -> None:
        self.board, self.grid = board, grid
        self.each = int.from_bytes(bytes([1]) * grid.size, "little")
        self.low, self.top = self.each * 0x7F, self.each * 0x80
        self.boards = [grid.rotated(board, -quarters) for quarters in range(4)]
        self.counts = [Counter(turned) for turned in self.boards]
        self.codes = [self.encode(turned) for turned in self.boards]
        self.filled = [self.squares(code) for code in self.codes]

    @staticmethod
    def encode(board: str) -> int:
        return int.from_bytes(board.encode().translate(_ONE_BIT_A_FISH), "little")

    def squares(self, code: int) -> int:
        """The squares that have any bit set, each as its top bit."""
        return (((code & self.low) + self.low) | code) & self.top

    def widened(self, squares: int) -> int:
        row = 8 * self.grid.width
        return squares | squares << 8 | squares >> 8 | squares << row | squares >> row

    def changes(
        self, position: Position, two_turns: bool, free_spin: bool
    ) -> tuple[int, int] | None:
        """The squares that Swims and that Pivots may have to change. None if it is out of reach."""
        code = self.encode(position.board)
        filled = self.squares(code)
        counts = {letter: position.board.count(letter) for letter in HEADING}
        reachable, for_swims, for_pivots = False, 0, 0
        leaves_pool = position.rules.reef_return or position.rules.onto_reef
        for quarters, wanted in enumerate(self.filled):
            actions = position.left + TURN * two_turns - (0 if free_spin else _ROTATES[quarters])
            # A Swim empties one square and fills at most one.
            swims = max((filled & ~wanted).bit_count(), (wanted & ~filled).bit_count())
            if swims > actions:
                continue
            # A fish gets a new heading by its own side's Pivot, or by entering a turned Pool.
            ours, theirs = (
                self._headings(side, quarters, counts) for side in _ORDER[position.side]
            )
            there_and_back = 0 if quarters or free_spin else 2
            least = min(swims + ours + theirs, there_and_back + max(swims, ours + theirs))
            if ours > position.left + (leaves_pool and two_turns) or least > actions:
                continue
            if two_turns or self._one_side_can(
                position, code, self.codes[quarters], swims, actions
            ):
                changed = self.squares(code ^ self.codes[quarters])
                reachable = True
                for_swims |= changed
                for_pivots |= changed if swims < actions else 0
        return (for_swims, for_pivots) if reachable else None

    def _headings(self, letters: str, quarters: int, counts: dict[str, int]) -> int:
        """How many of these fish lack a heading that is wanted of them."""
        wanted = self.counts[quarters]
        return sum(max(0, wanted[letter] - counts[letter]) for letter in letters)

    def _one_side_can(
        self, position: Position, now: int, goal: int, swims: int, actions: int
    ) -> bool:
        own = _SIDE_BITS[position.side]
        ours = self.squares((now ^ goal) & self.each * own)
        theirs = self.squares((now ^ goal) & self.each * (0xFF ^ own))
        if not swims:
            return not theirs and ours.bit_count() <= actions
        # The other side's fish change only when they are pushed, so they touch ours in a chain.
        chain, links = ours, self.squares(now | goal)
        while theirs & ~chain:
            if (longer := self.widened(chain) & links) == chain:
                return False
            chain = longer
        return True


def explain(position: Position, board: str, turns: int, budget: Budget) -> list[Route]:
    """With one turn, the other side's Rotates are added too, since a Rotate has no colour."""
    routes = _search(position, _Goal(board, position.grid), turns > 1, budget)
    found = [actions for actions in routes if not _hides_a_miscount(position, actions, board)]
    shortest: Counter[int] = Counter()
    for actions in sorted(found, key=len, reverse=True):
        shortest[_swims(actions)] = len(actions)
    return [
        Route(tuple(map(str, actions)), padded=spare > 0 or _pivots_back(actions))
        for actions in found
        if actions and (spare := len(actions) - shortest[_swims(actions)]) <= _MOST_UNSEEN
    ]


def _pivots_back(actions: Actions) -> bool:
    return any(
        isinstance(first, Pivot) and second == Pivot(first.square, Way(-first.way))
        for first, second in pairwise(actions)
    )


def _hides_a_miscount(start: Position, actions: Actions, board: str) -> bool:
    """The route has Rotates on both sides of a turn's end that leave no trace.

    Unseen Rotates that cancel out could excuse any turn that was short or long, and even pass a
    whole turn, so that a fish might swim twice. A miscount is far likelier.
    """
    if len(actions) <= start.left or not any(isinstance(action, Rotate) for action in actions):
        return False
    grid, positions = start.grid, list(accumulate(actions, Position.play, initial=start))
    if start.left == TURN and positions[TURN].board == start.board:
        return True
    spins = [
        action.way if isinstance(action, Rotate) and not grid.pool_is_empty(before.board) else 0
        for action, before in zip(actions, positions, strict=False)
    ]
    if not sum(spins[: start.left]) % 4:
        return False
    still, quarters = start.board, 0  # the same play, with the Pool held still
    for action, spin in zip(actions, spins, strict=True):
        quarters += spin
        if isinstance(action, Rotate):
            continue
        index = grid.carried[-quarters % 4][grid.index[action.square]]
        if still[index] == EMPTY:
            return False
        if isinstance(action, Pivot):
            still = put(still, index, still[index].translate(TURNED[action.way]))
        elif not isinstance(path := swim_path(still, index, grid, start.rules), Stop):
            still = shifted(still, path)
    return still == board


def _swims(actions: Actions) -> int:
    return sum(isinstance(action, Swim) for action in actions)


def _search(start: Position, goal: _Goal, two_turns: bool, budget: Budget) -> Iterator[Actions]:
    queue: list[tuple[Position, Actions, int]] = [(start, (), 0)]
    visited = set()
    for position, route, swims in queue:
        if position.board == goal.board:
            yield route
        first = len(route) < start.left
        if len(route) == start.left + TURN:
            continue
        if first or two_turns:
            changes = goal.changes(position, first and two_turns, free_spin=not two_turns)
        else:
            changes = (0, 0) if position.board in goal.boards else None
        if changes is None or position.result():
            continue
        for actions, after in _steps(position, goal, *changes):
            budget.spend()
            # Routes are kept apart by their Swims, since two that look like one are no padding.
            key = (after[:4], len(route) + len(actions), swims + _swims(actions))
            if key not in visited:
                visited.add(key)
                queue.append((after, route + actions, key[2]))


def _steps(
    position: Position, goal: _Goal, for_swims: int, for_pivots: int
) -> Iterator[tuple[Actions, Position]]:
    names, fish = position.grid.squares, position.fish(position.side)
    near, near_pivots = goal.widened(for_swims), goal.widened(for_pivots)
    for index in fish if near else ():
        yield from _swim(position, index, near, ())
        pivots, beside = for_pivots >> 8 * index & 0x80, near_pivots >> 8 * index & 0x80
        for way in Way if pivots or (beside and position.left > 1) else ():
            pivot, pivoted = (Pivot(names[index], way),), position.pivoted(index, way)
            if pivots:
                yield pivot, pivoted
            else:  # its square looks unchanged, so it swam off and one like it took its place
                yield from _swim(pivoted, index, near, pivot)
    if position.may_rotate():
        for way in Way:
            yield (Rotate(way),), position.rotated(way)
    if position.left > 1 and fish:  # one pair of Pivots stands for all that cancel out
        there_and_back = Pivot(names[fish[0]], Way.LEFT), Pivot(names[fish[0]], Way.RIGHT)
        yield there_and_back, position.pivoted(fish[0], -1).pivoted(fish[0], 1)


def _swim(
    position: Position, index: int, near: int, before: Actions
) -> Iterator[tuple[Actions, Position]]:
    path = position.swim_path(index)
    if not isinstance(path, Stop) and any(at != LOST and near >> 8 * at & 0x80 for at in path):
        yield (*before, Swim(position.grid.squares[index])), position.swum_along(path)

"""What the referee asks when the live lines disagree on something that cannot wait."""

from itertools import pairwise, takewhile

from companion.referee.lines import Line
from companion.referee.state import State, Trouble


def must_pick(state: State) -> bool:
    """Only the players can say which of the live lines was played."""
    game, live = state.game, state.live
    if len(live) == 1 or state.over:
        return False
    heads = [line.head for line in live]
    finished = all(line.steps[-1].ends_turn for line in live)
    return game.must_ask(heads) or (finished and any(map(game.result, heads)))


def question(state: State) -> Trouble | None:
    if must_pick(state):
        fix = "Choose with Previous and Next, and press End turn."
        choices = tuple(_tell_apart(state, line) for line in state.live)
        return Trouble("ask", "Which of these was played?", fix, choices=choices)
    if not state.over and any(state.game.result(line.head) for line in state.live):
        return Trouble("ask", "That ends the game, if the turn is over.", "If so, press End turn.")
    return None


def _tell_apart(state: State, line: Line) -> str:
    """The steps of the line from where the live lines part."""
    columns = zip(*(other.steps for other in state.live), strict=False)
    shared = sum(1 for _ in takewhile(lambda steps: len({s.position for s in steps}) == 1, columns))
    pairs = pairwise(line.steps[max(shared - 1, 0) :])
    told = (state.game.describe(before.position, step.action) for before, step in pairs)
    return " ".join(told) or "Nothing more."

"""An account's steps in sentences. What was only assumed is never told as an action."""

from companion.game import AnyGame
from companion.referee.accounts import Account, Kind

_COUNTS = ("no action", "one action", "two actions", "three actions")


def whose(game: AnyGame, seat: int) -> str:
    name = game.seats[seat].name
    return f"{name}'" if name.endswith("s") else f"{name}'s"


def describe(game: AnyGame, account: Account, index: int) -> str:
    before, step = account.steps[index - 1].position, account.steps[index]
    if step.kind is Kind.ASSUMED:
        return f"An action in {whose(game, step.seat)} turn was not seen, and is assumed."
    if step.kind is not Kind.OVERRULE:
        return game.controls.describe(before, step.action)
    was, now = game.layout(before), game.layout(step.position)
    if beside := [
        zone for zone in now if zone not in game.tracker.watched and now[zone] != was[zone]
    ]:
        return f"The players correct the {beside[0].title()}."
    return "The players accept the board as it stands."


def short_turn(game: AnyGame, account: Account, index: int) -> str:
    """The notice for the turn in which that step was assumed."""
    start, last = account.turn_start(index), len(account.steps) - 1
    end = next((n for n in range(index, last) if account.steps[n].ends_turn), last)
    owner, due = (
        whose(game, account.steps[index].seat),
        game.actions_left(account.steps[start].position),
    )
    missed = sum(step.kind is Kind.ASSUMED for step in account.turn(end))
    if not 1 < due < len(_COUNTS) or missed > due:
        return f"{owner} move was not seen, and is assumed."
    total = _COUNTS[due].split()[0]
    return f"{owner} turn showed {_COUNTS[due - missed]} of {total}. The rest is assumed."

"""Where a Hook may go, and what it grabs there."""

from collections.abc import Iterable

from companion.games.hide_and_reef.deck import Kind, Power, handful
from companion.games.hide_and_reef.grid import SURFACE
from companion.games.hide_and_reef.position import Course, Player, Position
from companion.games.hide_and_reef.rules import Rules


class Waters:
    """The sea as one player's Hook finds it. Only the tops of the stacks count."""

    def __init__(self, rules: Rules, position: Position, seat: int) -> None:
        self.rules, self.player = rules, position.players[seat]
        self.solid: set[int] = set()
        self.scared: set[int] = set()
        for cell, stack in enumerate(position.sea):
            if (top := stack[:1]) in rules.solid:
                self.solid.add(cell)
            elif top in rules.scary:
                self.scared |= rules.grid.beside[cell]
        self.closed = self.solid | set(position.hooks)
        """The cells that it cannot even pass through."""
        self.no_stopping = self.closed | self.scared

    def power(self, power: Power) -> Kind | None:
        return self.rules.deck.giver(power, self.player.tiles)

    def forced(self, power: Power) -> Kind | None:
        kind = self.power(power)
        return kind if kind and kind.compulsory else None

    def stops(self, cells: Iterable[int]) -> list[int]:
        return [cell for cell in dict.fromkeys(cells) if cell not in self.no_stopping]

    def near_and_far(self, start: int, up: bool) -> tuple[list[int], list[int]]:
        """Where it can stop after one step, and after two steps the same way."""
        steps = self.rules.grid.above if up else self.rules.grid.below
        through = [cell for cell in steps[start] if cell != SURFACE and cell not in self.closed]
        return self.stops(steps[start]), self.stops(far for cell in through for far in steps[cell])

    def reach(self, start: int, up: bool) -> list[int]:
        """Where one turn's move can end."""
        if not (fast := self.power(Power.FAST_HOOK)):
            return self.stops((self.rules.grid.above if up else self.rules.grid.below)[start])
        near, far = self.near_and_far(start, up)
        return far if fast.compulsory and far else self.stops(near + far)

    def moves(self) -> list[int]:
        """The Fisher's choices, down first. The SURFACE may be among them."""
        player = self.player
        if player.hook is None:
            return self.stops(self.rules.grid.row(0)) if player.course is Course.READY else []
        if player.course is Course.SNAGGED:
            return []
        may_dive = player.course is Course.UP and self.power(Power.SECOND_DIVE)
        down = self.reach(player.hook, up=False) if player.course is Course.DOWN or may_dive else []
        up = self.reach(player.hook, up=True)
        if down and self.forced(Power.SECOND_DIVE):
            up = [cell for cell in up if cell != SURFACE]
        return down + up

    def tugs(self) -> list[int]:
        if self.player.hook is None or self.player.course is Course.SNAGGED:
            return []
        near, far = self.near_and_far(self.player.hook, up=not self.player.going_up)
        return [cell for cell in self.stops(near + far) if cell != SURFACE]

    def teleports(self) -> list[int]:
        player = self.player
        if player.hook is None or player.course is Course.SNAGGED or not self.power(Power.TELEPORT):
            return []
        return self.stops(self.rules.grid.row(player.hook))

    def stuck(self) -> bool:
        """A Hook that is kept out of the top row only by other Hooks just has to wait."""
        if self.player.course is Course.READY:
            return (self.solid | self.scared).issuperset(self.rules.grid.row(0))
        return self.player.hook is not None and not self.moves() and not self.teleports()


def goes_up(rules: Rules, player: Player, target: int) -> bool:
    return player.hook is not None and rules.grid.depth(target) < rules.grid.depth(player.hook)


def too_heavy(rules: Rules, catch: str) -> bool:
    return rules.max_weight is not None and rules.deck.weight(catch) > rules.max_weight


def move_hook(rules: Rules, position: Position, target: int) -> Position:
    """The mover's Hook lands on `target` and grabs what bites, or surfaces and banks its catch."""
    player = position.mover
    if target == SURFACE:
        return position.with_player(position.seat, banked(player))
    up = goes_up(rules, player, target)
    if player.going_up and not up and (dive := rules.deck.giver(Power.SECOND_DIVE, player.tiles)):
        player = player.spend(dive.letter)
    course = Course.UP if up else Course.DOWN
    player = player._replace(
        hook=target, course=player.course if up and player.going_up else course
    )
    stack = position.sea[target]
    if stack and rules.deck[stack[0]].bites_going(up):
        if too_heavy(rules, catch := handful(player.catch + stack[0])):
            course = Course.SNAGGED if rules.overweight_snags else Course.HEAVY
            player = player._replace(course=course)
        else:
            player = player._replace(catch=catch)
            position = with_tug(rules, position.with_stacks({target: stack[1:]}), stack[0])
    return position.with_player(position.seat, player)


def banked(player: Player) -> Player:
    return player._replace(pile=handful(player.tiles), catch="", course=Course.DONE, hook=None)


def with_tug(rules: Rules, position: Position, won: str) -> Position:
    return position._replace(tugging=won) if rules.deck[won].power is Power.TUG else position


def tugged_seat(rules: Rules, position: Position) -> int:
    """Whose Hook a Tug moves: the only one, or with many fishers the mover's own."""
    return position.seat if rules.many_fishers else position.fisher


def teleport(rules: Rules, position: Position, start: int, target: int) -> Position:
    seat = position.hooks[start]
    player = position.players[seat]._replace(hook=target)
    giver = rules.deck.giver(Power.TELEPORT, player.tiles)
    return position.with_player(seat, player.spend(giver.letter) if giver else player)

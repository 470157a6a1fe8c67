"""Everything there is to know about a game at one moment, as a value."""

from enum import StrEnum
from typing import NamedTuple

from companion.games.hide_and_reef.deck import handful

Sea = tuple[str, ...]
"""Each cell's stack of tiles, top first. A hole is ""."""


class Course(StrEnum):
    """What a player's Hook is doing."""

    READY = "ready"  # has yet to fish
    DOWN = "down"
    UP = "up"
    HEAVY = "heavy"  # met too heavy a tile, and can only go up
    SNAGGED = "snagged"  # met too heavy a tile, and cannot move
    DONE = "done"


class Phase(StrEnum):
    NEW = "new"  # nobody has dealt
    DEALING = "dealing"
    ADRIFT = "adrift"  # the players have dealt, and tiles are to sink or float before play
    REFILLING = "refilling"  # between two rounds
    TO_MOVE = "move"
    SWAPPED = "swapped"  # a Double swap may follow
    MOVED = "moved"  # only a refill or a Tug is left of the turn
    OVER = "over"


class Player(NamedTuple):
    pile: str = ""
    catch: str = ""
    course: Course = Course.READY
    hook: int | None = None
    doubled: bool = False
    """Has swapped twice in a row this round."""

    @property
    def tiles(self) -> str:
        return self.pile + self.catch

    @property
    def going_up(self) -> bool:
        return self.course in (Course.UP, Course.HEAVY)

    def spend(self, letter: str) -> "Player":
        """Uses up one tile's power. A tile in the catch goes first, since it may yet be lost."""
        if letter in self.catch:
            return self._replace(catch=handful(self.catch.replace(letter, letter.lower(), 1)))
        return self._replace(pile=handful(self.pile.replace(letter, letter.lower(), 1)))


class Stowaway(NamedTuple):
    """A hidden tile that may really be under another plant, since no camera can see which."""

    tile: str
    cell: int
    covers: tuple[int, ...]
    """Every cell where it may be."""


class Position(NamedTuple):
    sea: Sea
    deck: tuple[str, ...]
    """Handfuls from the top down: the shuffled deck, then each lot that has gone under it."""
    players: tuple[Player, ...]
    phase: Phase = Phase.NEW
    fisher: int = 0
    """The seat that opens the round, which also counts the rounds."""
    seat: int = 0
    fills: tuple[int, ...] = ()
    """The cells that wait for a tile from the deck."""
    tugging: str = ""
    """The Tug tile that has just been won and waits to be used."""
    real_deck: bool = False
    """The players draw from their own deck, and the companion is told what comes up."""
    stowaways: tuple[Stowaway, ...] = ()

    @property
    def mover(self) -> Player:
        return self.players[self.seat]

    @property
    def hooks(self) -> dict[int, int]:
        """Whose Hook is on each cell that has one."""
        return {p.hook: seat for seat, p in enumerate(self.players) if p.hook is not None}

    @property
    def in_view(self) -> str:
        """Every tile that a player can see just now, in the sea or in somebody's hands."""
        held = "".join(player.tiles for player in self.players).upper()
        return held + "".join(stack[:1] for stack in self.sea)

    def without_secrets(self) -> "Position":
        return self._replace(sea=tuple(stack[:1] for stack in self.sea), deck=(), stowaways=())

    def with_player(self, seat: int, player: Player) -> "Position":
        return self._replace(players=(*self.players[:seat], player, *self.players[seat + 1 :]))

    def with_stacks(self, stacks: dict[int, str]) -> "Position":
        sea = list(self.sea)
        for cell, stack in stacks.items():
            sea[cell] = stack
        stowaways = tuple(
            Stowaway(tile, cell, tuple(cover for cover in covers if sea[cover]))
            for tile, cell, covers in self.stowaways
            if tile in sea[cell][1:]
        )
        return self._replace(sea=tuple(sea), stowaways=stowaways)

    def with_under_deck(self, tiles: str) -> "Position":
        return self._replace(deck=(*self.deck, handful(tiles.upper()))) if tiles else self

    def drawing(self, letter: str) -> "Position":
        """With one such tile gone from the deck.

        A real deck may turn up a tile that we remember as hidden. The table outranks our memory,
        and a refusal would give the secret away, so the hidden tile must have been another.
        """
        for place, lot in enumerate(self.deck):
            if letter in lot:
                lots = (*self.deck[:place], lot.replace(letter, "", 1), *self.deck[place + 1 :])
                return self._replace(deck=tuple(filter(None, lots)))
        cell = next(cell for cell, stack in enumerate(self.sea) if letter in stack[1:])
        other, stack = "".join(self.deck)[:1], self.sea[cell]
        corrected = self.with_stacks({cell: stack[0] + stack[1:].replace(letter, other, 1)})
        return corrected.drawing(other) if other else corrected

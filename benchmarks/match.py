"""`make match`: how well the computer players play. Exits with 1 if a target is missed.

python -m benchmarks.match [PART ...] [--games N] [--seed N]
"""

import argparse
import json
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import asdict
from itertools import islice
from random import Random

from benchmarks import deck_balance
from companion.game import LEVELS, AnyGame, Effort
from companion.games import registry
from companion.games.fysh import Position, Side
from companion.games.fysh.engine.moves import Line, played
from tests.support import sparring

SECOND = 100_000
"""Nodes: about a second of one desktop core."""

LADDER_NODES = 50_000
"""Half of that keeps the ladder to a few minutes. Only level 5 would use more."""

WINS, THREATS = 200, 100
"""Positions to try."""

Figure = tuple[str, bool]
"""A line to print, and whether it meets its target."""


def hints(positions: list[Position]) -> Iterator[tuple[Line, bool, float]]:
    """What the real `hint --seconds 1` answers, and in how long. The first includes its start."""
    command = [sys.executable, "-m", "firmware", "hint", "--json", "--seconds", "1"]
    began = time.monotonic()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as hint:
        assert hint.stdin and hint.stdout  # noqa: PT018
        for position in positions:
            question = {"position": str(position), "options": asdict(position.rules)}
            hint.stdin.write(f"{json.dumps(question)}\n".encode())
            hint.stdin.flush()
            answer = json.loads(hint.stdout.readline())
            yield tuple(answer["actions"]), answer["wins"], time.monotonic() - began
            began = time.monotonic()


def wins(games: int, seed: int) -> Iterator[Figure]:
    won: list[Position] = []
    others: list[Position] = []
    for position in sparring.scattered(seed):
        (won if sparring.holds_win(position) else others).append(position)
        if len(won) == WINS:
            break
    positions, found, false, slowest = won + others[: WINS // 10], 0, 0, 0.0
    for position, (line, claimed, seconds) in zip(positions, hints(positions), strict=True):
        true = played(position, line).result() == position.side
        found, false = found + (claimed and true), false + (claimed and not true)
        slowest = max(slowest, seconds)
    yield f"Wins within the turn, by brute force: hint finds {found} of {WINS}", found == WINS
    yield f"False claims of a win, in {len(positions)} answers: {false}", not false
    yield f"Slowest answer: {slowest:.2f} s of 1 s", slowest <= 1


def defence(games: int, seed: int) -> Iterator[Figure]:
    """Each defence is checked by brute force."""
    player, held = sparring.engine(max(LEVELS), SECOND // 2), 0
    for position in islice(sparring.threatened(seed), THREATS):
        after = played(position, player(position, seed))
        held += after.result() != after.side and not sparring.holds_win(after)
    yield f"Threats that can be met: defends {held} of {THREATS} (95%)", held >= 0.95 * THREATS


def match(first: sparring.Player, second: sparring.Player, games: int, seed: int) -> Counter[str]:
    """The first player's results. Each Shoal is played twice, with colours swapped."""
    results: Counter[str] = Counter()
    for number in range(games):
        side, players = (
            (Side.BLACK, (second, first)) if number % 2 else (Side.WHITE, (first, second))
        )
        result = sparring.game(*players, seed * games + number // 2)[-1].result()
        results["won" if result == side else "lost" if result == side.other else "drawn"] += 1
    return results


def _tally(results: Counter[str]) -> str:
    return ", ".join(f"{name} {results[name]}" for name in ("won", "drawn", "lost"))


def greedy(games: int, seed: int) -> Iterator[Figure]:
    results = match(sparring.engine(max(LEVELS), SECOND), sparring.greedy, games, seed)
    met = results["won"] >= 0.9 * games and results["lost"] <= 1
    yield f"Level 5 against greedy: {_tally(results)} (90%, one loss at most)", met


def ladder(games: int, seed: int) -> Iterator[Figure]:
    for level in LEVELS[1:]:
        upper, lower = (sparring.engine(each, LADDER_NODES) for each in (level, level - 1))
        results = match(upper, lower, games, seed)
        score = (results["won"] + results["drawn"] / 2) / games
        yield (
            f"Level {level} against {level - 1}: {_tally(results)}: {score:.0%} (65%)",
            score >= 0.65,
        )


def beats_random(game: AnyGame, seat: int, seed: int) -> bool:
    lots = Random(seed)
    position: Hashable = game.opening()
    while (result := game.result(position)) is None:
        actions: tuple[str, ...] = ()
        if chances := game.chances(position):
            actions = tuple(lots.choices(list(chances), list(chances.values())))
        elif game.ready(position) and game.seat(position) == seat:
            actions = game.opponent.advise(
                position, Effort(seed=lots.getrandbits(32), nodes=SECOND)
            ).actions
        for action in actions or [lots.choice(game.actions(position))]:
            position = game.play(position, action)
    return result.winners == (seat,)


def other_games(games: int, seed: int) -> Iterator[Figure]:
    for name in [name for name in registry.names() if name != "fysh"]:
        seats = {o.name: 2 for o in registry.game_class(name).declared if o.name == "players"}
        game = registry.create(name, seats)
        won = sum(beats_random(game, n % 2, seed * games + n) for n in range(games))
        yield f"{game.title} against random play: won {won} of {games} (80%)", won >= 0.8 * games


def deck(games: int, seed: int) -> Iterator[Figure]:
    """It prints its own figures, which have no targets."""
    deck_balance.main(["--games", str(games)])
    yield from ()


PARTS: dict[str, Callable[[int, int], Iterator[Figure]]] = {
    part.__name__: part for part in (wins, defence, greedy, ladder, other_games, deck)
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    parser.add_argument("--games", type=int, default=40, help="in each match")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if args.games < 1 or not set(args.parts) <= set(PARTS):
        parser.error(f"--games must be 1 or more, and the parts are {', '.join(PARTS)}")
    missed = 0
    for name in args.parts or PARTS:
        for text, met in PARTS[name](args.games, args.seed):
            print(text if met else f"{text}  MISSED", flush=True)
            missed += not met
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())

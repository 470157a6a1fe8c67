"""`make soak`: power cuts and a worn card lose nothing, and untidy play is ruled rightly.

Exits with status 1 if anything went wrong. A game that fails is named by its seed, and `--seed N`
with `--games 1` or `--habits 1` plays that one again. It needs `fork`, so not Windows.
"""

import argparse
import gc
import json
import logging
import resource
import sys
import tempfile
import threading
from collections import Counter
from contextlib import closing
from pathlib import Path

from benchmarks import damage, habits
from benchmarks.power_cuts import cut_power
from benchmarks.rough_table import Failure, RoughTable
from companion.games import registry

FAILURES = (
    "acknowledged actions lost",
    "journals that did not open",
    "wrong winners",
    "stuck games",
    "errors logged",
    "growth",
    "more than one press a game",
    *habits.FAILURES,
    *damage.FAILURES,
)

FYSH_SHARE = 8
"""Of every ten games. Each of the other two has one."""

WARM_SHARE = 0.3
"""Of the games, played before memory is first measured, so that bounded caches have filled."""

MAX_GROWTH = 1.15
"""Of peak memory from then on. A leak of 20 kB a game would pass it in 1,000 games."""


class _ErrorCounter(logging.Handler):
    """The box survives an error in the referee, and the soak must not overlook it."""

    def __init__(self, tally: Counter[str]) -> None:
        super().__init__(logging.ERROR)
        self._tally = tally

    def emit(self, record: logging.LogRecord) -> None:
        self._tally["errors logged"] += 1
        print(self.format(record), file=sys.stderr)


def play_games(folder: Path, games: int, first: int) -> Counter[str]:
    """All on one box, which is never restarted."""
    table, names = RoughTable(folder / "games"), registry.names()
    logging.getLogger().addHandler(_ErrorCounter(tally := table.tally))
    with closing(table.box):
        for count, seed in enumerate(range(first, first + games)):
            if count == int(games * WARM_SHARE):
                warm = _footprint()
            name = names[max(0, seed % 10 - FYSH_SHARE + 1)]
            try:
                table.begin(registry.create(name), seed)
                table.play(seed)
            except Failure as failure:
                tally[failure.args[0]] += 1
                print(f"{name}, seed {seed}:", *failure.args, file=sys.stderr)
            tally["games"] += 1
        end = _footprint()
    for what in warm:
        tally[f"{what} when warm"], tally[f"{what} at the end"] = warm[what], end[what]
    tally["growth"] = end["threads"] > warm["threads"] or end["kB"] > warm["kB"] * MAX_GROWTH
    return tally


def _footprint() -> dict[str, int]:
    gc.collect()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "kB": peak // (1024 if sys.platform == "darwin" else 1),
        "threads": threading.active_count(),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=500)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--habits", type=int, default=1000, help="games with ordinary players")
    parser.add_argument("--harms", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    tally = Counter(dict.fromkeys(FAILURES, 0))
    with tempfile.TemporaryDirectory(prefix="shoalwatch-soak-") as folder:
        tally.update(cut_power(Path(folder), args.kills, args.seed))
        if args.games:
            tally.update(play_games(Path(folder), args.games, args.seed))
        if args.harms:
            logging.disable(logging.WARNING)  # each harm is reported, as it should be
            (harmed := Path(folder) / "harms").mkdir()
            tally.update(damage.do_harm(harmed, args.harms, args.seed))
    tally.update(habits.play_games(args.habits, args.seed))
    tally["more than one press a game"] = tally["presses"] > args.habits
    lines = (f"{count:>9,}  {what}" for what, count in tally.items())
    print(json.dumps(tally) if args.json else "\n".join(lines))
    return int(any(tally[failure] for failure in FAILURES))


if __name__ == "__main__":
    sys.exit(main())

"""Writes invented Fysh sets as folders of labelled photos: `lesson.json` and `truth.jsonl`.

    python -m benchmarks.simulated_sets FOLDER [SEED ...] [--video]

With --video each folder also gets a filmed game with illegal moves: `game.mp4` and `game.json`.

Tune the reader on TUNING seeds only. HELD_BACK seeds are for scoring it, so never look into why
one of those fails: find a tuning seed that fails in the same way.
"""

import argparse
from pathlib import Path

from tests.support.simulated_sets import SIZES, TUNING, write_set

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("seeds", type=int, nargs="*", default=TUNING[: len(SIZES)])
    parser.add_argument("--each", type=int, default=2, help="photos under each condition")
    parser.add_argument("--video", action="store_true", help="also film a game")
    args = parser.parse_args()
    for seed in args.seeds:
        write_set(seed, args.folder / f"seed-{seed}", args.each, args.video)
        print(args.folder / f"seed-{seed}")

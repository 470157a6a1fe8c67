"""How often the reader's best label is wrong, by how likely it says that label is.

    python -m benchmarks.calibration FOLDER [FOLDER ...]

Each folder has a `lesson.json` and a `truth.jsonl`. Only the cells of zones that were found, with
no hand on them and no doubt about which way round they lie, are counted.
"""

import json
import sys
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from companion.table import STRANGE, SURE, layout_to_json
from vision.lesson import Lesson
from vision.photos import load_photo
from vision.reader import Reader
from vision.teaching import teach

BANDS = 0.0, 0.7, 0.9, 0.97, SURE, 0.999


def guesses(folder: Path) -> Iterator[tuple[float, bool]]:
    """For each cell that is given a taught label, its likelihood and whether it is wrong."""
    reader = Reader(teach(Lesson.load(folder / "lesson.json")))
    for line in (folder / "truth.jsonl").read_text(encoding="utf-8").splitlines():
        truth = json.loads(line)
        if truth["cells"] is None or truth.get("any_turn"):
            continue
        reading = reader.read(load_photo(folder / truth["file"]))
        for name, rows in layout_to_json(reading.layout).items():
            zone = reading.zones[name]
            if rows and zone.odds and truth["cells"][name] and not zone.advice:
                for row in zip(zone.odds, rows, truth["cells"][name], strict=True):
                    for odds, label, true in zip(*row, strict=True):
                        if label != STRANGE:
                            yield max(odds.values()), label != true


if __name__ == "__main__":
    counts = Counter(
        (bisect(BANDS, likelihood) - 1, wrong)
        for folder in sys.argv[1:]
        for likelihood, wrong in guesses(Path(folder))
    )
    for band, least in enumerate(BANDS):
        wrong = counts[band, True]
        print(f"from {least:6.1%}: {wrong:4} wrong of {wrong + counts[band, False]:,} cells")

"""Write a lesson, photos and a video of the simulated table, to try the other commands on.

The video is of a whole game, played by hand to a win. The same seed gives the same files.
"""

import argparse
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from companion.games import registry
from companion.storage.files import parse_json, read_text
from companion.table import BadInput
from firmware.cli.progress import ProgressBar
from firmware.simulator import sample
from hardware.simulated import SimulatedTable, restyle, write_lesson

EXAMPLES = """\
  shoalwatch sample try
  shoalwatch sample other --seed 7 --invent
  shoalwatch sample reef --game hide-and-reef"""

LESSON, VIDEO = "lesson.json", "game.mp4"

SLOP = 0.1
"""The share of a cell by which the lesson's taps miss, as a careful finger's would."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument(
        "--game", default=registry.DEFAULT, metavar="NAME", help=", ".join(registry.names())
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="picks another game")
    parser.add_argument(
        "--invent", action="store_true", help="also make up the set and the room from the seed"
    )


def run(args: argparse.Namespace) -> int:
    usual, folder = registry.create(args.game), args.folder
    _refuse_to_overwrite(folder)
    with ProgressBar() as show:
        show(0, "playing a game")
        play = sample.plain_game(usual, args.seed)
        game = play.game
        table = SimulatedTable(
            restyle(game.equipment.scene, args.seed) if args.invent else game.equipment.scene,
            args.seed,
        )
        options = {key: value for key, value in game.options.items() if value != usual.options[key]}
        write_lesson(
            table, game.equipment.lesson(), folder, game.name, SLOP, options=options, sample=True
        )

        def gestures() -> Iterator[float]:
            whole = 3 * len(play.moves) + 2  # a move is a reach, a touch and a pause
            for done, seconds in enumerate(sample.perform(table, play)):
                show(done / whole, "filming it")
                yield seconds

        frames = sample.write_video(folder / VIDEO, sample.film(table, gestures()), table.size)
        sample.photograph(table, folder)
    result = game.result(play.moves[-1].after)
    assert result is not None
    if args.json:
        files = {"lesson": str(folder / LESSON), "video": str(folder / VIDEO)}
        photos = [str(folder / photo) for photo in sample.PHOTOS]
        print(
            json.dumps(
                {**files, "photos": photos, "frames": frames, "result": game.outcome(result)}
            )
        )
        return 0
    winner, seconds = game.seats[result.winners[0]].name, frames // sample.FRAME_RATE
    film = f"a game of {len(play.moves)} moves in {seconds} seconds, won by {winner}"
    for file, what in {
        LESSON: "the lesson, beside its photos",
        VIDEO: film,
        **sample.PHOTOS,
    }.items():
        print(f"{folder / file}: {what}")
    print(f"Next: shoalwatch teach {folder / LESSON} --out {folder / 'table'}")
    return 0


def _refuse_to_overwrite(folder: Path) -> None:
    """An earlier sample may go, but not an owner's own lesson or pictures."""
    with suppress(BadInput, AttributeError):
        if parse_json(read_text(folder / LESSON, "lesson"), "the lesson").get("sample") is True:
            return
    for pattern in (LESSON, VIDEO, "lesson-*.jpg", *sample.PHOTOS):
        for path in folder.glob(pattern):
            raise BadInput(f"{path} is there already, and is not a sample: choose another folder")

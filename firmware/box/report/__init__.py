"""A misread report: the last half minute of a game in one file, which `track` replays.

    recorder.note(before, event, after, rulings)    # on the game's thread, for each event
    recorder.film(table, capture)                   # on the camera's thread, for each frame
    path = save(recorder.report(table), data)
    for outcome in replay(load(path)): ...

A report holds the referee's whole state, so also what a `secretive` game keeps hidden.
"""

from firmware.box.report.archive import FOLDER, is_report, load, save
from firmware.box.report.recorder import Recorder, Report
from firmware.box.report.replaying import replay

__all__ = ["FOLDER", "Recorder", "Report", "is_report", "load", "replay", "save"]

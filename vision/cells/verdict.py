"""Turns the odds of a zone's cells into its status."""

from itertools import compress

from companion.table import NO_CELL, STRANGE, SURE, Status, Zone, ZoneReading
from vision.cells.labels import LID
from vision.cells.likelihoods import CellOdds
from vision.cells.sheets import as_it_lies, numbered, on_edge
from vision.locating.landmarks import Fix

_ALARM = 0.1
"""A cell that is this likely to be strange is taken to be hidden, if another probably is."""

_LID, _LID_CELL = 0.8, 0.3
"""The likelihood of a lid over the whole zone, and on its worst cell, which is much like cloth."""


def verdict(zone: Zone, fix: Fix, odds: list[CellOdds]) -> ZoneReading:
    lids = [cell.pop(LID, 0.0) for cell in odds]
    hidden = [lid + cell.get(STRANGE, 0) for cell, lid in zip(odds, lids, strict=True)]
    if min(*hidden, sum(lids) / len(lids)) > _LID and min(lids) > _LID_CELL:
        return ZoneReading(Status.OK)
    plainly_open = min(hidden) < 1 - SURE  # and a lid hides every cell or none
    for cell, lid in compress(zip(odds, lids, strict=True), lids):
        if plainly_open and lid < SURE:
            cell.update({label: chance / (1 - lid) for label, chance in cell.items()})
        else:
            cell[STRANGE] = cell.get(STRANGE, 0) + lid
    zone = as_it_lies(zone, fix.quarter)
    rows = tuple(
        tuple(odds[number] if number >= 0 else {NO_CELL: 1.0} for number in row)
        for row in numbered(zone).tolist()
    )
    strange = [number for number, cell in enumerate(odds) if cell.get(STRANGE, 0) > _ALARM]
    at_edge = on_edge(zone)[strange].any()
    likely = any(cell.get(STRANGE, 0) > 0.5 for cell in odds)
    if likely and (len(strange) > 1 or at_edge):
        return ZoneReading(Status.COVERED, rows)
    sure = not strange and not fix.lidded and all(max(cell.values()) >= SURE for cell in odds)
    return ZoneReading(Status.OK if sure else Status.UNSURE, rows)

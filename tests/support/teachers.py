"""A stand-in for teaching, which is slow."""

from functools import partial

from vision.table import Table


def always(table):
    """A teacher that gives this table for any lesson. It can be sent to a worker process."""
    return partial(_load, table.to_bytes())


def _load(saved, lesson, progress):
    return Table.from_bytes(saved)

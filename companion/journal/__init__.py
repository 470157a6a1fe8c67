"""Every game, kept in SQLite so that what was shown to the players is never lost.

    journal = Journal(data_folder)          # BadInput only if a newer Shoalwatch wrote the file

    state = journal.resumed                 # on the game's thread: the game to go on with, or None
    journal.keep(state, rulings)            # before each view is shown; never raises
    journal.saved, journal.fault            # False, and why, while play goes on in memory
    journal.resume(entry.id, take_up)       # an unfinished game becomes the one that is on

    journal.newest(20, before=None)         # on any thread: an Entry for each game
    journal.load(entry.id)                  # its State; NoSuchGame is a BadInput
    journal.disclose(entry.id)              # the same, for a record: a left game's secrets end it
    journal.add(records.read(text))         # stores an imported game, and returns its id

A loaded State holds secrets. Show it to people only through `companion.records` or a view.
"""

from companion.journal.journal import Journal
from companion.journal.mirror import COPY_NAME, FILE_NAME, doubt_newer
from companion.journal.rows import Entry, NoSuchGame

__all__ = ["COPY_NAME", "FILE_NAME", "Entry", "Journal", "NoSuchGame", "doubt_newer"]

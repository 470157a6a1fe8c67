import pytest

from companion.referee import events


@pytest.fixture
def at(shoalwatch_table):
    """A scripted table that is laid out in that position."""

    def lay(position, camera="fast"):
        table = shoalwatch_table(camera=camera)
        table.send(events.NewGame(position=position))
        table.lay()
        table.rulings.clear()
        return table

    return lay

import pytest

from tests.support.faulty_game import OFFER


@pytest.fixture
def faulty(offer_games, shoalwatch_table):
    """Makes a table for the faulty game."""
    offer_games(OFFER)
    return lambda **how: shoalwatch_table("faulty", **how)

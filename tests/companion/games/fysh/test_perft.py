from itertools import islice

from companion.games.fysh.perft import perft
from tests.support.sparring import scattered


def test_the_quick_count_agrees_with_the_plain_rules_under_every_option():
    for position in islice(scattered(0), 150):
        after = [position.play(action) for action in position.legal_actions()]
        assert perft(position, 0) == 1
        assert perft(position, 1) == len(after)
        assert perft(position, 2) == sum(len(there.legal_actions()) for there in after)

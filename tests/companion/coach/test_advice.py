import pytest

from companion.coach import advice
from companion.game import Effort
from companion.games import registry
from companion.referee import Account, Kind
from tests.companion.games.fysh.engine import positions

FYSH = registry.create("fysh")
EFFORT = Effort(nodes=4000)


def glance(text, *actions):
    line = Account.starting(FYSH, FYSH.parse(text), 0).then(FYSH, actions, Kind.SEEN, 0)
    return advice.glance(FYSH, line.steps, EFFORT)


@pytest.mark.parametrize(
    ("text", "outlook"),
    [
        (positions.WHITE_WINS, "White can win this turn."),
        (positions.BLACK_THREATENS, "Black threatens to win."),
        (
            positions.QUIET.replace("oooo/....", "ooo./o..."),
            "There is no win this turn, and no threat.",
        ),
    ],
)
def test_a_glance_tells_of_a_win_or_a_threat_and_gives_no_actions(text, outlook):
    counsel = glance(text)
    assert (counsel.outlook, counsel.actions, counsel.warning) == (outlook, (), "")


def test_the_advice_meets_a_threat_or_says_that_it_cannot():
    position = FYSH.parse(positions.BLACK_THREATENS)
    after = advice.after(FYSH, position, advice.counsel(FYSH, position, EFFORT).actions)
    assert not FYSH.opponent.winning_turn(after)
    assert "no defence" in advice.counsel(FYSH, FYSH.parse(positions.HOPELESS), EFFORT).outlook


def test_a_warning_comes_before_the_last_action_of_a_turn():
    assert glance(positions.BLACK_THREATENS, "a1L").warning == ""
    warning = glance(positions.BLACK_THREATENS, "a1L", "b1L").warning
    assert warning == "Careful: 12 of the 14 ways to end this turn lose at once."


def test_a_warning_names_the_losing_actions_when_they_are_few():
    warning = glance(positions.BLACK_THREATENS, "a1L", "CW").warning
    assert warning.startswith("Careful, this would lose at once: White rotates the Pool")


def test_a_turn_that_loses_is_pointed_out_only_if_it_need_not_have():
    assert "take it back" in glance(positions.BLACK_THREATENS, "a1L", "b1L", "c1L").warning
    assert glance(positions.BLACK_THREATENS, "a1L", "b1L", "CW").warning == ""
    assert glance(positions.HOPELESS, "a1L", "b1L").warning == ""
    assert glance(positions.HOPELESS, "a1L", "b1L", "c1L").warning == ""

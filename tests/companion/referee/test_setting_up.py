from companion.games.fysh.board import half_turned
from companion.table import Reading, Status, ZoneReading
from tests.companion.referee.sitting import SHOAL, START, Sitting

TURNED = ("...o", "..o.", ".o..", ".o..")


def lined_up():
    table = Sitting(None)
    table.look()
    return table


def test_there_is_no_position_until_the_shoal_is_open():
    table = Sitting(None)
    table.shoal = None
    table.look()
    table.wait(60)
    assert (table.view.position, table.view.result, table.kinds()) == (None, None, [])


def test_the_formation_follows_the_tray_until_whites_first_action():
    table = lined_up()
    assert table.view.position == START
    table.shoal = TURNED
    table.look()
    assert table.kinds() == []
    table.play("c2F")
    assert table.last("start").details["position"] == START.replace(SHOAL, "/".join(TURNED))


def test_white_may_move_before_the_open_shoal_has_been_seen():
    table = Sitting(None)
    table.play("c2F")
    assert (table.kinds(), table.state.position) == (["start"], table.truth)


def test_a_shoal_that_is_moved_or_lidded_later_gets_one_notice_and_holds_nothing_up():
    table = lined_up()
    table.play("c2F")
    table.shoal = TURNED
    table.look()
    table.shoal = None
    table.play("d2F")
    table.play("c9F", seen=False)
    table.look(Reading({**table.reading().zones, "shoal": ZoneReading(Status.LOST)}))
    assert table.kinds() == ["start", "notice", "turn"]
    assert table.state.position == table.truth


def test_without_four_seated_balls_it_says_shake_again():
    table = lined_up()
    table.shoal = ("o...", ".o..", "..o.", "....")
    table.look()
    assert "Shake again" in table.view.notice
    assert table.view.position is None


def test_the_game_starts_from_any_arrangement_of_twelve_on_each_reef():
    table = Sitting(None)
    table.set(a1="E", f10="w")
    assert table.view.position == START.replace("ssssss/s", "sssssw/s").replace(
        "/NNNNNN ", "/ENNNNN "
    )


def test_turning_a_fish_to_face_the_pool_is_tidying_and_not_a_pivot():
    table = Sitting(None)
    table.set(a1="E", f10="w")
    table.set(a1="N")
    table.set(f10="s")
    assert (table.view.position, table.shown, table.kinds()) == (START, [], [])


def test_a_change_on_the_reefs_that_no_turn_explains_gives_a_new_start():
    table = lined_up()
    table.play("a1L")
    table.set(a10="n", b10="n", b1="S")
    table.wait(10)
    assert table.shown == []
    assert table.view.position.startswith("nnssss/")
    assert "mismatch" not in table.kinds()


def test_fish_may_leave_the_reefs_while_they_are_tidied():
    table = lined_up()
    table.set(a1=".", b1=".", a10=".")
    table.wait(60)
    table.set(a1="N", b1="N", a10="s")
    assert (table.view.position, table.kinds()) == (START, [])


def test_tidying_ends_when_a_fish_enters_the_pool():
    table = lined_up()
    table.play("c2F")
    table.set(a10="n", b10="n", b1="S")
    table.wait(3)
    assert table.kinds() == ["start", "mismatch"]


def test_whites_reef_is_whichever_holds_whites_fish():
    table = Sitting(None)
    table.shoal = tuple(row[::-1] for row in table.shoal[::-1])
    for action in ([], ["a2F"], ["b2L"], ["f9F"]):
        table.play(*action, seen=False)
        table.board = list(half_turned(table.truth.board))
        table.look()
    assert table.view.position == str(table.truth)
    assert table.shown == ["a2F", "b2L", "f9F"]
    assert table.view.layout == table.reading().layout

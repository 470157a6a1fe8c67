from playwright.sync_api import expect

from companion.referee import events
from tests.companion.referee.test_boards_in_between import M


def opened(rig, visit, words):
    table = rig()
    table.box.send(events.NewGame(position=M))
    table.box.send(events.Play("e4F"))
    visitor = visit(table)
    visitor.sees("two actions left")
    visitor.tap("Menu")
    visitor.tap(words)
    return table, visitor


def test_the_board_is_right_says_who_will_move_before_it_is_sent(rig, visit):
    table, visitor = opened(rig, visit, "The board is right")
    visitor.sees("White will move next, with 2 actions.")
    visitor.page.get_by_label("Whose turn").select_option("Black")
    visitor.sees("Black will move next, with 3 actions.")
    visitor.tap("Play on from here")
    visitor.sees("Black to move, with three actions left.")
    assert table.box.view.position.endswith(" b 3 -")


def test_a_fish_and_a_ball_are_moved_in_one_edit(rig, visit):
    table, visitor = opened(rig, visit, "Correct a square")
    for square, piece, words in (
        ("f5", "A white fish facing north", "White has 13 fish"),
        ("e5", "Empty", "White to move"),
        ("row 1, hole 1 of the Shoal", "Empty", "needs four balls"),
        ("row 4, hole 4 of the Shoal", "A ball", "White to move"),
    ):
        visitor.square(square, "dialog").click()
        visitor.tap(piece)
        expect(visitor.page.locator("dialog[open]")).to_contain_text(words)
    visitor.tap("Done")
    assert table.box.view.position.endswith(" .o../oo../..../...o w 2 f5")

"""Seeded boards of any shape, and positions on them."""

from random import Random

from companion.game import AnyGame
from companion.games.fysh import Position, Side
from companion.games.fysh.plan import FISH_A_SIDE

DISC = "#ssss#/#ssss#/#ssss#/#pppp#/pppppp/pppppp/pppppp/pppppp/#pppp#/#NNNN#/#NNNN#/#NNNN#"


def random_plan(lots: Random) -> str:
    """A clipped Pool, with Reefs at its ends and perhaps at its sides and in its corners."""
    size, deep, wide = lots.randint(5, 8), 3, lots.choice((0, 0, 1, 2))
    clip, corner = lots.randint(0, size // 3), lots.choice("#r")
    rows = []
    for y in range(-deep, size + deep):
        row = ""
        for x in range(-wide, size + wide):
            inside = 0 <= x < size, 0 <= y < size
            clipped = min(x, size - 1 - x) + min(y, size - 1 - y) < clip
            reef = "r" if any(inside) and lots.random() < 0.93 else "#"
            row += (corner if clipped else "p") if all(inside) else reef
        rows.append(row)
    black, white = ("/".join(end) for end in (rows[:deep], rows[-deep:]))
    if min(black.count("r"), white.count("r")) < FISH_A_SIDE:
        return random_plan(lots)
    black, white = black[::-1].replace("r", "s", FISH_A_SIDE)[::-1], white.replace("r", "N", 12)
    return "/".join([black, *rows[deep:-deep], white])


def random_options(lots: Random) -> dict[str, object]:
    switches = ("swim_off", "onto_reef", "reef_return", "reef_blocks", "formation_mirrors")
    return {
        "board": random_plan(lots),
        "shoal": lots.choice((".../.../...", "..../..../....", "#..#/..../..../#..#", "../../..")),
        "push": lots.choice(("line", "line", "single")),
        "formation_area": lots.choice(("pool", "pool", "board")),
        "white_end": lots.choice(("white_reef", "white_reef", "black_reef")),
        **{name: lots.random() < 0.3 for name in switches},
    }


def scattered(game: AnyGame, lots: Random) -> Position:
    """A game that is not over, with most of the fish in the Pool and the Shoal any way round."""
    while True:
        start = game.opening()
        while not game.ready(start):
            start = game.play(start, lots.choice(game.actions(start)))
        board, free = list(start.grid.bare), list(start.grid.index.values())
        for side in Side:
            for _ in range(lots.randint(5, 10)):
                [at] = lots.choices(free, [4 if at in start.grid.pool else 1 for at in free])
                free.remove(at)
                board[at] = lots.choice(side.letters)
        position: Position = start._replace(board="".join(board), left=3)
        if not position.result():
            return position

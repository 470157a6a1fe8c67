"""Games to store, and ways to spoil what was stored."""

import copy
import random
from pathlib import Path

from companion import referee
from companion.games import registry
from companion.referee import Terms, events
from companion.table import Reading

STORED = Path(__file__).parent / "stored"

START = f"ssssss/ssssss/{'....../' * 6}NNNNNN/NNNNNN o.../.o../..oo/.... w 2 -"

JUNK = [
    None,
    True,
    -1,
    0,
    99,
    2**70,
    1e300,
    -0.5,
    "",
    "?",
    "x" * 500,
    "\ud800",
    [],
    [[]],
    {},
    {"a": 1},
]


def after(state, *happenings):
    """Text is an action. None may be refused."""
    for event in happenings:
        state, rulings = referee.step(
            state, events.Play(event) if isinstance(event, str) else event
        )
        assert "refused" not in [ruling.kind for ruling in rulings], rulings
    return state


def seen(state, *actions):
    """The reading of the table once those actions have been made by hand."""
    position = state.position
    for action in actions:
        position = state.game.play(position, action)
    return events.Seen(Reading.of(state.game.layout(position)))


def fysh(*happenings, **options):
    terms = Terms(("Zoë", "Bo"), minutes=10)
    start = events.NewGame(options=options, terms=terms, position=START)
    return after(referee.begin(registry.create("fysh"), seed=424242424242), start, *happenings)


def example():
    """With a second line in reserve, an overrule behind it and the coach used."""
    coached = events.Agree(Terms(("Zoë", "Bo"), minutes=10, coach=True))
    state = fysh(events.Tick(4.0), "c2F", coached, events.Hint(), events.Tick(9.5), push="single")
    state = after(state, events.Accept(1, 3), events.Tick(71.0), "b9F", "e9F")
    return after(state, events.Tick(75.0), seen(state, "CW"))


def random_play(name, seed, actions=40):
    """Each event with the state and the rulings that follow it."""
    lots, state = random.Random(seed), referee.begin(registry.create(name), seed)
    for count in range(actions):
        if state.over:
            return
        action = lots.choice(state.game.actions(state.position))
        tick, play = events.Tick(count * 1.5), events.Play(action)
        for event in (tick, lots.choice([play, play, play, seen(state, action), events.Undo()])):
            state, rulings = referee.step(state, event)
            yield event, state, rulings


def spoil_json(data, lots):
    """A copy with one value replaced, dropped or doubled."""
    data = place = copy.deepcopy(data)
    while True:
        key = lots.choice(list(place) if isinstance(place, dict) else range(len(place)))
        if not (isinstance(place[key], dict | list) and place[key] and lots.random() < 0.85):
            break
        place = place[key]
    if (draw := lots.random()) < 0.15:
        del place[key]
    elif draw < 0.25 and isinstance(place, list):
        place.append(place[key])
    elif draw < 0.5 and isinstance(place[key], str):
        place[key] = spoil_text(place[key], lots)
    else:
        place[key] = lots.choice(JUNK)
    return data


def spoil_text(text, lots):
    for _ in range(lots.randint(1, 3)):
        start = lots.randint(0, len(text))
        odd = lots.choice(["", "9" * 5000, *' \n\0:/,#="(-.09\N{SUPERSCRIPT TWO}\u0663ßİNsoF'])
        piece = lots.choice([odd, odd, text[lots.randint(0, len(text)) :][: lots.randint(1, 40)]])
        text = text[:start] + piece + text[start + lots.choice([0, 1, 1, 5]) :]
    return text


def spoil_bytes(data, lots):
    data, start = bytearray(data), lots.randrange(len(data))
    if lots.random() < 0.15:
        return bytes(data[:start])
    count = lots.choice([1, 1, 4, 200])
    data[start : start + count] = lots.randbytes(len(data[start : start + count]))
    return bytes(data)

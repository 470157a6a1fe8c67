import json
import subprocess
import sys

import pytest

from firmware.cli.stdin import MAX_LINE
from tests.companion.games.fysh.engine.positions import QUIET

GOOD = json.dumps({"position": QUIET})


@pytest.mark.parametrize(
    "data",
    [
        f"{GOOD}\r\n{GOOD}\r\n".encode("utf-8-sig"),
        f"{GOOD}\r\n{GOOD}".encode("utf-16"),
        f"{GOOD}\r{GOOD}\r".encode(),
        f"{GOOD}\n".encode("utf-8-sig") * 2,
        f"\n  {GOOD}  \n\n \t\n{GOOD.replace('position', 'Position')}\n\n".encode(),
        f"{GOOD}\n{GOOD}".replace(" ", "\N{NO-BREAK SPACE}").encode(),
    ],
    ids=["Notepad", "PowerShell", "CR", "joined files", "spaces and case", "pasted"],
)
def test_lines_as_people_save_them_read_like_clean_ones(shoalwatch, data):
    clean = shoalwatch("rules", "--json", stdin=GOOD).lines
    done = shoalwatch("rules", "--json", stdin=data)
    assert (done.status, done.lines) == (0, clean * 2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"position": ', "not valid JSON"),
        (b"[1]", '"position" is text'),
        (b'{"position": 3}', '"position" is text'),
        (b'{"position": "a b c"}', "five fields"),
        (b"\xff\x00\xfe", "five fields"),
        (GOOD[:-1].encode() + b', "options": []}', '"options" must be'),
        (GOOD[:-1].encode() + b', "options": {"colour": 1}}', "no option 'colour'"),
        (b"[" * 1000, "nested"),
        (b" " * 3 * MAX_LINE + GOOD.encode(), "longer than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_gets_an_error_and_the_rest_are_served(shoalwatch, line, cause):
    done = shoalwatch("rules", "--json", stdin=b"\n".join([GOOD.encode(), line, GOOD.encode()]))
    first, bad, last = done.lines
    assert first == last != bad
    assert cause in bad["error"]
    assert done.refusal.startswith("shoalwatch: line 2: ")


def test_each_line_is_answered_before_the_next_is_sent():
    command = [sys.executable, "-m", "firmware", "rules", "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as rules:
        for _ in range(2):
            rules.stdin.write(f"{GOOD}\n".encode())
            rules.stdin.flush()
            assert len(json.loads(rules.stdout.readline())["actions"]) == 38
    assert rules.returncode == 0

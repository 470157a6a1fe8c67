import json
import subprocess
import sys

import pytest


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_a_short_soak_loses_nothing_calls_no_wrong_winner_and_never_sticks():
    command = [sys.executable, "-m", "benchmarks.soak", "--kills", "15", "--games", "10", "--json"]
    command += ["--habits", "14", "--harms", "2"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    tally = json.loads(done.stdout)
    assert (tally["kills"], tally["games"]) == (15, 10)
    assert tally["views shown"] > 50
    assert tally["results"] > 5
    assert tally["wins called"] > 10 < tally["pushes made one fish at a time"]

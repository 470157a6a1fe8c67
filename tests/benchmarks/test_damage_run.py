import subprocess
import sys


def test_a_short_damage_run_loses_no_game_and_names_every_other_loss():
    command = [sys.executable, "-m", "benchmarks.damage", "--harms", "40"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "40  harms" in done.stdout
    assert "mended, and named" in done.stdout

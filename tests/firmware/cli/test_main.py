import subprocess
import sys

import pytest

from firmware.cli import COMMANDS


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_is_listed_has_examples_and_refuses_in_one_line(shoalwatch, name):
    assert f"  {name} " in shoalwatch("-h").out
    explained = shoalwatch(name, "--help")
    assert explained.status == 0
    assert "--json" in explained.out
    assert f"shoalwatch {name}" in explained.out.partition("Examples:")[2]
    assert f"(see `shoalwatch {name} --help`)" in shoalwatch(name, "--bogus").refusal


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ((), "Missing command"),
        (("fish",), "fish"),
        (("run", "--port", 70000), "65535"),
        (("run", "--port"), "--port"),
        (("demo", "--game", "chess"), "the games are"),
        (("pair", "--list", "--revoke-all"), "not allowed"),
        (("print", "nomnom", "--paper", "a3"), "letter"),
    ],
)
def test_a_bad_command_line_gets_one_line_that_names_the_cause(shoalwatch, args, cause):
    assert cause in shoalwatch(*args).refusal


def test_the_version_is_one_line(shoalwatch):
    assert shoalwatch("--version").out.startswith("shoalwatch 1.")


@pytest.mark.parametrize(
    ("name", "needless"),
    [("rules", {"cv2", "flask", "tqdm"}), ("run", {"firmware.simulator", "hardware.simulated"})],
)
def test_a_command_imports_only_what_it_needs(name, needless):
    code = f"import sys, firmware.cli as c; c.main([{name!r}, '-h']); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not needless & set(done.stdout.splitlines()[-1].split())

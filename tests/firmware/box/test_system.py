import socket
import subprocess
from unittest.mock import MagicMock

import pytest

from firmware.box.system import Watchdog, shut_down_pi
from hardware.clock import ManualClock
from tests.firmware.pi.fake_machine import FakePi
from tests.hardware.fake_gpio import PI_4


@pytest.mark.skipif(not hasattr(socket, "AF_UNIX"), reason="needs Unix sockets")
def test_systemd_hears_ready_and_then_only_as_much_as_the_loop_feeds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # a socket's path must be short
    clock = ManualClock()
    watchdog = Watchdog(clock, {"NOTIFY_SOCKET": "notify"})
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind("notify")
        systemd.setblocking(False)
        watchdog.ready()
        for _ in range(16):
            watchdog.feed()
            clock.advance(0.25)
        assert [systemd.recv(99) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]
        with pytest.raises(BlockingIOError):
            systemd.recv(99)
    watchdog.feed()  # nobody listens now, and that must not stop the game


@pytest.mark.parametrize(
    ("model", "error", "words"),
    [
        (None, None, "left on"),
        (PI_4, None, "Shutting down"),
        (PI_4, subprocess.CalledProcessError(1, "systemctl"), "refused"),
    ],
)
def test_only_a_pi_is_asked_to_shut_down(monkeypatch, tmp_path, model, error, words):
    monkeypatch.setattr("subprocess.run", run := MagicMock(side_effect=error))
    assert words in shut_down_pi(FakePi(tmp_path, model or "A laptop").root)
    assert [call.args[0][-1] for call in run.call_args_list] == (["poweroff"] if model else [])

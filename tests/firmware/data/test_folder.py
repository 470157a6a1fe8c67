"""The running program: one copy to a folder, a taken port, `report`, the watchdog and the log."""

import json
import logging
import os
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from urllib.request import ProxyHandler, build_opener

import pytest

from firmware.data.folder import LOG_BYTES, LOG_FILE, holding_folder, noted_port
from firmware.data.settings import data_folder
from tests.companion.playing import fysh
from tests.firmware.box.test_resuming import NO_DEVICES, stored


@contextmanager
def running(data, port):
    """`shoalwatch run`, and what it tells systemd."""
    (data / "settings.toml").write_text(NO_DEVICES)
    command = [sys.executable, "-m", "firmware", "run", "--data", data, "--port", str(port)]
    with (
        tempfile.TemporaryDirectory() as short,  # a socket's path may have about 100 characters
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd,
    ):
        systemd.bind(f"{short}/notify")
        systemd.settimeout(60)
        environ = {**os.environ, "NOTIFY_SOCKET": f"{short}/notify"}
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        with subprocess.Popen(command, env=environ, text=True, **pipes) as process:
            try:
                assert [systemd.recv(100), systemd.recv(100)] == [b"READY=1", b"WATCHDOG=1"]
                yield process
            finally:
                process.kill()


@pytest.mark.skipif(sys.platform == "win32", reason="needs systemd's kind of socket")
def test_a_box_moves_off_a_taken_port_keeps_a_second_copy_out_and_reports(tmp_path, shoalwatch):
    state = fysh("c2F")
    data = stored(tmp_path / "data", state)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        wanted = taken.getsockname()[1]
        with running(data, wanted) as box:
            port = noted_port(data)
            assert f"Port {wanted} is taken, so the page is on port {port}" in box.stderr.readline()
            with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/api/state") as page:
                assert json.load(page)["position"] == str(state.position)
            for command in ("run", "demo"):
                refusal = shoalwatch(command, "--data", data, "--port", 0).refusal
                assert f"already running on {data}, with its page on port {port}" in refusal
            (saved,) = shoalwatch("report", "--data", data, "--json").lines
            assert "the rulings that the box made" in shoalwatch("track", saved["file"]).out
    with running(data, 0) as box:  # the one that was killed holds nothing up
        box.terminate()
        assert box.wait(60) == 0
    assert "no Shoalwatch is running on" in shoalwatch("report", "--data", data).refusal


@pytest.mark.skipif(sys.platform == "win32", reason="the data folder cannot be moved there")
def test_report_tries_the_settings_port_and_says_when_nothing_answers(
    shoalwatch, tmp_path, monkeypatch
):
    for name in ("HOME", "XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    data = data_folder()
    assert data.is_relative_to(tmp_path)
    data.mkdir(parents=True)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        port = silent.getsockname()[1]
        (data / "settings.toml").write_text(f"server.port = {port}")
        assert f"no Shoalwatch answers on port {port} " in shoalwatch("report").refusal


def test_a_file_is_no_data_folder(tmp_path, shoalwatch):
    (file := tmp_path / "file").write_text("mine")
    assert "needs a folder" in shoalwatch("demo", "--data", file, "--port", 0).refusal
    assert file.read_text() == "mine"


def test_the_log_is_bounded_and_the_terminal_gets_no_traceback(tmp_path, capsys):
    with holding_folder(tmp_path):
        for _ in range(500):
            logging.getLogger("box").info("The camera recovered. " * 500)
        logging.getLogger("box").error("it failed", exc_info=KeyError("c2"))
    sizes = [path.stat().st_size for path in tmp_path.glob(f"{LOG_FILE}*")]
    assert len(sizes) == 3
    assert max(sizes) <= LOG_BYTES
    assert capsys.readouterr().err == "shoalwatch: it failed: KeyError('c2')\n"


def test_a_log_that_cannot_be_written_is_silent(tmp_path, capsys):
    (tmp_path / LOG_FILE).mkdir()
    with holding_folder(tmp_path):
        logging.getLogger("box").info("The camera recovered.")
    assert capsys.readouterr().err == ""

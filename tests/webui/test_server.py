"""The real server, on a free port of this machine."""

import http.client
import json
import socket
from contextlib import ExitStack, closing

import pytest

from companion.referee import events
from companion.table import BadInput
from firmware.page import serve
from tests.webui.positions import START
from webui.streams import MAX_STREAMS, MAX_UNPAIRED_STREAMS


def ask(rig, path, stack):
    connection = stack.enter_context(closing(http.client.HTTPConnection("127.0.0.1", rig.port, 60)))
    connection.request("GET", path)
    return stack.enter_context(connection.getresponse())


def next_view(stream):
    return json.loads(next(line for line in stream if line.startswith(b"data: {"))[6:])


def test_streams_are_capped_so_that_the_server_still_answers_and_each_hears_every_change(rig):
    table = rig()
    with ExitStack() as stack:
        answers = [ask(table, "/api/events", stack) for _ in range(MAX_STREAMS + 20)]
        assert [answer.status for answer in answers] == [200] * MAX_STREAMS + [204] * 20
        assert json.load(ask(table, "/api/state", stack))["position"] is None

        table.box.send(events.NewGame(position=START))
        for stream in answers[:MAX_STREAMS]:
            assert START in (next_view(stream)["position"] for _ in range(5))


def test_a_stream_that_is_dropped_gives_its_place_back(site):
    page = site()
    streams = [page.remote().get("/api/events") for _ in range(MAX_UNPAIRED_STREAMS + 1)]
    assert [stream.status_code for stream in streams[-2:]] == [200, 204]
    with page.client.get("/api/events") as players:
        assert players.status_code == 200
    streams[0].close()
    assert page.remote().get("/api/events").status_code == 200


def test_a_taken_port_is_named_and_the_next_is_used(shoalwatch_table, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with serve(shoalwatch_table().box, "127.0.0.1", port) as served:
            assert served.port > port
    out, err = capsys.readouterr()
    assert f"Port {port} is taken" in err
    assert f"http://127.0.0.1:{served.port}/" in out
    assert "\N{FULL BLOCK}" in out


def test_a_port_that_cannot_exist_is_refused_in_a_line(shoalwatch_table):
    with pytest.raises(BadInput, match="65535"), serve(shoalwatch_table().box, "127.0.0.1", 70000):
        pass

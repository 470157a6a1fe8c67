"""The app on a scripted table, with Flask's test client and no server."""

from contextlib import ExitStack

import pytest

from companion.referee import events
from firmware.page import page_for
from firmware.simulator.panel import SimulatorHands
from tests.webui.positions import START
from vision.teaching import teach

REMOTE = "192.0.2.7"
"""Only ever a value in a test request's environment."""


class Site:
    def __init__(self, table, app):
        self.table, self.app, self.client = table, app, app.test_client()

    def remote(self, address=REMOTE):
        """A browser elsewhere on the network."""
        client = self.app.test_client()
        client.environ_base["REMOTE_ADDR"] = address
        return client

    def begin(self, position=START):
        self.table.send(events.NewGame(position=position))

    def command(self, command, **details):
        sent = {"command": command, "revision": self.table.view.revision, **details}
        return self.client.post("/api/command", json=sent)

    def get(self, path):
        return self._good(self.client.get(f"/api/{path}"))

    def post(self, path, **body):
        return self._good(self.client.post(f"/api/{path}", json=body))

    def refusal(self, path, **body):
        response = self.client.post(f"/api/{path}", json=body)
        assert 400 <= response.status_code < 500
        return response.json["error"]

    def routes(self):
        """Each method with its rule, and a path that fits the rule."""
        examples = {"id": 1, "name": "fysh", "form": "txt", "camera": 0, "zone": "pool"}
        for rule in self.app.url_map.iter_rules():
            values = {key: examples.get(key, "icon.svg") for key in rule.arguments}
            for method in rule.methods - {"HEAD", "OPTIONS"}:
                yield method, rule.rule, rule.build(values)[1]

    @staticmethod
    def _good(response):
        assert response.status_code == 200, response.json
        return response.json


@pytest.fixture
def site(shoalwatch_table):
    """Makes a Site. Its arguments are those of `shoalwatch_table`, with no camera unless asked."""
    with ExitStack() as stack:

        def make(game="fysh", camera=None, teacher=teach, **how):
            table = shoalwatch_table(game, camera, **how)
            page = page_for(table.box, SimulatorHands(table.simulator), teacher)
            return Site(table, stack.enter_context(page))

        yield make

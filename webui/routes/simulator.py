"""The simulated table's panel. A real box has none of these routes."""

from flask import Blueprint

from webui.bodies import expose
from webui.needs import Simulator


def routes(hands: Simulator) -> Blueprint:
    api = Blueprint("simulator", __name__, url_prefix="/api/simulator")
    playing = hands.pause, hands.lay, hands.turn, hands.shake, hands.press, hands.chord
    expose(api, hands.status, *playing, hands.light, hands.knock, hands.reach, hands.plug)
    return api

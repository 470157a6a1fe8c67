"""Pairing a browser with the box, and revoking pairings."""

from collections.abc import Callable

from flask import Blueprint, Response, g, jsonify, request

from companion.table import BadInput
from webui.bodies import body, call
from webui.guard import COOKIE, client, public
from webui.needs import Json, Pairings
from webui.rates import Rate

TRIES_EACH, TRIES_IN_ALL, TRY_SECONDS = 5, 20, 60.0
"""At this rate, guessing an eight-digit code takes years."""

COOKIE_SECONDS = 400 * 24 * 3600
"""The longest that browsers allow."""

MAX_NAME = 40


def routes(pairings: Pairings, clock: Callable[[], float]) -> Blueprint:
    api = Blueprint("pairing", __name__, url_prefix="/api")
    each = Rate(TRIES_EACH, TRY_SECONDS, "tries", clock)
    in_all = Rate(TRIES_IN_ALL, TRY_SECONDS, "tries", clock)

    def ask(code: str | None = None, name: str = "A browser") -> str:
        if not (0 < len(name) <= MAX_NAME and name.isprintable()):
            raise BadInput(f"a name is one line of 1 to {MAX_NAME} characters")
        each.spend(client())
        in_all.spend("")
        if code is None:
            return pairings.ask_button(name, request.cookies.get(COOKIE, ""))
        return pairings.by_code(code, name)

    @api.get("/pair")
    @public
    def paired() -> Json:
        return {"paired": g.paired}

    @api.post("/pair")
    @public
    def pair() -> Response:
        token = call(ask, body())
        response = jsonify(paired=pairings.holder(token) is not None)
        # Lax, so that the cookie comes along from a QR code. The guard checks the origin.
        response.set_cookie(COOKIE, token, COOKIE_SECONDS, httponly=True, samesite="Lax")
        return response

    @api.get("/pairings")
    def listed() -> Json:
        names = pairings.paired()
        return {"pairings": [{"id": n, "name": names[n], "this": n == g.pairing} for n in names]}

    @api.post("/pairings/code")
    def code() -> Json:
        return {"code": pairings.new_code()}

    @api.delete("/pairings/<id>")
    def revoke(id: str) -> Json:
        pairings.revoke(id)
        return listed()

    return api

"""The HTML pages. Each is a shell that its own script fills from the API."""

from urllib.parse import urlsplit

import segno
from flask import Blueprint, g, redirect, render_template, request
from markupsafe import Markup
from werkzeug import Response

from companion.table import Signal
from webui.guard import is_local, public
from webui.needs import Play
from webui.views import button_meanings


def routes(play: Play, addresses: list[str], simulated: bool) -> Blueprint:
    pages = Blueprint("pages", __name__)
    pages.context_processor(lambda: {"simulated": simulated})

    @pages.get("/")
    @public
    def board() -> str | Response:
        view, arriving = play.view, (request.referrer or "/pair").endswith("/pair")
        if g.paired and arriving and view.health.signal is Signal.NEEDS_SETUP and not view.recent:
            return redirect("/setup")
        return render_template("play.html")

    @pages.get("/pair")
    @public
    def pair() -> str:
        return render_template("pair.html")

    @pages.get("/games")
    def games() -> str:
        return render_template("games.html")

    @pages.get("/setup")
    def setup() -> str:
        return render_template("setup.html")

    @pages.get("/card")
    def card() -> str:
        """The address that this phone came by is known to work, so it goes first."""
        found = list(dict.fromkeys(([] if is_local() else [request.host_url]) + addresses))
        found = found or [request.host_url]
        code = segno.make(found[0]).svg_inline(omitsize=True, light="#fff", title="QR code")
        game = play.view.game
        return render_template(
            "card.html",
            addresses=found,
            unreachable=urlsplit(found[0]).hostname in ("localhost", "127.0.0.1", "::1"),
            code=Markup(code),
            game=game.title,
            buttons=button_meanings(game),
        )

    return pages

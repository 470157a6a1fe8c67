"""Who may ask for what: the Host and Origin checks, pairing, and the headers on every answer.

A route needs a paired browser unless it is marked `@public`, so a new one is safe by default.
"""

import ipaddress
import re
import socket
from collections.abc import Callable, Iterable
from typing import TypeVar
from urllib.parse import urlsplit

from flask import Flask, Response, abort, current_app, g, redirect, request
from werkzeug import Response as AnyResponse

from webui.needs import Pairings
from webui.rates import Rate

COOKIE = "shoalwatch_pairing"

REQUESTS, REQUEST_SECONDS = 1000, 4.0
"""For each address. A page with the simulator open makes about ten requests a second."""

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
        "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

_FORWARDING = re.compile(
    r"forwarded|^via$|(real|client|connecting|remote|originating)-(ip|addr)|^x-original-"
    r"|^(cdn-loop|cf-|tailscale-|ngrok-|x-envoy-)",
    re.IGNORECASE,
)
"""The names of headers that proxies and tunnels add. A browser sends none of them."""

Route = TypeVar("Route")


def public(route: Route) -> Route:
    """Lets anyone who can reach the box use this route."""
    route.__dict__["public"] = True
    return route


def client() -> str:
    return request.remote_addr or ""


def is_local() -> bool:
    """The browser runs on the box itself, where it could read the data folder anyway."""
    address = _address(client())
    if any(_FORWARDING.search(name) for name, _ in request.headers):
        return False
    return bool(address and (getattr(address, "ipv4_mapped", None) or address).is_loopback)


def own_name() -> str:
    """What this machine answers to on a home network."""
    return f"{socket.gethostname().partition('.')[0].lower()}.local"


def guard(app: Flask, pairings: Pairings, names: Iterable[str], clock: Callable[[], float]) -> None:
    short = own_name().removesuffix(".local")
    # Routers add these endings. None of them can be bought, and so none can be pointed at us.
    homes = (short + ending for ending in ("", ".local", ".lan", ".home", ".home.arpa"))
    hosts = {"localhost", *homes, *(name.lower() for name in names)}
    rate = Rate(REQUESTS, REQUEST_SECONDS, "requests", clock)

    @app.before_request
    def admit() -> AnyResponse | None:
        rate.spend(client())
        _check_host(hosts)
        _check_origin()
        g.pairing = pairings.holder(request.cookies[COOKIE]) if COOKIE in request.cookies else None
        g.paired = g.pairing is not None or (is_local() and not app.config["PAIR_EVERYONE"])
        route = current_app.view_functions.get(request.endpoint or "")
        if g.paired or route is None or getattr(route, "public", False):
            return None
        if request.path.startswith("/api/"):
            abort(403, "Pair this browser with the box first.")
        return redirect("/pair")

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response


def _address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(text)
    except ValueError:
        return None


def _check_host(hosts: set[str]) -> None:
    """A web site that points its own name at this box would otherwise count as our page."""
    try:
        name = (urlsplit(f"//{request.host}").hostname or "").removesuffix(".")
    except ValueError:
        name = ""
    if name not in hosts and not _address(name):
        abort(400, "This box does not answer to that name. Add it to server.names in the settings.")


def _check_origin() -> None:
    """Another site may link to a page, but may not use the API."""
    ours = {None, f"http://{request.host}", f"https://{request.host}"}
    foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    if request.origin not in ours or (foreign and request.path.startswith("/api/")):
        abort(403, "Requests from other sites are refused.")

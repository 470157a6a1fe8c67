"""Runs the app under waitress on a thread of its own, and works out where it can be reached."""

import errno
import ipaddress
import logging
import os
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from flask import Flask
from waitress import wasyncore
from waitress.server import create_server

from companion.table import BadInput
from webui.bodies import MAX_PHOTO_BYTES
from webui.guard import own_name
from webui.streams import MAX_STREAMS

SPARE_THREADS = 12
"""For ordinary requests, however many streams are open."""

MAX_CONNECTIONS = 400
"""A browser keeps up to six. Windows can wait on no more than 512."""

IDLE_SECONDS = 20
"""A connection with no request under way is then closed, to make room for others."""

PORTS_TRIED = 20

_SIOCGIFADDR = 0x8915
"""Linux's request for an interface's address."""


class Served(NamedTuple):
    port: int
    addresses: list[str]
    """The best one for a phone comes first."""
    thread: threading.Thread


@contextmanager
def running(app: Flask, host: str, port: int) -> Iterator[Served]:
    """If the port is taken, the next free one is used. Port 0 is any free one."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is no fault
    listener = _listen(host, port)
    channels: dict[int, Any] = {}
    server: Any = create_server(
        app,
        channels,
        sockets=[listener],
        threads=MAX_STREAMS + SPARE_THREADS,
        connection_limit=MAX_CONNECTIONS,
        channel_timeout=IDLE_SECONDS,
        cleanup_interval=IDLE_SECONDS // 4,
        channel_request_lookahead=1,  # so that a stream hears at once that its page has gone
        max_request_body_size=2 * MAX_PHOTO_BYTES,
        max_request_header_size=32_000,
        asyncore_use_poll=True,
        clear_untrusted_proxy_headers=False,  # the guard has to see that there is a proxy
        ident="Shoalwatch",
    )
    thread = threading.Thread(target=server.run, name="page", daemon=True)
    served = Served(listener.getsockname()[1], _addresses(*listener.getsockname()[:2]), thread)
    app.config["ADDRESSES"][:] = served.addresses
    thread.start()
    try:
        yield served
    finally:
        app.extensions["streams"].close()
        server.task_dispatcher.shutdown(timeout=2)
        server.trigger.pull_trigger(lambda: wasyncore.close_all(channels))
        thread.join(timeout=2)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if not 0 <= port <= 65535:
        raise BadInput(f"a port is a number from 1 to 65535, not {port}")
    for number in range(port, min(port + PORTS_TRIED, 65536)):
        try:
            return socket.create_server((host, number), family=family)
        except (OSError, TypeError) as error:
            if (code := getattr(error, "errno", None)) != errno.EADDRINUSE:
                cause = os.strerror(code) if code and code > 0 else "no such address here"
                raise BadInput(f"cannot serve the page at {host}:{number}: {cause}") from error
    raise BadInput(f"port {port} and the next ones are all taken: choose another with --port")


def _addresses(bound: str, port: int) -> list[str]:
    address = ipaddress.ip_address(bound)
    if address.is_unspecified:
        outward = (number for number in _own_numbers() if not number.startswith("127."))
        hosts = [own_name(), *outward, "localhost"]
    else:
        hosts = [f"[{bound}]" if address.version == 6 else bound]
    return [f"http://{host}:{port}/" for host in hosts]


def _own_numbers() -> Iterator[str]:
    """For phones that cannot look up a .local name."""
    if sys.platform == "linux":  # where the machine's own name leads only to a loopback address
        import fcntl

        for _, name in socket.if_nameindex():
            with suppress(OSError), socket.socket() as asker:
                answer = fcntl.ioctl(asker, _SIOCGIFADDR, name.encode().ljust(40, b"\0"))
                yield socket.inet_ntoa(answer[20:24])
    else:
        with suppress(OSError):
            yield from socket.gethostbyname_ex(socket.gethostname())[2]

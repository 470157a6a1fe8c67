"""Supplies what the page needs, and serves it.

with serve(box, host, port, simulator) as served:
    served.port, served.addresses
"""

from firmware.page.serving import page_for, serve

__all__ = ["page_for", "serve"]

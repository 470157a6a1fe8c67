"""Supplies what the page needs, and serves it."""

from firmware.page.serving import Hands, page_for, serve

__all__ = ["Hands", "page_for", "serve"]

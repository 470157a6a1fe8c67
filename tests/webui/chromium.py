"""Finds a Chromium for the browser tests and the screenshots. It never installs one."""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")

FLAGS = [
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--in-process-gpu",
    "--disable-site-isolation-trials",
]
"""A test machine has no graphics card, and imitating one is costly."""


def find(playwright):
    """The one on the PATH, or else Playwright's own download, or None."""
    own = playwright.chromium.executable_path
    return next(filter(None, map(shutil.which, NAMES)), own if Path(own).exists() else None)


def launch(playwright):
    if not (path := find(playwright)):
        raise RuntimeError("There is no Chromium. Install it, or run `make chromium`.")
    return playwright.chromium.launch(executable_path=path, args=FLAGS)


if __name__ == "__main__":  # `make chromium` asks whether there is one
    with sync_playwright() as playwright:
        sys.exit(find(playwright) is None)

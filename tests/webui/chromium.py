"""Finds a Chromium for the browser tests and the screenshots, and installs one if there is none."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")

PACKAGE_MANAGERS = {
    "apt-get": ("apt-get update", "apt-get install --yes chromium"),
    "dnf": ("dnf install --assumeyes chromium",),
    "pacman": ("pacman --sync --noconfirm chromium",),
    "apk": ("apk add chromium",),
    "zypper": ("zypper --non-interactive install chromium",),
}

INSTALL_SECONDS = 300

FLAGS = [
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--in-process-gpu",
    "--disable-site-isolation-trials",
]
"""A test machine has no graphics card, and imitating one is costly."""


def launch(playwright):
    """One on the PATH; else Playwright's own download; else the system's package."""
    from playwright.sync_api import Error

    failures = []
    for find in (_on_path, _downloaded, _packaged):
        try:
            if path := find(playwright):
                return playwright.chromium.launch(executable_path=path, args=FLAGS)
        except (Error, subprocess.SubprocessError) as error:
            failures.append(str(error))
    raise RuntimeError("\n".join(["No Chromium could be found or installed.", *failures]))


def _on_path(playwright):
    return next(filter(None, map(shutil.which, NAMES)), None)


def _downloaded(playwright):
    if not Path(playwright.chromium.executable_path).exists():
        _run([sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"])
    return playwright.chromium.executable_path


def _packaged(playwright):
    manager = next(filter(shutil.which, PACKAGE_MANAGERS), None)
    for command in PACKAGE_MANAGERS.get(manager, ()):
        # Two test workers may come here at once, so one's failure may be the other's success.
        as_root = [] if os.geteuid() == 0 else ["sudo", "--non-interactive"]
        _run([*as_root, *command.split()], check=False)
    return _on_path(playwright)


def _run(command, check=True):
    subprocess.run(command, check=check, timeout=INSTALL_SECONDS, stdin=subprocess.DEVNULL)

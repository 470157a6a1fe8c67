"""Sets Shoalwatch up as a service on Raspberry Pi OS, or takes it off again.

Each step looks before it acts, so either can be run twice, or again after a failure. This runs
before anything is installed, so it may import only the standard library.
"""

import json
import os
import socket
import sys
from dataclasses import replace
from importlib import metadata, resources
from pathlib import Path
from urllib.parse import unquote, urlsplit

from companion.table import BadInput
from firmware.pi import boot_config
from firmware.pi.machine import Machine
from hardware.pins import SPI_BUFFER_BYTES

USER = "shoalwatch"
GROUPS = ("gpio", "spi", "video")
SERVICE = "shoalwatch.service"
VENV = "/opt/shoalwatch"
DATA = "/var/lib/shoalwatch"

UNIT = f"/etc/systemd/system/{SERVICE}"
POLKIT_RULE = "/etc/polkit-1/rules.d/50-shoalwatch.rules"
SPI_OPTIONS = "/etc/modprobe.d/shoalwatch.conf"
LAUNCHER = "/usr/local/bin/shoalwatch"

APT_PACKAGES = ("python3-venv", "python3-lgpio", "python3-picamera2", "avahi-daemon", "polkitd")
"""lgpio has no wheel for Python 3.13, and Picamera2 must match the system's libcamera."""

BOOKWORM_LIMITS = ("numpy<2", "opencv-python-headless<4.12")
"""Bookworm's Picamera2 is built for numpy 1, and OpenCV from 4.12 on demands numpy 2."""


def carry_out(machine: Machine, dry_run: bool, undo: bool, as_json: bool) -> None:
    """All of `shoalwatch install`, with each step printed."""

    def tell(verb: str, subject: str) -> None:
        text = subject if verb == "done" else f"{verb:<6} {subject}"
        print(json.dumps({"step": verb, "subject": subject}) if as_json else text, flush=True)

    machine = replace(machine, tell=tell, dry_run=dry_run)
    if not dry_run:
        _check_fit(machine)
        os.umask(0o022)  # the service's user must be able to read what root installs
    if undo:
        uninstall(machine)
        ending = f"Shoalwatch is removed. Its games and tables are still in {DATA}."
    else:
        restart = install(machine, find_source())
        ending = f"Shoalwatch is running on {socket.gethostname().partition('.')[0]}.local."
        ending += " Run `sudo reboot` once, to switch the strip's SPI on." if restart else ""
    tell("done", "That was a dry run, so nothing was changed." if dry_run else ending)


def _check_fit(machine: Machine) -> None:
    if machine.model is None:
        raise BadInput("this is not a Raspberry Pi. Use `shoalwatch run` here, or add --dry-run")
    if sys.maxsize < 2**32 or not machine.path(boot_config.PATH).exists():
        raise BadInput("the service needs 64-bit Raspberry Pi OS, Bookworm or later")
    if os.geteuid() != 0:
        raise BadInput("this needs root. Run it again with sudo")


def find_source() -> Path:
    """The project's folder: the one that this runs from, or the one that it was installed from."""
    folders = [Path(__file__).resolve().parents[2]]
    for distribution in metadata.distributions(name="shoalwatch"):
        origin = json.loads(distribution.read_text("direct_url.json") or "{}")
        if origin.get("url", "").startswith("file:"):
            folders.append(Path(unquote(urlsplit(origin["url"]).path)))
    for folder in folders:
        if (folder / "pyproject.toml").is_file():
            return folder
    raise BadInput("cannot find Shoalwatch's source. Run ./install.sh in a copy of it")


def install(machine: Machine, source: Path) -> bool:
    """Returns whether the Pi must restart before the strip works."""
    _install_program(machine, source)
    _add_user(machine)
    config = boot_config.with_block(machine.read(boot_config.PATH))
    restart = machine.write(boot_config.PATH, config, mode=None)
    machine.write(SPI_OPTIONS, f"options spidev bufsiz={SPI_BUFFER_BYTES}\n")
    machine.write(POLKIT_RULE, packaged("shoalwatch.rules"))
    machine.write(LAUNCHER, packaged("launcher.sh"), mode=0o755)
    machine.write(UNIT, packaged(SERVICE))
    machine.run("systemctl", "daemon-reload")
    machine.run("systemctl", "enable", "--now", "avahi-daemon.service")
    machine.run("systemctl", "enable", SERVICE)
    machine.run("systemctl", "restart", SERVICE, fix="`journalctl -u shoalwatch` says why")
    machine.run("runuser", "-u", USER, "--", f"{VENV}/bin/shoalwatch", "pair", "--data", DATA)
    return restart or not machine.path("/dev/spidev0.0").exists()


def uninstall(machine: Machine) -> None:
    """Keeps the owner's games and tables, and the system's packages, which others may use."""
    if machine.path(UNIT).exists():
        machine.run("systemctl", "disable", "--now", SERVICE)
        machine.remove(UNIT)
        machine.run("systemctl", "daemon-reload")
    config = boot_config.without_block(machine.read(boot_config.PATH))
    machine.write(boot_config.PATH, config, mode=None)
    if machine.lists("/etc/passwd", USER):
        if machine.path(DATA).exists():  # or the next new user would inherit them
            machine.run("chown", "-R", "root:root", DATA)
        machine.run("userdel", USER)
    for name in (POLKIT_RULE, SPI_OPTIONS, LAUNCHER, VENV):
        machine.remove(name)


def packaged(name: str) -> str:
    return resources.files("firmware.pi").joinpath(name).read_text(encoding="utf-8")


def _install_program(machine: Machine, source: Path) -> None:
    online = "Check that the Pi is online, and run this again"
    machine.run("apt-get", "update", fix=online)
    machine.run("apt-get", "install", "--yes", "--no-install-recommends", *APT_PACKAGES, fix=online)
    machine.run("/usr/bin/python3", "-m", "venv", "--system-site-packages", VENV)
    bookworm = "VERSION_CODENAME=bookworm" in machine.read("/etc/os-release")
    limits = BOOKWORM_LIMITS if bookworm else ()
    machine.run(f"{VENV}/bin/pip", "install", "--prefer-binary", f"{source}[pi]", *limits)


def _add_user(machine: Machine) -> None:
    for group in GROUPS:
        if not machine.lists("/etc/group", group):
            machine.run("groupadd", "--system", group)
    if not machine.lists("/etc/passwd", USER):
        options = "--system", "--user-group", "--home-dir", DATA, "--shell", "/usr/sbin/nologin"
        machine.run("useradd", *options, USER)
    machine.run("usermod", "--append", "--groups", ",".join(GROUPS), USER)
    machine.run("mkdir", "-p", DATA)
    machine.run("chown", "-R", f"{USER}:{USER}", DATA)

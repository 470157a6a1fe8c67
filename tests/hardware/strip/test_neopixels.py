"""Adafruit's real libraries, over a fake pin and a fake SPI bus."""

import os
import subprocess
import sys
from importlib.machinery import ModuleSpec
from types import SimpleNamespace
from unittest.mock import MagicMock, patch

import pytest

from hardware.errors import DeviceError
from hardware.strip import Driver, MockStrip, NeoPixels
from hardware.strip.neopixels import choose_driver, spi_bytes
from tests.hardware.fake_gpio import PI_4, pi_4

WS281X = SimpleNamespace(__spec__=ModuleSpec("_rpi_ws281x", None))
COLOURS = [(255, 0, 0), (1, 2, 3), (9, 9, 9)]
ON_THE_WIRE = {
    "GRB": [0, 255, 0, 2, 1, 3, 9, 9, 9],
    "RGB": [255, 0, 0, 1, 2, 3, 9, 9, 9],
    "GRBW": [0, 255, 0, 0, 2, 1, 3, 0, 0, 0, 0, 9],
}


def from_spi(data):
    assert data[:64] == data[-64:] == bytes(64)
    bits = "".join({0xF0: "1", 0xC0: "0"}[byte] for byte in data[64:-64])
    return [int(bits[n : n + 8], 2) for n in range(0, len(bits), 8)]


@pytest.fixture
def wire():
    """Blinka's modules, faked. `frames` gets the bytes of each frame, by either route."""
    frames = []
    bus = MagicMock(spec=["try_lock", "configure", "write", "unlock"])
    bus.write.side_effect = lambda data: frames.append(from_spi(bytes(data)))
    write = MagicMock(side_effect=lambda pin, data: frames.append(list(data)))
    board = MagicMock(spec=["SPI", "D10", "D18"], SPI=MagicMock(return_value=bus))
    blinka = {name: MagicMock() for name in ("busio", "digitalio", "microcontroller")}
    blinka |= {"board": board, "neopixel_write": SimpleNamespace(neopixel_write=write)}
    with patch.dict(sys.modules, blinka), patch.dict(os.environ):
        yield SimpleNamespace(frames=frames, bus=bus, write=write, **blinka)


@pytest.mark.parametrize("order", ON_THE_WIRE)
@pytest.mark.parametrize("driver", [Driver.NEOPIXEL, Driver.NEOPIXEL_SPI])
def test_the_wire_gets_a_blank_then_the_colours_in_its_order_then_a_blank(wire, driver, order):
    strip = NeoPixels(driver, 10, 3, order, pi_4)
    strip.show(COLOURS)
    strip.close()
    blank = [0] * 3 * len(order)
    assert wire.frames == [blank, ON_THE_WIRE[order], blank]
    assert wire.bus.write.called == (driver is Driver.NEOPIXEL_SPI)


def test_the_pin_is_a_setting(wire):
    NeoPixels(Driver.AUTO, 18, 3, "GRB", pi_4)
    wire.digitalio.DigitalInOut.assert_called_once_with(wire.board.D18)


@pytest.mark.parametrize(
    ("error", "fix"),
    [
        (OSError("/dev/spidev0.0 does not exist"), "raspi-config nonint do_spi 0"),
        (PermissionError(13, "Permission denied"), "usermod -aG spi"),
        (NotImplementedError("\n  unable to identify the board\n  and more"), "shoalwatch install"),
    ],
)
def test_a_bus_that_will_not_open_is_explained_in_one_line(wire, error, fix):
    wire.board.SPI.side_effect = error
    with pytest.raises(DeviceError, match=fix) as raised:
        NeoPixels(Driver.NEOPIXEL_SPI, 10, 3, "GRB", pi_4)
    assert "\n" not in str(raised.value)


def test_a_pin_that_needs_root_fails_on_opening_and_not_in_mid_game(wire):
    wire.write.side_effect = RuntimeError("NeoPixel support requires running with sudo")
    with pytest.raises(DeviceError, match="GPIO18 needs root"):
        NeoPixels(Driver.NEOPIXEL, 18, 3, "GRB", pi_4)


def test_a_back_end_that_is_not_installed_points_to_the_setting(wire):
    wire.write.side_effect = error = RuntimeError("The platform library was not found")
    error.__cause__ = ModuleNotFoundError(name="_rpi_ws281x")
    with pytest.raises(DeviceError, match=r"see strip\.driver"):
        NeoPixels(Driver.NEOPIXEL, 10, 3, "GRB", pi_4)


def test_retries_share_one_bus(wire):
    for _ in range(3):
        NeoPixels(Driver.NEOPIXEL_SPI, 10, 3, "GRB", pi_4).close()
    wire.board.SPI.assert_called_once()


@pytest.mark.parametrize(
    ("model", "ws281x", "driver"),
    [
        (PI_4, WS281X, Driver.NEOPIXEL),
        (PI_4, None, Driver.NEOPIXEL_SPI),
        ("Raspberry Pi 5 Model B Rev 1.0", WS281X, Driver.NEOPIXEL_SPI),
    ],
)
def test_auto_picks_a_driver_that_the_board_can_run(model, ws281x, driver):
    with patch.dict(sys.modules, {"_rpi_ws281x": ws281x}):
        assert choose_driver(Driver.AUTO, 10, model) is driver


WHOLE_STACK = """
import ctypes, os, struct
from types import SimpleNamespace
from adafruit_platformdetect.board import Board
from Adafruit_PureIO import spi
from hardware.strip import neopixels

def ioctl(handle, request, argument, *_):
    if request == spi.SPI._IOC_MESSAGE:
        address, _, length, *_ = struct.unpack(spi.SPI._IOC_TRANSFER_FORMAT, argument)
        print(ctypes.string_at(address, length).hex())
    return argument

Board.any_raspberry_pi = True  # which forcing a board leaves false
spi.ioctl, spi.SPI._ioctl = ioctl, lambda *_: (0,)
there = SimpleNamespace(exists=lambda name: name == "/dev/spidev0.0")
spi.os = SimpleNamespace(path=there, open=lambda *_: -1, O_RDWR=0, environ=os.environ)
strip = neopixels.NeoPixels(neopixels.Driver.NEOPIXEL_SPI, 10, 600, "GRB", lambda: "Raspberry Pi")
strip.show([(1, 2, 3)] * 600)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Blinka's Pi support needs Linux")
@pytest.mark.parametrize("board", ["3B", "4B", "5", "ZERO_2_W"])
def test_real_blinka_hands_the_kernel_the_longest_strip_in_one_piece(board):
    forced = {"BLINKA_FORCEBOARD": f"RASPBERRY_PI_{board}", "BLINKA_FORCECHIP": "BCM2XXX"}
    done = subprocess.run(
        [sys.executable, "-c", WHOLE_STACK], env=os.environ | forced, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    _, frame = map(bytes.fromhex, done.stdout.split())
    assert len(frame) == spi_bytes(600, "GRB")
    assert from_spi(frame) == [2, 1, 3] * 600


@pytest.mark.parametrize("bad", [(256, 0, 0), (-1, 0, 0), (None, 0, 0), (1, 2)])
def test_the_mock_refuses_what_the_real_strip_refuses(wire, bad):
    for strip in (MockStrip(3), NeoPixels(Driver.NEOPIXEL_SPI, 10, 3, "GRB", pi_4)):
        for pixels in ([*COLOURS[:2], bad], COLOURS[:2]):
            with pytest.raises(DeviceError):
                strip.show(pixels)

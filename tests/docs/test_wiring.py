from docs.draw_wiring import PICTURE, draw
from firmware.data.settings import Settings


def test_the_wiring_picture_shows_todays_default_pins():
    picture = PICTURE.read_text(encoding="utf-8")
    assert picture == draw(Settings()), "run: python -m docs.draw_wiring"
    assert all(f", GPIO{pin}<" in picture for pin in Settings().plain_pins.values())

"""Draws wiring.svg from the default settings: python -m docs.draw_wiring"""

from collections.abc import Iterator
from pathlib import Path

from gpiozero import pi_info

from firmware.data.settings import Settings

PICTURE = Path(__file__).with_name("wiring.svg")

PI_4 = "c03114"
"""A revision code, to ask gpiozero for the header. Every Pi that we support has the same."""

INK, FAINT, BUTTON, DATA, SOUND, POWER = (
    "#1c2530",
    "#8a949e",
    "#1560bd",
    "#0b7a4b",
    "#8a3fb5",
    "#c4301c",
)


def text(x: int, y: int, words: str, colour: str = INK, anchor: str = "middle") -> str:
    return f'<text x="{x}" y="{y + 5}" fill="{colour}" text-anchor="{anchor}">{words}</text>'


def wire(path: str, colour: str = INK) -> str:
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="2"/>'


def part(x: int, y: int, width: int, height: int, name: str) -> str:
    box = f'x="{x}" y="{y}" width="{width}" height="{height}" rx="4"'
    label = text(x + width // 2, y + height // 2, name)
    return f'<rect {box} fill="#f3f5f7" stroke="{INK}"/>{label}'


def joint(x: int, y: int, colour: str = INK, radius: int = 4) -> str:
    return f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{colour}"/>'


def heading(x: int, y: int, words: str) -> str:
    return f'<g font-weight="bold">{text(x, y, words, anchor="start")}</g>'


def header(settings: Settings) -> Iterator[str]:
    uses = {f"GPIO{pin}": (b.label, BUTTON) for b, pin in settings.buttons.pins.items()}
    uses[f"GPIO{settings.strip.pin}"] = "Strip", DATA
    uses[f"GPIO{settings.buzzer.pin}"] = "Buzzer", SOUND
    uses["3V3"] = "", POWER
    yield heading(20, 24, "The Pi's header. Pin 1 is at the SD card's end.")
    yield part(178, 46, 64, 568, "")
    for number, pin in pi_info(PI_4).headers["J8"].pins.items():
        odd, y = number % 2, 64 + 28 * ((number - 1) // 2)
        use, colour = uses.get(pin.name, ("", INK if pin.name == "GND" else FAINT))
        x, label = 195 if odd else 225, f"{use}, {pin.name}" if use else pin.name
        yield joint(x, y, colour, radius=12) + text(x, y, str(number), "#fff")
        yield text(168 if odd else 252, y, label, colour, "end" if odd else "start")


def strip(pin: int) -> Iterator[str]:
    yield heading(440, 24, "The strip, on a supply of its own")
    yield wire("M520 70H930M666 70V125M880 70V150", POWER) + text(
        512, 70, "Supply 5 V", POWER, "end"
    )
    yield wire("M520 230H930M666 175V230M880 150V230") + text(512, 230, "Supply GND", INK, "end")
    yield wire("M520 260H560V230") + text(512, 260, "Pi GND", INK, "end")
    yield wire("M520 150H830V100H930", DATA) + text(512, 150, f"GPIO{pin}", DATA, "end")
    yield from (joint(666, 70, POWER), joint(880, 70, POWER))
    yield from (joint(560, 230), joint(666, 230), joint(880, 230))
    yield part(616, 125, 100, 50, "74AHCT125") + part(752, 137, 60, 26, "330 Ω")
    yield text(598, 138, "2") + text(728, 138, "3") + text(682, 112, "14") + text(686, 190, "1, 7")
    yield part(844, 150, 72, 30, "1000 µF") + text(892, 138, "+", POWER)
    yield part(930, 50, 70, 200, "Strip")
    yield text(950, 70, "5V") + text(950, 100, "DIN") + text(952, 230, "GND")


def button() -> Iterator[str]:
    yield heading(440, 320, "Each button")
    yield wire("M520 365H620L664 345", BUTTON) + text(512, 365, "Its GPIO", BUTTON, "end")
    yield wire("M670 365H770") + text(778, 365, "Pi GND", INK, "start")
    yield joint(620, 365, BUTTON) + joint(670, 365)


def buzzer(pin: int) -> Iterator[str]:
    yield heading(440, 425, "The buzzer")
    yield wire("M520 465H640", POWER) + text(512, 465, "Pi 3V3", POWER, "end")
    yield wire("M640 465H760V530M760 560V600H520") + text(512, 600, "Pi GND", INK, "end")
    yield wire("M520 545H720", SOUND) + text(512, 545, f"GPIO{pin}", SOUND, "end")
    yield part(580, 450, 130, 30, "Passive piezo") + part(580, 532, 60, 26, "1 kΩ")
    yield wire("M550 465V500H580", POWER) + wire("M640 500H760") + part(580, 487, 60, 26, "1 kΩ")
    yield joint(550, 465, POWER) + joint(760, 500)
    yield part(710, 528, 100, 34, "NPN")
    yield text(686, 533, "base") + text(768, 515, "collector", INK, "start")
    yield text(768, 577, "emitter", INK, "start")


def draw(settings: Settings) -> str:
    lines = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1020 630" '
        'font-family="sans-serif" font-size="13">',
        '<rect width="1020" height="630" fill="#fff"/>',
        *header(settings),
        *strip(settings.strip.pin),
        *button(),
        *buzzer(settings.buzzer.pin),
        "</svg>\n",
    ]
    return "\n".join(lines)


if __name__ == "__main__":
    PICTURE.write_text(draw(Settings()), encoding="utf-8")

import cv2
import pytest

from companion.games import registry
from hardware.simulated import Light, SimulatedTable, write_lesson
from hardware.simulated.lessons import save_photo
from vision.learning.quality import lesson_warnings, picture_warnings
from vision.lesson import Lesson

GAME = registry.create("fysh")
ZONES = [part.zone for part in GAME.equipment.scene.parts]
DARK = Light(gain=(0.2, 0.2, 0.2))


@pytest.mark.parametrize(
    ("size", "light", "blur", "expected"),
    [
        ((800, 600), Light(), 0.1, []),
        ((800, 600), DARK, 0.1, ["dark"]),
        ((800, 600), Light(), 3.5, ["blurred"]),
        ((800, 600), Light(glare=160, spot=(0.4, 0.5)), 0.1, ["glare on pool"]),
        ((320, 240), Light(), 0.1, ["under 20 pixels"]),
    ],
)
def test_each_fault_gets_its_own_warning_and_no_other(size, light, blur, expected):
    table = SimulatedTable(GAME.equipment.scene, size=size)
    table.lay(GAME.equipment.lesson()[-1])
    table.light(light)
    frame = cv2.GaussianBlur(table.frame(), (0, 0), blur)
    warnings = picture_warnings(frame, ZONES, table.corners())
    assert all(words in warning for words, warning in zip(expected, warnings, strict=True))


def test_a_lessons_warning_names_the_photo(tmp_path):
    table = SimulatedTable(GAME.equipment.scene, size=(800, 600))
    lesson = Lesson.load(write_lesson(table, GAME.equipment.lesson(), tmp_path))
    table.light(DARK)
    save_photo(table, lesson.photos[2].path)
    assert lesson_warnings(lesson) == ["The picture is dark. Turn on another light. (lesson-3.jpg)"]

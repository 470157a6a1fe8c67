import numpy as np
import pytest

from companion.table import BadInput
from firmware.setup import cameras
from hardware.camera import MockCamera
from hardware.camera.sources import CameraInfo


@pytest.fixture
def attached(monkeypatch):
    found = [CameraInfo("0", "Built in"), CameraInfo("1", "Overhead")]
    monkeypatch.setattr(cameras, "list_cameras", lambda: list(found))
    picture = np.full((48, 64, 3), 200, np.uint8)
    monkeypatch.setattr(cameras, "open_camera", lambda source, size: MockCamera(lambda: picture))


@pytest.mark.usefixtures("attached")
def test_another_camera_is_previewed_and_chosen_and_then_comes_first(shoalwatch_table):
    box = shoalwatch_table().box
    choice = cameras.Cameras(box)
    assert choice.find() == ["Built in", "Overhead"]
    assert choice.preview(1).shape == (48, 64, 3)
    assert choice.preview(2) is None
    with pytest.raises(BadInput, match="no such camera"):
        choice.choose(2, box.view.game)

    choice.choose(1, box.view.game)
    assert box.settings.camera.source == "1"
    assert choice.find() == ["Overhead", "Built in"]


@pytest.mark.usefixtures("attached")
def test_a_source_from_the_settings_is_offered_without_showing_it(shoalwatch_table):
    box = shoalwatch_table(settings='[camera]\nsource = "private.mp4"').box
    assert cameras.Cameras(box).find()[0] == "The camera in the settings"

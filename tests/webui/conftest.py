from contextlib import ExitStack

import pytest

from tests.webui.rig import Rig
from tests.webui.sites import site

__all__ = ["rig", "site"]


@pytest.fixture
def rig(tmp_path):
    """Makes boxes that run in real time, and stops them after the test."""
    with ExitStack() as stack:

        def make(**how):
            stack.callback((made := Rig(tmp_path / "data", **how)).stop)
            return made

        yield make

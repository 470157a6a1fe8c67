import pytest
from playwright.sync_api import sync_playwright

from tests.webui.browser.visitor import Visitor
from tests.webui.chromium import launch

SCREENS = {
    "phone": {"viewport": {"width": 390, "height": 844}, "has_touch": True, "color_scheme": "dark"},
    "laptop": {"viewport": {"width": 1280, "height": 800}, "color_scheme": "light"},
}
"""Each size has one of the themes, so that both are audited."""


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright, launch(playwright) as browser:
        yield browser


@pytest.fixture(params=SCREENS)
def screen(request):
    return request.param


@pytest.fixture
def visit(chromium, screen, rig):
    """Opens a page. The test fails on a console error, or on a request that leaves the host."""
    visitors = []
    # With no animation there is far less to draw. One test turns it back on.
    with chromium.new_context(**SCREENS[screen], reduced_motion="reduce") as context:

        def open_page(box, path="/"):
            visitors.append(Visitor(context, box, path))
            return visitors[-1]

        yield open_page
    assert [fault for visitor in visitors for fault in visitor.faults] == []

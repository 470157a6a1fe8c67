"""How soon an action reaches every open page, and whether dropped pages wear the server out.

The box is the demo's, with its simulated camera running. Each page holds a stream and fetches the
camera's picture as often as the real page does. Drawing in a browser is not counted.
"""

import json
import statistics
import sys
import threading
import time
from contextlib import closing
from queue import Queue

from benchmarks.demo_box import WAIT_SECONDS, DemoBox, demo_box

PAGES, DROPPED, ACTIONS = 20, 200, 120
TARGET_SECONDS = 0.1

PICTURE_SECONDS = 0.35
GAP_SECONDS = 0.03

START = (
    "ssssss/ssssss/....../....../....../....../....../....../NNNNNN/NNNNNN "
    "oooo/..../..../.... w 2 -"
)


class Page:
    def __init__(self, box: DemoBox) -> None:
        self._box, self._closed = box, threading.Event()
        self._heard: Queue[tuple[float, bytes]] = Queue()
        for work in (self._listen, self._fetch_pictures):
            threading.Thread(target=work, daemon=True).start()
        self.time_of(0)

    def time_of(self, revision: int) -> float:
        """When that revision arrived."""
        while True:
            at, text = self._heard.get(timeout=WAIT_SECONDS)
            if json.loads(text)["revision"] >= revision:
                return at

    def close(self) -> None:
        self._closed.set()

    def _listen(self) -> None:
        with closing(self._box.connect()) as connection:
            connection.request("GET", "/api/events")
            for line in connection.getresponse():
                if self._closed.is_set():
                    return
                if line.startswith(b"data: {"):
                    self._heard.put((time.perf_counter(), line.removeprefix(b"data: ")))

    def _fetch_pictures(self) -> None:
        with closing(self._box.connect()) as connection:
            while not self._closed.wait(PICTURE_SECONDS):
                connection.request("GET", "/api/camera.jpg")
                connection.getresponse().read()


def delays(box: DemoBox, count: int, actions: int) -> tuple[float, float]:
    """The median and the 95th percentile, from sending an action to its reaching the last page."""
    pages, taken = [Page(box) for _ in range(count)], []
    for number in range(actions):
        command = {"command": "undo"} if number % 2 else {"command": "play", "action": "c2F"}
        command_at = {**command, "revision": box.ask("state")["revision"]}
        sent = time.perf_counter()
        revision = box.ask("command", command_at)["revision"]
        taken.append(max(page.time_of(revision) for page in pages) - sent)
        time.sleep(GAP_SECONDS)
    for page in pages:
        page.close()
    return statistics.median(taken), statistics.quantiles(taken, n=20)[-1]


def drop_pages(box: DemoBox) -> None:
    for _ in range(DROPPED):
        with closing(box.connect()) as connection:
            connection.request("GET", "/api/events")
            with connection.getresponse() as stream:
                stream.readline()


def main() -> int:
    with demo_box() as box:
        box.ask("simulator/lay", {"layout": box.command("new_game", position=START)["layout"]})
        time.sleep(1)  # for the camera to see it
        one, many = delays(box, 1, ACTIONS // 3), delays(box, PAGES, ACTIONS)
        for name, (median, slow) in (("1 page", one), (f"{PAGES} pages", many)):
            print(f"{name:>8}: median {median * 1000:.0f} ms, 95th percentile {slow * 1000:.0f} ms")
        print(f"{PAGES} pages take {many[0] / one[0]:.1f} times as long as one (target: 100 ms)")
        drop_pages(box)
        sent = time.perf_counter()
        box.ask("state")
        answer = (time.perf_counter() - sent) * 1000
        time.sleep(1)  # a dropped stream is noticed within half a second
        pushed = delays(box, 1, 4)[0] * 1000
        print(f"after {DROPPED} dropped pages: answer in {answer:.0f} ms, push in {pushed:.0f} ms")
    return many[1] > TARGET_SECONDS


if __name__ == "__main__":
    sys.exit(main())

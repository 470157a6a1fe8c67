import re
from pathlib import Path
from typing import get_args

from companion.referee import events, saving

DOC = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")


def test_the_doc_has_every_route_and_no_other(site):
    def plain(rule):
        return re.sub(r"<(?:.*?:)?(\w+)>", lambda found: found[1].upper(), rule)

    routes = {f"{method} {plain(rule)}" for method, rule, _ in site().routes()}
    assert set(re.findall(r"`((?:GET|POST|DELETE) \S+)`", DOC)) == routes


def test_the_doc_has_every_command_and_every_key_of_the_state(site):
    names = [*map(saving.name_of, get_args(events.Command)), *site().get("state")]
    assert [name for name in names if f"`{name}`" not in DOC] == []

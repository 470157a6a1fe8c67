import importlib
import re
from pathlib import Path

import pytest

MANUAL = (Path(__file__).parents[2] / "docs" / "developing.md").read_text(encoding="utf-8")
SECTION = MANUAL.split("## The Python API")[1].split("\n## ")[0]
ROWS = re.findall(r"^\| `([\w.]+)` \| (.+?) \|", SECTION, re.MULTILINE)


@pytest.mark.parametrize(("module", "names"), ROWS, ids=[module for module, _ in ROWS])
def test_each_public_name_can_be_imported(module, names):
    assert set(re.findall(r"\w+", names)) <= vars(importlib.import_module(module)).keys()


def test_the_example_runs_on_public_modules_alone():
    example = SECTION.split("```python")[1].split("```")[0]
    assert set(re.findall(r"^from (\S+)", example, re.MULTILINE)) <= dict(ROWS).keys()
    exec(example, {})

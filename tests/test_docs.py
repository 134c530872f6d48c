"""Every Python example in the manual runs: a page's blocks in order, beside a copy of examples/."""

import re
import shutil
import sys
import types
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("**/*.md"))]
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!\w+:)([^)#\s]+)[^)]*\)")


def prose(page):
    return page.read_text("utf-8")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(prose(page))], ids=lambda page: page.name
)
def test_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    # A real module, so that the classes an example defines can be pickled.
    module = types.ModuleType("example")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    text = prose(page)
    for block in BLOCK.finditer(text):
        # The padding makes a traceback name the page's own line.
        padding = "\n" * text.count("\n", 0, block.start(1))
        exec(compile(padding + block[1], str(page), "exec"), vars(module))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"```.*?```|`[^`]*`", "", prose(page), flags=re.DOTALL)
    assert [link for link in LINK.findall(text) if not (page.parent / link).exists()] == []

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "corefx"


def layer(module):
    return module.split(".")[1]


def loaded_with(path):
    """What a file imports as it loads, which leaves out imports in functions and for types."""
    for node in ast.parse(path.read_text("utf-8")).body:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module == "corefx":
            yield from (f"corefx.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


def test_packages_import_one_way():
    needs = defaultdict(set)
    for path in PACKAGE.rglob("*.py"):
        own = layer(".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts))
        needs[own] |= {layer(m) for m in loaded_with(path) if m.startswith("corefx.")} - {own}
    order = list(TopologicalSorter(needs).static_order())  # A cycle raises, and is named.
    assert order.index("features") < order.index("association") < order.index("cli")

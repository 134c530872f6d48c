"""Imports and cimports go one way, between folders and between modules."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[1]

# A folder may use those before it. csrc/x is part of corefx/x.
LAYERS = [
    "base",
    "document",
    "formats",
    "metrics",
    "learning",
    "engine",
    "knowledge",
    "text",
    "discourse",
    "features",
    "ranking",
    "entities",
    "resolvers",
    "encoder",
    "results",
    "pipeline",
    "training",
    "mining",
    "clustering",
    "linking",
    "plugins",
    "lab",
    "integrations",
    "cli",
    "__main__",
]


def module_of(path):
    parts = path.relative_to(ROOT).with_suffix("").parts
    parts = ("corefx", "_core", *parts[1:]) if parts[0] == "csrc" else parts
    return ".".join(parts).removesuffix(".__init__")


FILES = [*ROOT.glob("corefx/**/*.py"), *ROOT.glob("csrc/**/*.pyx"), *ROOT.glob("csrc/**/*.pxd")]
# These two only list names.
MODULES = set(map(module_of, FILES)) - {"corefx", "corefx._core"}


def statements(path):
    """(module, names) for every import, wherever it stands."""
    source = path.read_text("utf-8")
    if path.suffix != ".py":
        for module, names in re.findall(r"^\s*from (\S+) c?import (\([^)]*|.*)", source, re.M):
            yield module, re.findall(r"\w+", names)
        yield from ((module, []) for module in re.findall(r"^\s*c?import (\S+)", source, re.M))
        return
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from ((alias.name, []) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield node.module, [alias.name for alias in node.names]


def imported(path):
    for module, names in statements(path):
        inner = {f"{module}.{name}" for name in names} & MODULES
        yield from inner or {module} & MODULES


def graph():
    needs = {module: set() for module in MODULES}
    for path in FILES:
        if (module := module_of(path)) in MODULES:
            needs[module] |= set(imported(path)) - {module}
    return needs


def layer(module):
    return LAYERS.index(module.replace("._core", "").split(".")[1])


def test_a_folder_imports_only_from_earlier_layers():
    edges = [(user, used) for user, needs in graph().items() for used in needs]
    assert ("corefx._core.text.parser", "corefx._core.text.classifier") in edges
    assert ("corefx.base.parallel", "corefx.base.dask_pool") in edges  # Inside a function.
    assert [(user, used) for user, used in edges if layer(used) > layer(user)] == []


def test_no_modules_import_each_other_in_a_circle():
    assert set(TopologicalSorter(graph()).static_order()) == MODULES  # A circle raises.

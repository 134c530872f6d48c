"""The manual's examples run, and print what it says. A page's run in order, beside examples/.

In a `python` block, a comment after a call of `print` is what it prints, and one after any other
expression is its value, unless the comment starts in lower case. In a `console` block, the lines
after a `$ ` command are its output. In both, `...` stands for anything.
"""

import ast
import contextlib
import doctest
import io
import re
import shlex
import shutil
import subprocess
import sys
import tokenize
import types
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("**/*.md"))]
PYTHON, CONSOLE = (
    re.compile(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    for language in ("python", "console")
)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!\w+:)([^)\s]+)[^)]*\)")


def prose(page):
    return page.read_text("utf-8")


def pages_with(block):
    pages = [page for page in PAGES if block.search(prose(page))]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def check_output(claimed, real, where):
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    is_right = doctest.OutputChecker().check_output(claimed.strip(), real.strip(), flags)
    assert is_right, f"{where} says\n{claimed}\nbut the output is\n{real}"


def run_python(code, name, names):
    claims = {
        token.start[0]: token.string[2:]
        for token in tokenize.generate_tokens(io.StringIO(code).readline)
        if token.type == tokenize.COMMENT and not token.string[2:3].islower()
    }
    for statement in ast.parse(code, name).body:
        claim = claims.get(statement.end_lineno) if isinstance(statement, ast.Expr) else None
        if claim is None:
            exec(compile(ast.Module([statement], []), name, "exec"), names)
            continue
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            value = eval(compile(ast.Expression(statement.value), name, "eval"), names)
        check_output(claim, printed.getvalue() or repr(value), f"{name}:{statement.end_lineno}")


def run_console(block, name):
    define = f'corefx() {{ {shlex.quote(sys.executable)} -m corefx "$@"; }}; exec 2>&1; '
    for command, claimed in COMMAND.findall(block):
        run = subprocess.run(["bash", "-c", define + command], capture_output=True, check=False)
        check_output(claimed, run.stdout.decode(), f"{name}, for `{command}`,")


@pytest.fixture
def beside_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pages_with(PYTHON)
def test_python_examples_run_and_print_what_is_said(page, beside_examples, monkeypatch):
    # A real module, so that the classes an example defines can be pickled.
    module = types.ModuleType("example")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    text = prose(page)
    if "add_pipe" in text:
        # A bare checkout has no entry point by which spaCy could find the component.
        pytest.importorskip("corefx.integrations.spacy")
    for block in PYTHON.finditer(text):
        # The padding makes a traceback name the page's own line.
        padding = "\n" * text.count("\n", 0, block.start(1))
        run_python(padding + block[1], str(page), vars(module))


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pages_with(CONSOLE)
def test_commands_print_what_is_said(page, beside_examples):
    for block in CONSOLE.findall(prose(page)):
        run_console(block, page.name)


def test_python_examples_pass_mypy_strict(tmp_path):
    """Each page is one module, with its lines where they are."""
    pytest.importorskip("mypy")
    for page in PAGES:
        text, lines = prose(page), []
        for block in PYTHON.finditer(text):
            lines += [""] * (text.count("\n", 0, block.start(1)) - len(lines))
            lines += block[1].splitlines()
        name = f"page_{page.stem.replace('-', '_')}.py"
        (tmp_path / name).write_text("\n".join(lines), "utf-8")
    (tmp_path / "wrong.py").write_text("import corefx\ncorefx.SampleRankResolver(update='sgd')")
    command = [sys.executable, "-m", "mypy", "--strict", *sorted(tmp_path.glob("*.py"))]
    report = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False).stdout
    errors = [line for line in report.splitlines() if ": error:" in line]
    assert [line for line in errors if "wrong.py" not in line] == []
    assert len(errors) == 1


def test_a_wrong_claim_is_noticed():
    run_python("print(1 + 1)  # 2\n'ab' * 2  # 'ab...'\nprint(3)  # a remark\n", "page", {})
    for code in "print(1 + 1)  # 3\n", "[1] * 2  # [1]\n":
        with pytest.raises(AssertionError, match="page:1 says"):
            run_python(code, "page", {})


def links(page):
    return LINK.findall(re.sub(r"`[^`]*`", "", FENCED.sub("", prose(page))))


def anchors(page):
    """As GitHub makes them of the headings."""
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", prose(page)), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def dead_links(page):
    for link in links(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_their_anchors_lead_somewhere(page):
    assert list(dead_links(page)) == []


def test_a_dead_link_is_noticed(tmp_path):
    page = tmp_path / "a.md"
    page.write_text(
        "# `corefx link`, again\n```\n# Code\n```\n"
        "[a](#corefx-link-again) [b](a.md#corefx-link-again) [c](a.md#code) [d](#gone) [e](b.md)"
    )
    assert list(dead_links(page)) == ["a.md#code", "#gone", "b.md"]


def test_the_readme_links_to_every_page():
    linked = {ROOT / link.partition("#")[0] for link in links(PAGES[0])}
    assert [page.name for page in PAGES[1:] if page not in linked] == []


def test_the_listed_attributes_exist_and_have_the_stated_shapes():
    from corefx.features.attributes import BUILT_IN

    rows = re.findall(r"^\| (`.*?) \| (\w+) \|", prose(ROOT / "docs/attributes.md"), re.MULTILINE)
    shapes = {name: shape for names, shape in rows for name in re.findall(r"`(\w+)`", names)}
    assert len(shapes) >= 24 and shapes == {name: BUILT_IN[name].shape for name in shapes}

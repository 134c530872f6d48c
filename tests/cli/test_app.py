"""What all commands share: help, usage errors, exit statuses and a quick start."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import corefx
from corefx.cli.app import COMMANDS

STORY = Path(__file__).parents[2] / "examples" / "story.txt"


def modules_after(*arguments):
    program = (
        "import atexit, sys; from corefx.cli.app import main;"
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main()"
    )
    command = [sys.executable, "-c", program, *arguments]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stderr.split())


def test_resolving_a_text_imports_no_heavy_library_and_no_other_command():
    modules = modules_after("resolve", STORY)
    assert not modules & {"pydantic", "scipy", "sklearn", "corefx.results.views.html"}
    assert [name for name in COMMANDS if f"corefx.cli.{name}" in modules] == ["resolve"]


def test_the_overview_imports_no_command():
    modules = modules_after("--help")
    assert "click" in modules and not modules & {f"corefx.cli.{name}" for name in COMMANDS}


def test_version(cli):
    assert cli("--version") == (0, f"corefx {corefx.__version__}\n", "")


def test_no_arguments_give_the_overview_as_an_error(cli):
    overview = cli("--help").out
    assert cli() == (2, "", overview)
    assert overview.index("  resolve ") < overview.index("  bench ")


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(cli, name):
    status, out, _ = cli(name, "-h")
    assert status == 0 and out.startswith(f"Usage: corefx {name} [OPTIONS]")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("resolv", "Did you mean 'resolve'?"),
        ("options", "No such command 'options'"),
        ("info --jsn", "Did you mean '--json'?"),
        ("resolve -j 0", "0 is not in the range x>=1"),
        ("resolve -j 1.5", "'1.5' is not a valid integer."),
        ("resolve --effort most", "'most' is not one of 'low'"),
        ("score a b --by year", "'year' is not one of 'document', 'genre'"),
        ("score a", "Missing argument 'RESPONSE'"),
        ("sweep -o runs --dev a", "Missing option '--set'"),
        ("mine a -o b --max-damaged nan", "not nan"),
    ],
)
def test_usage_errors(cli, arguments, message):
    status, out, err = cli(*arguments.split())
    assert (status, out) == (2, "") and message in err


@pytest.mark.parametrize("start", ["", "--", "info a ", "resolve -j ", "resolve --effort "])
def test_usage_errors_repeat_no_control_codes(cli, start):
    status, _, err = cli(*f"{start}x\x1b]0;title\x07\nnext".split(" "))
    last = err.splitlines()[-1]
    assert status == 2 and last.startswith("Error: ") and last.isprintable()


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [(KeyboardInterrupt, 130, ""), (EOFError, 1, "corefx: error: an input ends too soon\n")],
)
def test_interruptions(cli, monkeypatch, error, status, message):
    def load():
        raise error

    monkeypatch.setattr("corefx.cli.info.load", load)
    assert cli("info") == (status, "", message)


@pytest.mark.skipif(sys.platform == "win32", reason="needs EPIPE")
def test_a_closed_pipe_for_messages_ends_the_run(tmp_path):
    (tmp_path / "a.txt").write_text("Ada left.")
    (tmp_path / "photo.png").touch()  # so that there is a warning to print
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe:
        command = [sys.executable, "-m", "corefx", "resolve", tmp_path]
        assert subprocess.run(command, stdout=pipe, stderr=pipe, check=False).returncode == 1

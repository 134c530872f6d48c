import io
import sys
from typing import NamedTuple

import pytest

from corefx.cli.app import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run `corefx ARGUMENTS` in this process."""

    def run(*arguments, stdin=b""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
        with pytest.raises(SystemExit) as ending:
            main([str(argument) for argument in arguments])
        return Outcome(ending.value.code or 0, *capsys.readouterr())

    return run

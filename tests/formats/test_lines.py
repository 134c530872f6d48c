import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefx._core.formats.lines import comment_lines, count_byte, non_ascii_runs

pytestmark = pytest.mark.kernel
PIECES = [
    b"#",
    b" ",
    b"\t",
    b"\n",
    b"N",
    b"e",
    b"x" * 31,
    b"\n" * 130,
    b"\xcc\x81",
    b"\xc3",
    b"\xa9",
]
DATA = st.lists(st.sampled_from(PIECES), max_size=30).map(b"".join)


@given(DATA)
def test_count_byte(data):
    assert count_byte(data, b"\n") == data.count(b"\n")


@given(DATA)
def test_the_runs_are_valid_and_composed_when_the_whole_is(data):
    def verdict(encoded):
        text = encoded.decode(errors="replace")
        return "\ufffd" in text, unicodedata.is_normalized("NFC", text)

    assert verdict(non_ascii_runs(data)) == verdict(data)


@given(DATA)
def test_comment_lines(data):
    expected = [
        line.start() for line in re.finditer(rb"(?m)^[^#\n]*#[# \t]*(?:[nN]|[eE][xX])", data)
    ]
    assert comment_lines(data, (b"n", b"ex")) == expected

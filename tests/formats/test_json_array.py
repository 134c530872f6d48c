"""A JSON array gives the records that its JSON lines would."""

import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefx import InputError
from corefx.formats.records import read_records
from corefx.formats.streams import Input

TEXTS = st.text('a"\\{}[],\né ', max_size=6)
VALUES = st.recursive(
    TEXTS | st.integers(),
    lambda inner: st.lists(inner) | st.dictionaries(TEXTS, inner),
    max_leaves=5,
)


def records(text, size=1 << 18, encoding="utf-8"):
    stream = io.BytesIO(text.encode(encoding))
    return list(read_records(Input("a.json", iter(lambda: stream.read(size), b""), encoding)))


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.dictionaries(TEXTS, VALUES, max_size=3), max_size=4), st.integers(1, 9))
def test_any_array_in_blocks_of_any_size(objects, size):
    for indent, encoding in ((None, "utf-8"), (2, "utf-16-le")):
        text = "\ufeff" + json.dumps(objects, indent=indent, ensure_ascii=False)
        found = records(text, size, encoding)
        assert [each.fields for each in found] == objects
        assert [json.loads(each.data) for each in found] == objects
        assert all(each.data.count(b"\n") == 1 for each in found)


def test_a_bad_object_names_its_line_and_costs_no_other():
    first, bad, last = records('[\n{"a": 1},\n{\n"a": x},\n{"a": 3}]')
    assert (first.line, bad.line, last.line) == (2, 4, 5)
    assert isinstance(bad, InputError) and last.fields == {"a": 3}


def test_indented_objects_may_follow_each_other():
    assert [each.fields["a"] for each in records('{\n "a": 1\n}\n{\n "a": 2\n}\n')] == [1, 2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[{"a": 1},\n{"a": "b', "line 2: the object does not end"),
        ('[{"a": 1},\n', "line 2: the array does not end"),
        ('[{"a": 1}\n{"a": 2}]', "line 2: expected a comma"),
        ('[{"a": 1},\nnull]', "line 2: expected a JSON object, not null"),
    ],
)
def test_a_broken_array_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        records(text)

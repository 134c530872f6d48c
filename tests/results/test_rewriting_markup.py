"""Only running prose is rewritten. In each text, every "she" is linked to Ada."""

import re
import subprocess
import sys

import pytest

from corefx.discourse.prose import in_prose
from tests.marked import marked


def rewritten(text):
    plain = re.sub(r"[\[\]*/\\]", r"\\\g<0>", text)
    linked = re.sub(r"\b[Ss]he\b", r"[1 \g<0>]", plain).replace("Ada", "[1 Ada/NNP]")
    result = marked(linked)
    assert result.text == text
    return result.resolved_text


NOT_PROSE = [
    "    print( she )",
    "\tShe ran.",
    "```\nshe ran\n\nshe fell\n```",
    "~~~text\nshe ran\n~~~",
    "````\n```\nshe ran\n```\n````",
    "- item\n\n  ```\n  she ran\n  ```",
    "1. item\n\n       she ran",
    "> ```\n> she ran\n> ```",
    ">     she ran",
    "Type `she ran` or ``a ` she``.",
    "Type `echo 'she' ran` and `she\nfell`.",
    "See [this](she) and [that](<a she b>) and [more](a she b).",
    'See [this](a.md "what she (really) did").',
    "![she waves](she.png)",
    "See [this][she], [she][] and [she].\n\n[she]: a.md\n  'what she did'",
    "See <https://example.org/?who=she> and https://example.org/(she), or www.example.org/a,she",
    "Open docs/she or she/docs or C:\\she or she.txt or ~/.she or run --she.",
    "Write to she@example.org or first.she@example.org, or tag @she and #she.",
    "A <a title=\"if a > b she ran\" class='she'>link</a> and <she>.",
    '<div\n  title="she ran">\n</div>',
    '<Card @click="a she b" who={ she } />',
    "Text <!-- she ran\n\nshe fell --> text.",
    "<script>\nlet x = 1;\n\nvar she ;\n</script>",
    "<style> she { color: red } </style>",
    "<PRE>\nshe ran\n\n<b>she</b> fell\n</PRE>",
    "Type <code>she <i>and</i> she</code> or <kbd>she</kbd>.",
    "<![unknown[ x ]]>",
    "Call greet(she) or she().",
    "Hello {{ she }} and $$ she $$.",
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("markup", NOT_PROSE)
def test_markup_stays_and_the_prose_around_it_changes(markup, newline):
    text = f"Ada won. WHO smiled.\n\n{markup}\n\nThen WHO left.".replace("\n", newline)
    assert rewritten(text.replace("WHO", "she")) == text.replace("WHO", "Ada")


@pytest.mark.parametrize(
    "text",
    [
        "---\nauthor: Ada\nnote: she ran\n---\nAda won. WHO left.",
        "+++\nauthor = 'Ada'\nnote = 'she ran'\n+++\nAda won. WHO left.",
        "Ada won.\n\n```\nshe ran, and the fence is never closed",
        "Ada won.\n\n- first\n    - then WHO left\n\n    and WHO ran",
        "Ada won and\n    WHO left.",
        "# Ada\n\n> **WHO** won [what WHO wanted](a.md).\n\n| a | WHO ran |",
        "<p>Ada won.</p>\n<p>Then <b>WHO</b> left.</p>",
        "<!DOCTYPE html>\n<body>\n\n    <p title='she'>Ada won.</p>\n\n    <p>Then WHO left.</p>",
        "A Title\n\n\tAda won.\n\n\tThen WHO left.",
        "\n    Ada won and\n    WHO left.\n\n    Then WHO ran.\n",
        "Ada won. `Good,' WHO said, `very good.' Then WHO left.",
        "Ada won--WHO knew that 1 < 2, and WHO knew that 3 > 2.",
        "Ada won qzq26q. Type `a b she`.",
    ],
)
def test_prose_is_told_from_markup(text):
    assert rewritten(text.replace("WHO", "she")) == text.replace("WHO", "Ada")


@pytest.mark.parametrize("piece", ["<a ", "[", "{", "](", "`a' ", "<!--", "> ", "\n ", '<a "'])
def test_long_runs_of_unclosed_markup_are_read(piece):
    assert in_prose("she ran\n\n" + piece * 5000, [(0, 3)]) == {(0, 3)}


def test_plain_text_needs_no_parser():
    code = (
        "import sys; from corefx.discourse.prose import in_prose;"
        "assert in_prose('Then she left.', [(5, 8)]) and not in_prose('`a`', []);"
        "assert 'markdown_it' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)

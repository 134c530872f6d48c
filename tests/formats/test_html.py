"""The visible text of pages."""

import pytest

from corefx.base.errors import InputError
from corefx.formats.html import MAX_DEPTH, visible_text


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("<title>T</title><h1>Ada\n Obi</h1><p>She <b>le</b>ft<i>.</i>", "Ada Obi\n\nShe left."),
        ("<p>A<script>x</script><style>y</style><!-- z --> &amp; B&eacute;", "A & Bé"),
        ("<p hidden>x<b hidden>y</b></p><div style='DISPLAY: none'><p>y</div>A", "A"),
        ("<body style='display:none'>A<br>B<br><br>C", "A\nB\n\nC"),
        ("<ul><li>A<li>B</ul><table><tr><td>a<td>b<tr><td>c</table>", "A\n\nB\n\na\tb\n\nc"),
        ("<pre>a &lt;b&gt;\n<b>c\nd</b></pre>e\nf", "    a <b>\n    c\n    d\n\ne f"),
        ("A<pre>\nx:\n\t<i>y</i>\n\nz<br>w\n</pre>", "A\n\n    x:\n        y\n\n    z\n    w"),
        ('<html xmlns="x"><head><title/><script src="a/b"/></head><body><p>A', "A"),
        ("<p hidden=until-found>Oka&shy;for <button>Yes</button><button>No", "Okafor Yes No"),
        ("<math><mi>x</mi><annotation>TeX</annotation></math>", "x"),
        ("<div>A<div>B</div>C</div>", "A\n\nB\n\nC"),
        ("<font>" * 3000 + "deep", "deep"),
        ("<frameset></frameset>", ""),
        ("", ""),
    ],
    ids=range(14),
)  # fmt: skip
def test_a_page_reads_as_a_browser_shows_it(page, text):
    assert visible_text(page) == text


@pytest.mark.parametrize("tags", ["<div>", "<DIV/>", "<ul><li>", "<table><tr><td>", "<b></i>"])
def test_deep_nesting_is_refused(tags):
    with pytest.raises(InputError, match="nested more than 5,000 deep"):
        visible_text(tags * 100_000)


@pytest.mark.parametrize(
    ("start", "tags"),
    [("", "<div>x</div><br>"), ("<table>", "<tr><td><font>x"), ("", "<p>x"), ("<svg>", "<path/>")],
)
def test_a_long_page_with_tags_left_open_is_not_deep(start, tags):
    assert visible_text(start + tags * (MAX_DEPTH + 1) + "<p>end").endswith("end")

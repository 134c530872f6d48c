"""The visible text of pages."""

import pytest

from corefx.formats.html import visible_text


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("<title>T</title><h1>Ada\n Obi</h1><p>She <b>le</b>ft<i>.</i>", "Ada Obi\n\nShe left."),
        ("<p>A<script>x</script><style>y</style><!-- z --> &amp; B&eacute;", "A & Bé"),
        ("<p hidden>x<b hidden>y</b></p><div style='DISPLAY: none'><p>y</div>A", "A"),
        ("<body style='display:none'>A<br>B<br><br>C", "A\nB\n\nC"),
        ("<ul><li>A<li>B</ul><table><tr><td>a<td>b<tr><td>c</table>", "A\n\nB\n\na\tb\n\nc"),
        ("<pre>a &lt;b&gt;\n<b>c\nd</b></pre>e\nf", "a <b>\nc\nd\n\ne f"),
        ("<div>A<div>B</div>C</div>", "A\n\nB\n\nC"),
        ("<font>" * 3000 + "deep", "deep"),
        ("<frameset></frameset>", ""),
        ("", ""),
    ],
    ids=range(10),
)  # fmt: skip
def test_a_page_reads_as_a_browser_shows_it(page, text):
    assert visible_text(page) == text

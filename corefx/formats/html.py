"""The visible text of an HTML page."""

from __future__ import annotations

import re

from corefx.base.errors import UsageError

_UNSEEN = (
    "script, style, template, noscript, title, svg, iframe, noembed, noframes, datalist, select,"
    " audio, video, canvas, rp, rt, dialog:not([open]), [hidden]"
)
_HIDING_STYLE = re.compile(r"(?i)(?:^|;)\s*+(?:display\s*+:\s*+none|visibility\s*+:\s*+hidden)")
_BLOCKS = (
    "address, article, aside, blockquote, caption, center, dd, details, dialog, div, dl, dt,"
    " fieldset, figcaption, figure, footer, form, h1, h2, h3, h4, h5, h6, header, hr, legend, li,"
    " main, menu, nav, ol, p, pre, section, summary, table, textarea, tr, ul"
)
# These stand for the layout while the white space of the source is collapsed.
_PARAGRAPH = "\u2029"
_LINE = "\u2028"
_CELL = "\x1f"
_SPACES = re.compile(r"[ \t\r\n\f]+")
_GAP = re.compile(f"[ \xa0{_PARAGRAPH}{_LINE}{_CELL}]{{2,}}|[{_PARAGRAPH}{_LINE}{_CELL}]")


def visible_text(page: str) -> str:
    """Each heading, paragraph, list item and table row is a paragraph. No style sheet is read."""
    try:
        from selectolax.lexbor import LexborHTMLParser
    except ImportError:
        raise UsageError("HTML needs selectolax: pip install 'corefx[html]'") from None
    body = LexborHTMLParser(page).body
    if body is None:
        return ""
    styled = body.css("[style]")
    hidden = [node for node in styled if _HIDING_STYLE.search(node.attributes["style"] or "")]
    for node in hidden + body.css(_UNSEEN):
        # A page may hide its body until a script has run.
        if node.tag != "body":
            node.decompose(recursive=False)
    for block in body.css("pre:not(pre pre)"):
        for node in list(block.traverse(include_text=True)):
            if node.is_text_node:
                node.replace_with(node.text().replace("\n", _LINE))
    for node in body.css(_BLOCKS):
        node.insert_before(_PARAGRAPH)
        node.insert_after(_PARAGRAPH)
    for selector, mark in (("br", _LINE), ("td, th", _CELL)):
        for node in body.css(selector):
            node.insert_after(mark)
    return _GAP.sub(_white_space, _SPACES.sub(" ", body.text())).strip()


def _white_space(gap: re.Match[str]) -> str:
    if _PARAGRAPH in gap[0] or gap[0].count(_LINE) > 1:
        return "\n\n"
    return "\n" if _LINE in gap[0] else "\t" if _CELL in gap[0] else " "

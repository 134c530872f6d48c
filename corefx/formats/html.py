"""The visible text of an HTML page."""

from __future__ import annotations

import re
from collections import defaultdict

from corefx.base.errors import InputError, UsageError

# Parsing takes time in the square of the depth.
MAX_DEPTH = 5000

_UNSEEN = (
    "script, style, template, noscript, title, svg, iframe, noembed, noframes, datalist, select,"
    " audio, video, canvas, rp, rt, annotation, annotation-xml, dialog:not([open]),"
    ' [hidden]:not([hidden="until-found" i])'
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
_INDENT = "\x1e"
_CODE_INDENT = 4 * _INDENT
_SPACES = re.compile(r"[ \t\r\n\f]+")
_GAP = re.compile(f"[ \xa0{_PARAGRAPH}{_LINE}{_CELL}]{{2,}}|[{_PARAGRAPH}{_LINE}{_CELL}]")
_LEADING_SPACE = re.compile(r"\n([ \t]*+)")
_XHTML = re.compile(r"(?i)<\?xml\s|<html\s[^<>]*\bxmlns\b")
# To an HTML parser these stay open, and the rest of the page is their content.
_CLOSED_AT_ONCE = re.compile(r"(?i)<(title|script|style|textarea|iframe|noscript)(\s[^<>]*)?/>")

_TAG = re.compile(r"(?i)<(/?)([a-z][\w:-]*+)[^<>]*?(/?)>")
_VOID = re.compile("area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr")
_ENDED_BY_NEXT = "a", "p", "li", "dd", "dt", "tr", "td", "th", "option"
_CONTAINERS = "table", "ul", "ol", "dl"


def visible_text(page: str) -> str:
    """Each heading, paragraph, list item and table row is a paragraph. No style sheet is read."""
    try:
        from selectolax.lexbor import LexborHTMLParser
    except ImportError:
        raise UsageError("HTML needs selectolax: pip install 'corefx[html]'") from None
    if _XHTML.search(page, 0, 4096):
        page = _CLOSED_AT_ONCE.sub(r"<\1\2></\1>", page)
    _check_depth(page)
    body = LexborHTMLParser(page).body
    if body is None:
        return ""
    styled = body.css("[style]")
    hidden = [node for node in styled if _HIDING_STYLE.search(node.attributes["style"] or "")]
    for node in hidden + body.css(_UNSEEN):
        # A page may hide its body until a script has run.
        if node.tag != "body":
            node.decompose(recursive=False)
    # Indented as Markdown's code is, so that rewriting leaves it alone.
    for block in body.css("pre:not(pre pre)"):
        for node in block.css("br"):
            node.replace_with("\n")
        lines = _LEADING_SPACE.sub(_indented, "\n" + block.text().strip("\n"))
        block.replace_with(_PARAGRAPH + lines + _PARAGRAPH)
    for node in body.css(_BLOCKS):
        node.insert_before(_PARAGRAPH)
        node.insert_after(_PARAGRAPH)
    for selector, mark in (("br", _LINE), ("td, th", _CELL), ("button", " ")):
        for node in body.css(selector):
            node.insert_after(mark)
    # A soft hyphen is not shown, and would split a name.
    text = _SPACES.sub(" ", body.text().replace("\xad", ""))
    return _GAP.sub(_white_space, text).strip(" \n\t\xa0").replace(_INDENT, " ").rstrip()


def _check_depth(page: str) -> None:
    """By the tags alone, which is near enough to what a parser would keep open."""
    if page.count("<") <= MAX_DEPTH:
        return
    stack: list[str] = []
    depths: defaultdict[str, list[int]] = defaultdict(lambda: [-1])
    for tag in _TAG.finditer(page):
        is_end = bool(tag[1])
        name = tag[2].lower()
        depth = depths[name][-1]
        follows = name in _ENDED_BY_NEXT and all(depths[each][-1] < depth for each in _CONTAINERS)
        while (is_end or follows) and 0 <= depth < len(stack):
            depths[stack.pop()].pop()
        if not (is_end or _VOID.fullmatch(name) or (tag[3] and depths["svg"][-1] >= 0)):
            depths[name].append(len(stack))
            stack.append(name)
        if len(stack) > MAX_DEPTH:
            cause = f"elements are nested more than {MAX_DEPTH:,} deep: is </{name}> missing?"
            raise InputError(cause, line=page.count("\n", 0, tag.start()) + 1)


def _indented(start: re.Match[str]) -> str:
    is_blank = start.string[start.end() : start.end() + 1] in ("\n", "")
    return _LINE if is_blank else _LINE + _CODE_INDENT + _INDENT * len(start[1].expandtabs(4))


def _white_space(gap: re.Match[str]) -> str:
    if _PARAGRAPH in gap[0] or gap[0].count(_LINE) > 1:
        return "\n\n"
    return "\n" if _LINE in gap[0] else "\t" if _CELL in gap[0] else " "

"""Which words of a text are running prose, and not code, markup or an address.

Markdown's parser gives no offsets within a line. So each word in question gets a numbered marker,
the text is rendered, and the markers that come out as ordinary text are the prose.
"""

import re
from bisect import bisect_right
from collections.abc import Collection

_FRONT_MATTER = re.compile(
    r"\ufeff?\s*(?P<rule>---|\+\+\+)[ \t]*\r?\n(?s:.*?)^(?:(?P=rule)|\.\.\.)[ \t\r]*$", re.MULTILINE
)
# What a renderer would show as text: addresses, and markup that is broken or of another dialect.
# Each choice opens with a plain mark, so that the search can skip all other characters.
_LITERAL = re.compile(
    "|".join(
        [
            r":(?://|(?<=\bmailto:))[^\s<>\"]*",
            r"\.(?<=\bwww\.)[^\s<>\"]*",
            r"<!--(?s:.*?)(?:-->|\Z)",
            r"</?[A-Za-z](?:\"[^\"<]*+\"|[^<>])*+>",
            r"\((?<=\]\()[^()\n]*+\)",  # A link's target.
            r"\[[^\[\]]{0,999}+\](?![(\[])|\[[^\[\]]{0,999}+\]\[\]",  # A reference's label.
            r"\{[^{}]{0,999}+\}|\$\$[^$]*+\$\$",  # Templates and formulas.
        ]
    )
)
# Part of a path, an address, an option or a compound: "docs/it", "it@example.org", "he-man".
_JOINED_BEFORE = re.compile(r"(?<=[/\\@#$%&=+])|(?<=\w[-_.:(])|(?<=[\s/]\.)|(?<=\s--)(?=[a-z])")
_JOINED_AFTER = re.compile(r"[-_.:+(]\w|[/\\@=]|\(\)")

_SIGNS_OF_MARKUP = "`", "<", "~~~", "](", "]:", "]["
_INDENTED = re.compile(r"\t.*|    .*")
_HTML_PAGE = re.compile(r"\ufeff?\s*<(?:!doctype|html|\?xml)", re.IGNORECASE)
# Older texts quote `like this'.
_BACKTICK_QUOTE = re.compile(r"(?<![\w`])`(?=\w(?>[^`]*?'(?!\w))[^`]*+(?:(?<=[\s(-])`\w|\Z))")
_UNINDENTED_BLOCK = re.compile(r"(?:\A|^[ \t\r]*\n) {0,3}(?:#|\S.*[.:!?])", re.MULTILINE)
_PARAGRAPH_INDENT = re.compile(r"^[ \t]++(?=[A-Z\"“‘'])", re.MULTILINE)
_CODE_ELEMENTS = frozenset(
    {"code", "kbd", "pre", "samp", "script", "style", "textarea", "tt", "var"}
)
_MARKER = re.compile(r"qzq(\d+)q")


def in_prose(text: str, spans: Collection[tuple[int, int]]) -> set[tuple[int, int]]:
    """Those of the words at these character spans that are running prose."""
    if not spans:
        return set()
    body = front.end() if (front := _FRONT_MATTER.match(text)) else 0
    edges = [0, body, *(edge for found in _LITERAL.finditer(text, body) for edge in found.span())]
    free = {
        (start, end)
        for start, end in spans
        if bisect_right(edges, start) % 2 == 0
        and not _JOINED_BEFORE.match(text, start)
        and not _JOINED_AFTER.match(text, end)
    }
    if not free or not _may_be_markup(text, free):
        return free
    shown = _shown_positions(_as_html(_with_markers(text, sorted({start for start, _ in free}))))
    return {span for span in free if span[0] in shown}


def _may_be_markup(text: str, spans: Collection[tuple[int, int]]) -> bool:
    """Rendering is slow, and an indent can make code only of the rest of its own line."""
    if any(sign in text for sign in _SIGNS_OF_MARKUP):
        return True
    if "\t" not in text and "    " not in text:
        return False
    edges = [edge for found in _INDENTED.finditer(text) for edge in found.span()]
    return any(bisect_right(edges, start) % 2 for start, _ in spans)


def _with_markers(text: str, positions: list[int]) -> str:
    text = text.replace("qzq", "zzz")
    pieces = (text[start:end] for start, end in zip(positions, [*positions[1:], None], strict=True))
    # After a word's first letter, a marker changes neither its case nor the syntax around it.
    marked = (f"{piece[0]}qzq{at}q{piece[1:]}" for at, piece in zip(positions, pieces, strict=True))
    return text[: positions[0]] + "".join(marked)


def _as_html(text: str) -> str:
    if _HTML_PAGE.match(text):
        return text
    from markdown_it import MarkdownIt

    text = _BACKTICK_QUOTE.sub("‘", text.removeprefix("\ufeff"))
    # With no prose at the margin to be set off from, an indent opens a paragraph and is not code.
    if not _UNINDENTED_BLOCK.search(text):
        text = _PARAGRAPH_INDENT.sub("", text)
    return str(MarkdownIt().disable(["emphasis", "entity"]).render(text))


def _shown_positions(html: str) -> set[int]:
    """The markers in an HTML text that are outside tags, comments and elements for code."""
    from html.parser import HTMLParser

    shown: set[int] = set()

    class Reader(HTMLParser):
        depth = 0

        def handle_starttag(self, tag: str, attrs: object) -> None:
            self.depth += tag in _CODE_ELEMENTS

        def handle_endtag(self, tag: str) -> None:
            self.depth = max(self.depth - (tag in _CODE_ELEMENTS), 0)

        def handle_data(self, data: str) -> None:
            if not self.depth:
                shown.update(map(int, _MARKER.findall(data)))

    # Some versions of the parser raise an error at "<![" unless "CDATA" follows.
    Reader().feed(html.replace("<![", "<!") + "<p>")
    return shown

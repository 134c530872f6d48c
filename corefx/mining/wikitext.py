"""The running prose of a MediaWiki page, without its markup."""

from __future__ import annotations

import re
from typing import Any

from corefx.base.errors import InputError, UsageError

# Tags whose contents are not part of the sentence around them.
_HIDDEN_TAG = re.compile(
    "categorytree|ce|chem|gallery|graph|hiero|imagemap|includeonly|inputbox|mapframe|math|pre|ref|"
    "references|score|source|syntaxhighlight|table|templatedata|timeline"
)
_BREAKS = ("br", "dd", "div", "dt", "hr", "li", "p")
# Pictures, categories and links to other languages.
_HIDDEN_LINK = re.compile(r"\s*((?i:file|image|media|category)|[a-z]{2,3}(-[a-z]+)*|simple)\s*:")
_SWITCH_OR_EMPHASIS = re.compile(r"__[A-Z]+__|''+")
_EMPTY_BRACKETS = re.compile(r" ?\([\s,;]*\)")
# The parser leaves a table whose markup is unbalanced as text.
_TABLE_ROW = re.compile(r"^[ \t]*(\{\||[|!]).*", re.MULTILINE)


def parser() -> Any:
    """The wikitext library, which is an optional dependency."""
    try:
        import mwparserfromhell
    except ImportError:
        raise UsageError(
            "a MediaWiki dump needs a wikitext parser: pip install 'corefx[wiki]'"
        ) from None
    return mwparserfromhell


def strip_markup(wikitext: str) -> str:
    """The text without templates, tables, footnotes, pictures, categories and headings."""
    library = parser()
    try:
        # An unclosed '' would make the parser give up on the tag or template around it.
        text = _prose(library.parse(wikitext, skip_style_tags=True))
    except (library.parser.ParserError, RecursionError):
        raise InputError("its markup cannot be parsed") from None
    text = _EMPTY_BRACKETS.sub("", _TABLE_ROW.sub("", _SWITCH_OR_EMPHASIS.sub("", text)))
    return "\n".join(line for line in map(str.strip, text.split("\n")) if line)


def _prose(code: Any) -> str:
    return "".join(map(_prose_of_node, code.nodes)) if code else ""


def _prose_of_node(node: Any) -> str:
    match type(node).__name__:
        case "Text":
            return str(node.value)
        case "HTMLEntity":
            character = str(node.normalize())
            return character if character.isprintable() else " "
        case "Wikilink" if not _HIDDEN_LINK.match(str(node.title)):
            return _prose(node.text or node.title).lstrip(":")
        case "ExternalLink":
            return _prose(node.title)
        case "Tag" if not _HIDDEN_TAG.fullmatch(name := str(node.tag).lower()):
            return "\n" * (name in _BREAKS) + _prose(node.contents)
    return ""

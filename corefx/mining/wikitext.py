"""The running prose of a MediaWiki page, without its markup."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from corefx.base.errors import InputError, UsageError

# Tags whose contents are not part of the sentence around them.
_HIDDEN_TAG = re.compile(
    "categorytree|ce|chem|gallery|graph|hiero|imagemap|includeonly|inputbox|mapframe|math|pre|ref|"
    "references|score|source|syntaxhighlight|table|templatedata|timeline"
)
_BREAKS = ("br", "dd", "div", "dt", "hr", "li", "p")
# Every wiki takes these names, besides its own.
HIDDEN_NAMESPACES = frozenset(("file", "image", "media", "category"))
# A dump does not list the aliases of its namespaces, such as the German "Bild".
_PICTURE = re.compile(r"(?i)[^:]+:.*\.(gif|jpe?g|og[agv]|png|svg|tiff?|web[mp])")
_LANGUAGE = re.compile(r"(?!(doi|hdl|mw|rfc|voy|wmf)$)[a-z]{2,3}(-[a-z]+)*|simple")
# What precedes the title in [[wikt:word]], [[:de:Wort]] and [[:Category:Words]].
_LINK_PREFIX = re.compile(r"^:?(?:(?:[a-z][a-z-]*|Category):(?=\S))*")
_SWITCH = re.compile(r"__[^\W_]+(?:_[^\W_]+)*__")
_EMPHASIS = re.compile("''+")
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


def fold_name(namespace: str) -> str:
    """A namespace's name, as MediaWiki compares it."""
    return " ".join(namespace.replace("_", " ").split()).casefold()


def strip_markup(wikitext: str, namespaces: Iterable[str] = ()) -> str:
    """The text without templates, tables, footnotes, pictures, categories and headings.

    `namespaces` are the wiki's own names for pictures and categories, folded.
    """
    library = parser()
    try:
        # An unclosed '' would make the parser give up on the tag or template around it.
        code = library.parse(wikitext, skip_style_tags=True)
        text = _prose(code, HIDDEN_NAMESPACES.union(namespaces))
    except (library.parser.ParserError, RecursionError):
        raise InputError("its markup cannot be parsed") from None
    text = _SWITCH.sub(lambda word: "" if word[0] == word[0].upper() else word[0], text)
    text = _EMPTY_BRACKETS.sub("", _TABLE_ROW.sub("", _EMPHASIS.sub("", text)))
    return "\n".join(line for line in map(str.strip, text.split("\n")) if line)


def _prose(code: Any, hidden: frozenset[str]) -> str:
    return "".join(_prose_of_node(node, hidden) for node in code.nodes) if code else ""


def _prose_of_node(node: Any, hidden: frozenset[str]) -> str:
    match type(node).__name__:
        case "Text":
            return str(node.value)
        case "HTMLEntity":
            character = str(node.normalize())
            return character if character.isprintable() else " "
        case "Wikilink":
            return _prose_of_link(node, hidden)
        case "ExternalLink":
            return _prose(node.title, hidden)
        case "Tag" if not _HIDDEN_TAG.fullmatch(name := str(node.tag).lower()):
            return "\n" * (name in _BREAKS) + _prose(node.contents, hidden)
    return ""


def _prose_of_link(link: Any, hidden: frozenset[str]) -> str:
    target = str(link.title).strip()
    prefix, colon, _ = target.partition(":")
    if colon and (fold_name(prefix) in hidden or _PICTURE.fullmatch(target)):
        return ""
    if link.text:
        return _prose(link.text, hidden)
    # A bare link to another language goes in the page's margin.
    if colon and _LANGUAGE.fullmatch(prefix.strip()):
        return ""
    return _LINK_PREFIX.sub("", _prose(link.title, hidden))

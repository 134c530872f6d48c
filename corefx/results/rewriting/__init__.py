"""Replacing English pronouns by names. Where a change could do harm, the text is left alone."""

from corefx.results.rewriting.edits import Edit, Rewrite
from corefx.results.rewriting.options import Names, Style, rewrite

__all__ = ["Edit", "Names", "Rewrite", "Style", "rewrite"]

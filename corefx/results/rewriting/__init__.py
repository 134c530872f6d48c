"""Replacing English pronouns by names. Where a change could do harm, the text is left alone."""

from corefx.results.rewriting.edits import Edit, Rewrite
from corefx.results.rewriting.options import Names, Style, rewrite
from corefx.results.thresholds import DEFAULT_THRESHOLD

__all__ = ["DEFAULT_THRESHOLD", "Edit", "Names", "Rewrite", "Style", "rewrite"]

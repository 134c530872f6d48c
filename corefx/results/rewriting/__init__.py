"""Replacing English pronouns by names. Where a change could do harm, the text is left alone."""

from corefx.results.rewriting.edits import Edit, Rewrite
from corefx.results.rewriting.rewriter import DEFAULT_THRESHOLD, rewrite

__all__ = ["DEFAULT_THRESHOLD", "Edit", "Rewrite", "rewrite"]

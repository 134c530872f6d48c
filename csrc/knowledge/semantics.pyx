"""The categories of mined semantics, for Python."""

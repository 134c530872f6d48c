"""Reading and writing CoNLL-U, CoNLL-2012, SemEval-2010 and JSON lines."""

from corefx.formats.reading import read

__all__ = ["read"]

"""Reading and writing CoNLL-U, CoNLL-2012, SemEval-2010 and JSON lines."""

from corefx.formats.reading import read
from corefx.formats.writing import write

__all__ = ["read", "write"]

"""How sure a link must be, by default, for its name to be written into a text."""

DEFAULT_THRESHOLD = 0.67
CHUNK_THRESHOLD = 0.85

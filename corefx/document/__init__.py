"""Documents and their mentions, as columns."""

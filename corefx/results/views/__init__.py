"""Results shown to people: in a terminal, or as HTML."""

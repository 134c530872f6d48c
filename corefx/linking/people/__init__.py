"""Linking people: first the bearers of one name, and then the forms of a name."""

"""Linking the entities of many results: cross-document coreference by names, types and context."""

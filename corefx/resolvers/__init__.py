"""Resolvers: each partitions the mentions of a document into entities."""

"""Chunks of a resolved text that can be read without the rest."""

from corefx.results.chunking.chunks import Chunk, chunks_of

__all__ = ["Chunk", "chunks_of"]

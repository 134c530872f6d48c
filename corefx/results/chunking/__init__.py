"""Chunks of a resolved text that can be read without the rest."""

from corefx.results.chunking.chunks import CHUNK_THRESHOLD, Chunk, chunks_of

__all__ = ["CHUNK_THRESHOLD", "Chunk", "chunks_of"]

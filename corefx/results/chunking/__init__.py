"""Chunks of a resolved text that can be read without the rest."""

from corefx.results.chunking.chunks import Chunk, chunks_of
from corefx.results.thresholds import CHUNK_THRESHOLD

__all__ = ["CHUNK_THRESHOLD", "Chunk", "chunks_of"]

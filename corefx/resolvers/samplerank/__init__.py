"""The partition-wise resolver of Wick & McCallum 2009, as printed and as improved."""

from corefx.resolvers.samplerank.resolver import SampleRankResolver

__all__ = ["SampleRankResolver"]

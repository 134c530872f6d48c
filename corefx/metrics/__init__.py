"""Scoring a response against a key."""

from corefx.metrics.scorer import score
from corefx.metrics.scores import Score, Scores

__all__ = ["Score", "Scores", "score"]

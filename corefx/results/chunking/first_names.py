"""The one edit that names an entity in a chunk."""

from __future__ import annotations

from corefx._core.results.appearances import prominences
from corefx.document.mentions import Span
from corefx.results.rewriting.rewriter import Proposal, Rewriter, edits_in_prose

# On held-out documents, links to and from common nouns are wrong more often than they say.
_NOUN_ODDS = 0.4


def first_names(
    rewriter: Rewriter, ranges: list[Span], named: list[dict[int, int]], wanting: list[list[int]]
) -> list[list[Proposal]]:
    """For each range and entity, an edit at the first mention that can take a name.

    `named` and `wanting` are what `scan` found in each range.
    """
    entities, prominence = rewriter.parsed.entities, prominences(rewriter.table.names)
    for entity in rewriter.table.listed:
        prominence[entity] = 1.0
    found = []
    for span, names, mentions in zip(ranges, named, wanting, strict=True):
        chosen: dict[int, Proposal] = {}
        for mention in mentions:
            entity = entities[mention]
            if entity in chosen:
                continue
            if names.get(entity) == mention:
                proposal = rewriter.for_short_name(mention)
            else:
                proposal = _for_reference(rewriter, mention, prominence[entity])
            if proposal and _serves(proposal, span, rewriter.chooser.threshold):
                chosen[entity] = proposal
        found.append(list(chosen.values()))
    allowed = set(edits_in_prose(rewriter.table.text, [each for some in found for each in some]))
    return [[each for each in some if each in allowed] for some in found]


def _for_reference(rewriter: Rewriter, mention: int, prominence: float) -> Proposal | None:
    """A link that leaves a chunk is more often wrong if it leads to someone seldom named."""
    for_noun = _NOUN_ODDS * prominence**2
    if proposal := rewriter.for_pronoun(mention) or rewriter.for_party(mention):
        return _with_odds_times(proposal, prominence if proposal.name.is_proper else for_noun)
    # A description says something that the name does not, so it stays.
    if proposal := rewriter.for_description(mention, annotates=True):
        return _with_odds_times(proposal, for_noun)
    return None


def _serves(proposal: Proposal, chunk: Span, threshold: float) -> bool:
    """Whether it is sure, lies in the chunk, and does more than repeat a noun from there."""
    (start, end), edit = chunk, proposal.edit
    is_news = proposal.name.is_proper or not start <= proposal.source[0] < end
    is_inside = start <= edit.start_char and edit.end_char <= end
    return is_news and is_inside and edit.confidence >= threshold


def _with_odds_times(proposal: Proposal, factor: float) -> Proposal:
    edit = proposal.edit
    right, wrong = factor * edit.confidence, 1 - edit.confidence
    return proposal._replace(edit=edit._replace(confidence=right / (right + wrong)))

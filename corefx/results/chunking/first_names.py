"""The one edit that names an entity in a chunk."""

from __future__ import annotations

from corefx._core.results.appearances import prominences
from corefx.document.mentions import Span
from corefx.results.rewriting.rewriter import Proposal, Rewriter, edits_in_prose

# On held-out documents, links to and from common nouns are wrong more often than they say.
_NOUN_ODDS = 0.4


def first_names(
    rewriter: Rewriter, ranges: list[Span], mentions: list[list[int]]
) -> list[list[Proposal]]:
    """For each range and entity, an edit at the first of these mentions that can take a name."""
    entities, prominence = rewriter.parsed.entities, prominences(rewriter.table.names)
    found = []
    for (start, end), wanting in zip(ranges, mentions, strict=True):
        chosen: dict[int, Proposal] = {}
        for mention in wanting:
            entity = entities[mention]
            if entity in chosen or not (
                proposal := _propose(rewriter, mention, prominence[entity])
            ):
                continue
            edit = proposal.edit
            is_inside = start <= edit.start_char and edit.end_char <= end
            if is_inside and edit.confidence >= rewriter.chooser.threshold:
                chosen[entity] = proposal
        found.append(list(chosen.values()))
    allowed = set(edits_in_prose(rewriter.table.text, [each for some in found for each in some]))
    return [[each for each in some if each in allowed] for some in found]


def _propose(rewriter: Rewriter, mention: int, prominence: float) -> Proposal | None:
    """A link that leaves a chunk is more often wrong if it leads to someone seldom named."""
    if proposal := rewriter.for_short_name(mention):
        return proposal
    for_noun = _NOUN_ODDS * prominence**2
    if proposal := rewriter.for_pronoun(mention) or rewriter.for_party(mention):
        return _with_odds_times(proposal, prominence if proposal.name.is_proper else for_noun)
    # A description says something that the name does not, so it stays.
    if proposal := rewriter.for_description(mention, annotates=True):
        return _with_odds_times(proposal, for_noun)
    return None


def _with_odds_times(proposal: Proposal, factor: float) -> Proposal:
    edit = proposal.edit
    right, wrong = factor * edit.confidence, 1 - edit.confidence
    return proposal._replace(edit=edit._replace(confidence=right / (right + wrong)))

"""Links that any reader would make, or would not, from raw text with the shipped model."""

import re

import pytest

import corefx
from tests.examples import EXAMPLES

# Spans with one digit are one entity, and those with different digits are not.
TEXTS = {
    "two names": "[1 Nora] keeps bees. [2 Edith] keeps goats.",
    "one surname": "[1 Mr. Aldous] paid the bill, and [2 Mrs. Aldous] said [2 she] was glad.",
    "a nickname": "[1 Theodore Quill] wrote to [2 Nils Moen]. A week later [1 Teddy] moved away.",
    "an acronym": "[1 The Rural Housing Trust] sold two farms. [1 The RHT] needed the money.",
    "a legal form": "[1 Quill Optics Ltd.] makes lenses. Last year [1 Quill Optics] grew fast.",
    "a title": "[1 Judge Irene Moen] heard [2 Captain Paul Aas]. [2 The captain] was nervous.",
    "an object": "[1 Colin] slipped on the stairs. [2 Hugh] caught [1 him].",
    "a reflexive": "[1 The robot] scans [2 the shelf] and then charges [1 itself].",
    "a new subject": "[1 Mark] sells fish. [1 He] is early. [2 Ian] sells wine. [2 He] is late.",
    "a coordination": "After [1 Nora and Hugh] left the party, [1 they] walked home.",
    "a contrast": "[1 The upper deck] was full. [2 The lower deck] was empty.",
    "a description": "[1 Quill Optics] has hired [2 Irene Moen]. [1 The company] gave no details.",
    "animacy": "[1 The plumber] looked at [2 the boiler]. [2 It] was old, and [1 he] said so.",
    "a plural": "[1 The gardener] pruned [2 the roses]. [2 Their] leaves were brown.",
    "a dummy": "We painted [1 the fence] in May. Then [2 it] rained for a week.",
    "an unknown name": "[1 Oyelaran] locked [2 the door] and put [1 her] key away.",
}
_SPAN = re.compile(r"\[(\d) ([^]]+)\]")


@pytest.mark.parametrize("marked", TEXTS.values(), ids=TEXTS)
def test_plain_links(marked):
    result = corefx.load().resolve(_SPAN.sub(r"\2", marked))
    clusters = result.get_clusters(as_strings=False, singletons=True)
    cluster_of = {tuple(span): number for number, spans in enumerate(clusters) for span in spans}
    found = []
    for count, match in enumerate(_SPAN.finditer(marked)):
        start = match.start() - 4 * count
        found.append((match[1], cluster_of[start, start + len(match[2])]))
    digits, numbers = map(set, zip(*found, strict=True))
    assert len(digits) == len(numbers) == len(set(found))


def test_the_readmes_story_has_its_five_entities():
    result = corefx.load().resolve((EXAMPLES / "story.txt").read_text("utf-8"))
    nouns = [
        {mention.text for mention in cluster if mention.text.startswith("the ")}
        for cluster in result.clusters
    ]
    assert nouns == [set(), {"the bakery"}, set(), {"the glasses"}, {"the customers"}]

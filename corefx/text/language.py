"""Which language a text is in, as an ISO 639-1 code."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from corefx.document.document import Document
from corefx.text.english.words import PERSONAL_PRONOUNS

ENGLISH = "en"

_MAX_TITLE = 40
_MAX_SNIPPET = 150
_ONLY_ENGLISH = {"the", "and", "with", "which", "were", "from", "this", "that", "against"}
_PRONOUNS = {
    word for name in ("HE", "SHE", "IT", "THEY") for word in PERSONAL_PRONOUNS[name].split()
}
_SAMPLE_WORDS = 300
_SAMPLE_DOCUMENTS = 50
# The log-likelihood by which another language must lead. Of GUM's and EWT's sentences, only
# the few in French or Chinese reach it.
_CLEAR_LEAD = 20
# py3langid takes texts in one of these for another, so it may not refuse them on those grounds.
_CLOSE_LANGUAGES = ({"da", "nb", "nn", "no"}, {"bs", "hr", "sr"}, {"id", "ms"})


def _likelihoods(document: Document) -> dict[str, float]:
    """From stretches of ten words all through it. Repeats, addresses and numbers say nothing."""
    from tempfile import gettempdir

    from py3langid import rank

    stride = max(10, 10 * len(document) // _SAMPLE_WORDS)
    starts = range(0, len(document), stride)
    words = (word for at in starts for word in document.strings(document.form[at : at + 10]))
    kept = (word[:200] for word in dict.fromkeys(words) if word.replace("'", "").isalpha())
    try:
        return dict(rank(" ".join(kept)))
    except OSError as error:
        # py3langid unpacks its model into a temporary file, which has no name to report.
        raise OSError(error.errno, error.strerror, gettempdir()) from None


def language_of(documents: Sequence[Document]) -> str:
    """The language of most of a corpus."""
    votes: Counter[str] = Counter()
    for document in documents[:: 1 + len(documents) // _SAMPLE_DOCUMENTS]:
        likelihoods = _likelihoods(document)
        votes[max(likelihoods, key=likelihoods.__getitem__)] += len(document)
    return votes.most_common(1)[0][0]


def _may_be_a_title(document: Document) -> bool:
    """One short sentence, as any collection quotes, with Latin letters and no seeming pronoun."""
    if len(document.sentence_starts) > 2 or len(document) > _MAX_TITLE:
        return False
    words = [word.lower() for word in document.strings(document.form)]
    has_latin = any("a" <= word[:1] <= "z" for word in words)
    return has_latin and _PRONOUNS.isdisjoint(words)


def _quotes_in_english(document: Document) -> bool:
    """A short English text may be mostly foreign titles or Latin names."""
    if len(document) > _MAX_SNIPPET:
        return False
    return not _ONLY_ENGLISH.isdisjoint(word.lower() for word in document.strings(document.form))


def other_language(document: Document, expected: str) -> str | None:
    """The language of a document that is clearly not in the expected one."""
    if _may_be_a_title(document) or (expected == ENGLISH and _quotes_in_english(document)):
        return None
    likelihoods = _likelihoods(document)
    best = max(likelihoods, key=likelihoods.__getitem__)
    if expected not in likelihoods or any({best, expected} <= each for each in _CLOSE_LANGUAGES):
        return None
    return best if likelihoods[best] - likelihoods[expected] > _CLEAR_LEAD else None

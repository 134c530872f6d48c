"""Facts about each token, looked up once for each distinct string."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from corefx._core.lexicon import string_hash
from corefx._core.spelling import spell
from corefx.arrays import Ints, Longs
from corefx.document import EMPTY_NODE, Document
from corefx.features.categories import Form, Gender, Number, Role, WordClass
from corefx.text import english_words


class StringTable:
    """Maps string hashes to small numbers, and every other hash to 0."""

    def __init__(self, strings_of: Mapping[int, str]) -> None:
        values = {
            string_hash(string): int(value)
            for value, strings in strings_of.items()
            for string in strings.split()
        }
        keys = np.array(list(values), dtype=np.uint64).view(np.int64)
        order = np.argsort(keys)
        self._keys, self._values = keys[order], np.array(list(values.values()))[order]

    def __call__(self, hashes: Longs) -> Longs:
        place = self._keys[:-1].searchsorted(hashes)
        found: Longs = self._values[place] * (self._keys[place] == hashes)
        return found


_WORD_CLASSES = StringTable({tag: tag.name.lower() for tag in WordClass})
_ROLES = StringTable(
    {
        Role.SUBJECT: "nsubj nsubj:pass nsubj:outer nsubj:cop csubj csubj:pass csubj:outer",
        Role.OBJECT: "obj iobj",
        Role.OBLIQUE: "obl obl:agent obl:arg obl:unmarked obl:tmod obl:npmod",
        Role.POSSESSOR: "nmod:poss det:poss",
        Role.NOUN_MODIFIER: "nmod nmod:unmarked nmod:tmod nmod:npmod",
        Role.COMPOUND: "compound nmod:desc",
        Role.APPOSITION: "appos",
        Role.CONJUNCT: "conj",
        Role.COMPLEMENT: "xcomp ccomp",
        Role.VOCATIVE: "vocative",
        Role.FLAT: "flat flat:name",
        Role.DETERMINER: "det",
        Role.CASE: "case mark",
        Role.COPULA: "cop",
        Role.MODIFIER: "amod nummod",
    }
)
_PRONOUNS = StringTable(
    {Form[name]: words for name, words in english_words.PERSONAL_PRONOUNS.items()}
)
_GENDERS = StringTable(
    {Gender.MALE: english_words.MALE_NOUNS, Gender.FEMALE: english_words.FEMALE_NOUNS}
)
_MORPHOLOGY = ("number", "gender", "person", "is_possessive", "is_reflexive", "is_definite", "form")


class Tokens:
    """Columns with a row for each token and a blank last row, so that index -1 is "no token".

    Words, lemmas and tags are hashes of their folded strings.
    """

    def __init__(self, document: Document) -> None:
        self.document = document
        hashes = document.lexicon.hashes(folded=True).view(np.int64)
        self.form = _padded(document.form)
        self.word = hashes[self.form]
        lemma = _padded(document.lemma)
        self.lemma_id = np.where(lemma > 0, lemma, self.form)
        self.lemma = hashes[self.lemma_id]
        self.upos = hashes[_padded(document.upos)]
        self.xpos = hashes[_padded(document.xpos)]
        self.deprel = hashes[_padded(document.deprel)]
        self.word_class = _WORD_CLASSES(self.upos)
        self.role = _ROLES(self.deprel)
        self.parent = _padded(document.parent, -1)
        self.sentence = _padded(document.sentence_of_tokens(), -1)
        self.is_empty = _padded(document.flags & EMPTY_NODE) > 0
        self.stems, self.endings, self.shapes, self.initials, self.capitals = spell(
            document.lexicon
        )
        self._feats = _padded(document.feats)
        self._children = np.full((len(Role) + 1, len(self.form)), -1)
        # Of repeated assignments the last one stays, so this keeps the first child.
        backwards = np.arange(len(document))[::-1]
        self._children[self.role[backwards], self.parent[backwards]] = backwards
        self._children[:, -1] = -1

    def child(self, role: Role, tokens: Longs) -> Longs:
        """The first dependent in this role of each token, or -1."""
        return self._children[role][tokens]

    def morphology(self, tokens: Longs) -> dict[str, Longs]:
        """The morphological features of some tokens, by name."""
        lexicon, feats = self.document.lexicon, self._feats[tokens]
        present = np.flatnonzero(np.bincount(feats))
        table = np.zeros((len(lexicon), len(_MORPHOLOGY)), dtype=np.int64)
        if len(present):
            table[present] = [_parse_features(lexicon[index]) for index in present.tolist()]
        return dict(zip(_MORPHOLOGY, np.ascontiguousarray(table[feats].T), strict=True))

    def english_pronoun(self, tokens: Longs) -> Longs:
        """The Form of the tokens that are spelled as English personal pronouns."""
        return _PRONOUNS(self.word[tokens])

    def english_gender(self, tokens: Longs) -> Longs:
        """The Gender of the tokens that are English nouns or titles with one."""
        return _GENDERS(self.lemma[tokens])


def sum_spans(values: Longs, start: Longs, end: Longs) -> Longs:
    """The sum of a token column over each span. Summed hashes wrap, and so hash the span."""
    totals = np.zeros(len(values) + 1, dtype=np.int64)
    np.cumsum(values, out=totals[1:])
    return totals[end] - totals[start]


def _padded(column: Ints | np.typing.NDArray[np.uint8], blank: int = 0) -> Longs:
    padded = np.empty(len(column) + 1, dtype=np.int64)
    padded[:-1], padded[-1] = column, blank
    return padded


@lru_cache(maxsize=8192)
def _parse_features(text: str) -> tuple[int, ...]:
    features = dict(item.partition("=")[::2] for item in text.split("|"))
    numbers = {"Sing": Number.SINGULAR, "Plur": Number.PLURAL, "Ptan": Number.PLURAL}
    genders = {"Masc": Gender.MALE, "Fem": Gender.FEMALE, "Neut": Gender.NEUTER}
    number = numbers.get(features.get("Number", ""), 0)
    gender = genders.get(features.get("Gender", ""), 0)
    person = {"1": 1, "2": 2, "3": 3}.get(features.get("Person", ""), 0)
    is_demonstrative = features.get("PronType") == "Dem"
    return (
        int(number),
        int(gender),
        person,
        int(features.get("Poss") == "Yes"),
        int(features.get("Reflex") == "Yes"),
        int(features.get("Definite") == "Def" or is_demonstrative),
        int(Form.DEMONSTRATIVE if is_demonstrative else _pronoun_form(person, number, gender)),
    )


def _pronoun_form(person: int, number: int, gender: int) -> Form:
    if person == 1:
        return Form.WE if number == Number.PLURAL else Form.I
    if person == 2:
        return Form.YOU
    if person == 3 and number == Number.PLURAL:
        return Form.THEY
    if person == 3 and gender:
        return (Form.HE, Form.SHE, Form.IT)[gender - 1]
    return Form.OTHER_PRONOUN

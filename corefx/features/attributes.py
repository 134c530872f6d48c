"""What resolvers know about each mention: integer columns, bags of words and vectors."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from corefx._core.bags import Bags, find_repeats
from corefx.arrays import Bools, Longs
from corefx.document import Document
from corefx.features.categories import Form, Gender, Kind, Number, Role, WordClass
from corefx.features.tokens import Tokens, sum_spans
from corefx.features.voices import find_voices

# By Form: what a pronoun of that form says about its referent.
_NUMBER_OF_FORM = np.array([0, 1, 2, 0, 1, 1, 1, 2] + [0] * 8)
_GENDER_OF_FORM = np.array([0, 0, 0, 0, Gender.MALE, Gender.FEMALE, Gender.NEUTER] + [0] * 9)
_PERSON_OF_FORM = np.array([0, 1, 1, 2] + [3] * 12)
_KIND_OF_FORM = np.array([0] + [Kind.PRONOUN] * 9 + [Kind.NAME] + [Kind.NOUN] * 4 + [Kind.OTHER])
_SIZE_EDGES = np.array([1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 50, 100])


@dataclass
class Attributes:
    """Named facts with one row a mention. In a column, 0 means "unknown" or "none".

    Columns that end in `_at` hold a token index plus one. Words are hashes of folded strings.
    """

    tokens: Tokens
    columns: dict[str, Longs]
    bags: dict[str, Bags] = field(default_factory=dict)
    vectors: dict[str, NDArray[np.int8]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.columns["start"])

    def __getitem__(self, name: str) -> Longs:
        return self.columns[name]

    def add(self, **columns: Longs | Bools) -> None:
        for name, column in columns.items():
            self.columns[name] = np.ascontiguousarray(column, dtype=np.int64)

    def copy(self) -> Attributes:
        """The same facts, ready for additions that leave these alone."""
        return Attributes(self.tokens, dict(self.columns), dict(self.bags), dict(self.vectors))

    def bag(self, name: str) -> Bags:
        """A bag by name; a column serves as bags of one value."""
        if name not in self.bags:
            self.bags[name] = bags_of(self[name])
        return self.bags[name]


def describe(document: Document) -> Attributes:
    """The attributes of a document's mentions, from its words, syntax and speakers alone."""
    mentions = Attributes(Tokens(document), {})
    mentions.add(
        start=document.mentions.start, end=document.mentions.end, head=document.syntactic_heads()
    )
    for step in (_add_anatomy, _add_grammar, _add_context, _add_words, _add_voices, _add_repeats):
        step(mentions)
    return mentions


def bags_of(*columns: Longs) -> Bags:
    """Bags that hold each mention's values in a few columns."""
    values = np.stack(columns, axis=1).ravel()
    start = np.arange(0, len(values), len(columns))
    return Bags(values, start, start + len(columns))


def bucket(counts: Longs) -> Longs:
    """Small counts as they are, and larger ones ever more coarsely."""
    return _SIZE_EDGES.searchsorted(counts, side="right")


def _within(mentions: Attributes, token: Longs) -> Longs:
    return np.where((mentions["start"] <= token) & (token < mentions["end"]), token, -1)


def _add_anatomy(mentions: Attributes) -> None:
    """The tokens that play a part inside each mention, and their words."""
    tokens, head = mentions.tokens, mentions["head"]
    flats = np.flatnonzero(tokens.role == Role.FLAT)
    last_flat = np.full(len(tokens.role), -1)
    last_flat[tokens.parent[flats]] = flats
    # A name's syntactic head is its first word, but it is known by its last.
    core = np.maximum(_within(mentions, last_flat[head]), head)
    determiner, possessor, compound, modifier, conjunct = (
        _within(mentions, tokens.child(role, head))
        for role in (Role.DETERMINER, Role.POSSESSOR, Role.COMPOUND, Role.MODIFIER, Role.CONJUNCT)
    )
    mentions.add(
        index=np.arange(len(head)),
        core=core,
        head_at=head + 1,
        determiner_token=determiner,
        compound_token=compound,
        head_word=tokens.word[head],
        head_lemma=tokens.lemma[head],
        core_word=tokens.word[core],
        core_lemma=tokens.lemma[core],
        stem=tokens.stems[tokens.lemma_id[core]],
        ending=tokens.endings[tokens.form[core]],
        shape=tokens.shapes[tokens.form[core]],
        upos=tokens.upos[head],
        xpos=tokens.xpos[head],
        first_word=tokens.word[mentions["start"]],
        first_tag=tokens.upos[mentions["start"]],
        last_word=tokens.word[mentions["end"] - 1],
        determiner=tokens.word[determiner],
        possessor=tokens.word[possessor],
        compound=tokens.lemma[compound],
        modifier=tokens.lemma[modifier],
        is_coordinated=conjunct >= 0,
        length=bucket(mentions["end"] - mentions["start"]),
        tail_length=bucket(mentions["end"] - core - 1),
    )


def _add_grammar(mentions: Attributes) -> None:
    """Form, kind, number, gender and person."""
    tokens, head = mentions.tokens, mentions["head"]
    word_class, features = tokens.word_class[head], tokens.morphology(head)
    is_pronoun = (word_class == WordClass.PRON) | (word_class == WordClass.DET)
    is_pronoun |= tokens.is_empty[head] & (word_class != WordClass.VERB)
    english = tokens.english_pronoun(head) * is_pronoun
    is_definite = tokens.morphology(mentions["determiner_token"])["is_definite"] > 0
    form = np.full(len(head), int(Form.CLAUSE))
    is_noun = (word_class == WordClass.NOUN) | (mentions["determiner"] != 0)
    form[is_noun] = Form.BARE
    form[mentions["determiner"] != 0] = Form.INDEFINITE
    form[is_definite | (is_noun & (mentions["possessor"] != 0))] = Form.DEFINITE
    form[word_class == WordClass.NUM] = Form.NUMBER
    form[word_class == WordClass.PROPN] = Form.NAME
    form = np.where(is_pronoun, np.where(english > 0, english, features["form"]), form)
    form[is_pronoun & (mentions["is_coordinated"] > 0)] = Form.OTHER_PRONOUN
    number = np.where(english > 0, _NUMBER_OF_FORM[form], features["number"])
    number[mentions["is_coordinated"] > 0] = Number.PLURAL
    gender = _first_known(
        _GENDER_OF_FORM[form],
        features["gender"],
        tokens.english_gender(head),
        tokens.english_gender(mentions["compound_token"]) * (form == Form.NAME),
    )
    mentions.add(
        form=form,
        kind=_KIND_OF_FORM[form],
        is_pronoun=is_pronoun,
        number=number,
        gender=gender,
        person=_PERSON_OF_FORM[form],
        is_possessive=features["is_possessive"],
        is_reflexive=features["is_reflexive"],
        pronoun=form * (form <= Form.THEY),
    )


def _first_known(*columns: Longs) -> Longs:
    known = columns[0]
    for column in columns[1:]:
        known = np.where(known != 0, known, column)
    return known


def _add_context(mentions: Attributes) -> None:
    """Where each mention stands in its sentence and its parse."""
    tokens, head, start, end = mentions.tokens, mentions["head"], mentions["start"], mentions["end"]
    governor, role, sentence = tokens.parent[head], tokens.role[head], tokens.sentence[head]
    has_copula = tokens.child(Role.COPULA, head) >= 0
    subject = tokens.child(Role.SUBJECT, head)
    governor_subject = tokens.child(Role.SUBJECT, governor)
    governor_object = tokens.child(Role.OBJECT, governor)
    # "They made her chair" is about the object; "she became chair" about the subject.
    described = np.where(governor_object >= 0, governor_object, governor_subject)
    described = np.where(has_copula, subject, np.where(role == Role.COMPLEMENT, described, -1))
    sentence_starts = tokens.document.sentence_starts
    ends_so_far = np.maximum.accumulate(np.append(0, end))[:-1]
    mentions.add(
        sentence=sentence,
        role=role,
        deprel=tokens.deprel[head],
        governor=governor,
        governor_at=governor + 1,
        governor_lemma=tokens.lemma[governor],
        governor_tag=tokens.upos[governor],
        governor_deprel=tokens.deprel[governor],
        apposed_at=(governor + 1) * (role == Role.APPOSITION),
        described_at=described + 1,
        clause_subject_at=_clause_subject(tokens, head) + 1,
        has_copula=has_copula,
        preposition=tokens.word[tokens.child(Role.CASE, head)],
        previous_word=tokens.word[start - 1],
        previous_tag=tokens.upos[start - 1],
        next_word=tokens.word[end],
        next_tag=tokens.upos[end],
        place_in_sentence=bucket(start - sentence_starts[sentence]),
        sentence_length=bucket(sentence_starts[sentence + 1] - sentence_starts[sentence]),
        sentence_ending=tokens.word[sentence_starts[sentence + 1] - 1],
        place_in_document=bucket(sentence),
        is_nested=ends_so_far >= end,
        subjects_so_far=np.cumsum(role == Role.SUBJECT),
    )


def _clause_subject(tokens: Tokens, head: Longs) -> Longs:
    """The nearest subject above each head, other than the head itself."""
    subject, ancestor = np.full(len(head), -1), head
    for _ in range(4):
        ancestor = tokens.parent[ancestor]
        found = tokens.child(Role.SUBJECT, ancestor)
        subject = np.where((subject < 0) & (found != head), found, subject)
    return subject


def _add_words(mentions: Attributes) -> None:
    """Hashes of whole phrases, and bags of their words."""
    tokens, start, end = mentions.tokens, mentions["start"], mentions["end"]
    head, core, word_class = mentions["head"], mentions["core"], tokens.word_class
    is_content = (word_class > 0) & (word_class <= WordClass.X)
    content = tokens.lemma * is_content
    is_nominal = 1 - mentions["is_pronoun"]
    initials = sum_spans(tokens.initials[tokens.form] * is_content, start, end)
    is_coordinated = mentions["is_coordinated"]
    mentions.add(
        text=sum_spans(tokens.word * (word_class != WordClass.PUNCT), start, end),
        content=sum_spans(content, start, end),
        phrase=sum_spans(content, start, core + 1),
        # "Cats and dogs" is no match for "cats".
        noun=(mentions["core_lemma"] + is_coordinated) * is_nominal,
        noun_stem=mentions["stem"] * is_nominal,
        modifiers=sum_spans(content, start, head),
        tail=sum_spans(content, core + 1, end),
        names=sum_spans(tokens.word * (word_class == WordClass.PROPN), start, end),
        numbers=sum_spans(tokens.word * (word_class == WordClass.NUM), start, end),
        initials=initials,
        acronym=tokens.capitals[tokens.form[core]],
    )
    stems = tokens.stems[tokens.lemma_id] * is_content
    mentions.bags.update(
        words=Bags(content, start, end),
        stems=Bags(stems, start, end),
        phrase_words=Bags(content, start, core + 1),
        modifier_words=Bags(content, start, head),
        name_words=Bags(tokens.word * (word_class == WordClass.PROPN), start, core + 1),
        heads=bags_of(mentions["head_lemma"] * is_nominal, mentions["core_lemma"] * is_nominal),
    )


def _add_voices(mentions: Attributes) -> None:
    """Speakers and quotations, and whom "I" and "you" stand for."""
    tokens, form = mentions.tokens, mentions["form"]
    voices = find_voices(tokens, mentions["head"])
    is_speaker, is_listener = (
        form == Form.I,
        (form == Form.YOU) | (mentions["role"] == Role.VOCATIVE),
    )
    mentions.add(
        has_speaker=tokens.document.speaker[mentions["head"]] > 0,
        quotation=voices.quotation,
        is_quoted=voices.quotation > 0,
        reporter_at=voices.reporter + 1,
        turn=voices.turn,
        voice=voices.voice,
        listener=voices.listener,
        participant=voices.voice * is_speaker + voices.listener * is_listener,
        # The same pronoun from the same mouth; "he" is the same from any.
        voiced_pronoun=(mentions["pronoun"] + 16 * voices.voice * (form <= Form.YOU))
        * (mentions["pronoun"] > 0),
    )
    names = voices.voice_name * is_speaker + voices.listener_name * is_listener
    mentions.bags["participant_names"] = bags_of(*names)


def _add_repeats(mentions: Attributes) -> None:
    """How each mention's head and wording recur in the document."""
    index = mentions["index"]
    mentions.add(key=_first_known(mentions["noun"], mentions["voiced_pronoun"], mentions["text"]))
    for name in ("key", "content"):
        previous, following, before, after = find_repeats(mentions[name])
        mentions.add(
            **{
                f"{name}_last_seen": bucket((index - previous) * (previous >= 0)),
                f"{name}_before": bucket(before),
                f"{name}_after": bucket(after),
                f"{name}_previous": previous + 1,
                f"{name}_next": following,
            }
        )
    mentions.add(ordinal=index + 1)

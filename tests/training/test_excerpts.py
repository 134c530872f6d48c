import itertools

import numpy as np

import corefx
from corefx.training.excerpts import excerpts, renamed
from tests.resolvers.parsed import parsed


def described(document):
    """Each mention's words, head word and type."""
    words, mentions = document.strings(document.form), document.mentions
    columns = mentions.start, mentions.end, document.syntactic_heads(), mentions.type
    return [
        (words[start:end], words[head], kind)
        for start, end, head, kind in zip(*columns, strict=True)
    ]


def test_an_excerpt_keeps_its_sentences_trees_and_entities(data):
    document = next(each for each in corefx.read(data / "gum/dev.conllu.gz") if "bio" in each.name)
    whole, cut = described(document), list(excerpts(document))
    assert len(cut) > 2
    for excerpt in cut:
        first = document.sentences().index(excerpt.sentences()[0])
        assert excerpt.sentences() == document.sentences()[first : first + 3]
        row_of = {document.mentions.pieces(row)[0]: row for row in range(len(whole))}
        shift = document.sentence_starts[first]
        spans = zip(excerpt.mentions.start + shift, excerpt.mentions.end + shift, strict=True)
        rows = [row_of[span] for span in spans]
        assert described(excerpt) == [whole[row] for row in rows]
        pairs = zip(excerpt.mentions.entity, document.mentions.entity[rows], strict=True)
        assert all((a == c) == (b == d) for (a, b), (c, d) in itertools.combinations(pairs, 2))


def test_renaming_gives_a_person_one_surname_and_leaves_places_alone():
    passage = parsed(
        "Ada/PROPN/nsubj/3/0 Byron/PROPN/flat/1 left/VERB/root/0 Rome/PROPN/obj/3/1",
        "Ada/PROPN/nsubj/2/0 said/VERB/root/0 she/PRON/obj/2/0",
    )
    female = passage.lexicon.add_all(["Gender=Fem"])[0]
    feats = np.where(passage.upos == passage.lexicon.find("PRON"), female, passage.feats)
    copies = renamed([passage.replace(feats=feats)] * 20, np.random.default_rng(0))
    assert {" ".join(each.strings(each.form)) for each in copies} == {
        "Ada Byron left Rome Ada said she",
        "Byron Byron left Rome Byron said she",
    }


def test_renaming_does_not_take_a_noun_with_grammatical_gender_for_a_person():
    passage = parsed(
        "Ana/PROPN/nsubj/3/0 Ruiz/PROPN/flat/1 visita/VERB/root/0 Roma/PROPN/obj/3/1",
        "la/DET/det/2 ciudad/NOUN/nsubj/3/1 duerme/VERB/root/0",
    )
    female = passage.lexicon.add_all(["Gender=Fem"])[0]
    feats = np.where(passage.upos == passage.lexicon.find("NOUN"), female, passage.feats)
    copies = renamed([passage.replace(feats=feats)] * 20, np.random.default_rng(0))
    assert all("Roma" in each.strings(each.form) for each in copies)

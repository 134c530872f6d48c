import itertools

import corefx
from corefx.excerpts import excerpts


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
        skipped = int(document.mentions.start.searchsorted(document.sentence_starts[first]))
        rows = slice(skipped, skipped + len(excerpt.mentions))
        assert described(excerpt) == whole[rows]
        pairs = zip(excerpt.mentions.entity, document.mentions.entity[rows], strict=True)
        assert all((a == c) == (b == d) for (a, b), (c, d) in itertools.combinations(pairs, 2))

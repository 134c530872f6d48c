"""Token rules and the endings of names, as they are learned from a corpus."""

import io
import pickle
import random
from dataclasses import replace

import numpy as np
import pytest

import corefx
from corefx._core.document.batch import Batch
from corefx._core.document.lexicon import Lexicon
from corefx._core.text.stems import documents_without_lemmas, match_names
from corefx.document.batch import document_at
from corefx.text.inputs import as_document
from corefx.text.learning.privacy import Sharing
from corefx.text.learning.stems import learn_name_endings
from corefx.text.learning.tokenizer import learn_token_rules, without_source
from corefx.text.tokenizer import TokenRules, tokenize

SENTENCES = [
    "La Sra. Ruiz vino del=de+el mar .",
    "La ley franco-belga subió 3,5 puntos en la pág. siete .",
    "Quiso mirarse=mirar+se , lavarse=lavar+se y sentarse=sentar+se .",
    "Он жил в г . Туле .",
]


def corpus(sentences, names="abcde"):
    lines = []
    for name in names:
        lines.append(f"# newdoc id = {name}")
        for sentence in [*sentences, f"Vio a {name}{name}z. ayer"]:
            number = 1
            for token in sentence.split():
                spelling, _, parts = token.partition("=")
                if parts:
                    lines.append(f"{number}-{number + 1}\t{spelling}" + "\t_" * 8)
                for word in (parts or spelling).split("+"):
                    lines.append(f"{number}\t{word}" + "\t_" * 8)
                    number += 1
            lines.append("")
    data = io.BytesIO("\n".join([*lines, ""]).encode())
    return list(map(without_source, corefx.read(data, format="conllu")))


@pytest.fixture(scope="module")
def rules():
    return learn_token_rules(corpus(SENTENCES))


@pytest.mark.kernel
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Vi a la Sra. Gil. La vi.", "Vi a la Sra. Gil . | La vi ."),
        ("Ver la pág. Dos y la pág. La otra no.", "Ver la pág. Dos y la pág. | La otra no ."),
        ("Он был в г. Москве.", "Он был в г. Москве ."),
        ("Del mar. 20 del Dr. Paz", "De el mar . | 20 de el Dr. Paz"),
        ("Un ítalo-suizo dio 2,25", "Un ítalo-suizo dio 2,25"),
        ("Al irse quiso quedarse en Larse", "Al irse quiso quedar se en Larse"),
        ("ce dont", "ce dont"),
    ],
)
def test_text_is_cut_as_the_corpus_was(rules, text, expected):
    assert " | ".join(map(" ".join, tokenize(text, rules=rules).sentences())) == expected


def test_what_one_document_says_is_not_stored(rules):
    assert "pág" in rules.abbreviations and "aaz" not in str(rules.to_state())


def test_a_contraction_keeps_offsets_spans_and_speakers_right(rules):
    text = "Vino.Del mar a mirarse"
    document = as_document(text, [(0, 5, "A"), (5, 22, "B")], [(5, 11)], rules)
    words = document.strings(document.form)
    assert words == ["Vino", ".", "De", "el", "ma", "r", "a", "mirar", "se"]
    assert [text[a:b] for a, b in document.offsets] == [*words[:2], "", "Del", *words[4:]]
    assert document.strings(document.speaker) == list("AABBBBBBB")
    assert (document.mentions.start[0], document.mentions.end[0]) == (3, 5)


@pytest.mark.kernel
def test_any_text_is_covered_in_order():
    rules = TokenRules(
        enclitics=[["a", "é"]], contractions=[["a", "x", "y", "z"], ["éa", "é", "a"]], titles=["é"]
    )
    draw = random.Random(0)
    for _ in range(300):
        text = "".join(draw.choices("aaéA. '\n", k=draw.randrange(12)))
        offsets = tokenize(text, rules=rules).offsets
        assert "".join(text[a:b] for a, b in offsets) == "".join(text.split())
        assert (np.diff(offsets.ravel()) >= 0).all()


def test_a_model_keeps_and_uses_its_rules(rules):
    english = corefx.load()
    syntax = replace(english._front_end.syntax, name_endings=("om",))
    front_end = replace(english._front_end, token_rules=rules, syntax=syntax)
    loaded = corefx.Pipeline._of(english.resolver, pickle.loads(pickle.dumps(front_end)))
    for speakers in (None, [(0, 3, "A")]):
        document = loaded.resolve("Ivan met Ivanom del Rio.", speakers=speakers).document
        assert document.strings(document.lemma)[:5] == ["Ivan", "meet", "Ivan", "de", "el"]


def names(pairs):
    document = corefx.Document.from_sentences([[form for form, _ in pairs]])
    lexicon = document.lexicon.copy()
    lemma, upos = lexicon.add_all(b for _, b in pairs), lexicon.add_all(["PROPN"] * len(pairs))
    return document.replace(lexicon=lexicon, lemma=lemma, upos=upos)


def test_endings_are_learned_only_where_names_inflect():
    inflected = [(stem + "ы", stem + "а") for stem in ("Анн", "Вер", "Ян")] + [("Петру", "Петр")]
    for plain, expected in ((4, ("а", "ы")), (40, ())):
        document = names(inflected + [("Иван", "Иван")] * plain)
        sharing = Sharing(document, np.arange(len(document), dtype=np.int32))
        assert learn_name_endings(document, sharing) == expected


def matched(words, endings):
    batch = Batch()
    batch.add(names([(word, word) for word in words]), wants_syntax=True)
    assert documents_without_lemmas(batch) == []
    match_names(batch, [0], Lexicon(endings))
    batch.find_heads()
    document = document_at(batch, 0, "")
    return document.strings(document.lemma)


@pytest.mark.kernel
def test_names_with_one_stem_get_one_lemma():
    words = ["Вера", "Ирак", "Веры", "Иран", "Ираком", "веры"]
    assert matched(words, ["а", "ы", "ом"]) == ["Вера", "Ирак", "Вера", "Иран", "Ирак", "веры"]
    draw, endings = random.Random(0), ["a", "éa", "aaa"]
    for _ in range(100):
        words = ["É" + "".join(draw.choices("aé", k=draw.randrange(6))) for _ in range(8)]
        lemma_of, expected = {}, []
        for word in words:
            cut = (word.removesuffix(ending) for ending in endings)
            stems = [word, *(stem for stem in cut if len(stem) >= 3)]
            expected.append(next((lemma_of[stem] for stem in stems if stem in lemma_of), word))
            lemma_of = dict.fromkeys(stems, expected[-1]) | lemma_of
        assert matched(words, endings) == expected

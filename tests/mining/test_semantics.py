import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import corefx
from corefx import CorefxWarning, InputError, Miner
from corefx._core.knowledge.semantics import Givenness, SemanticClass, Usage
from corefx._core.mining.observations import Label, Relation, observe
from corefx._core.text.categories import Gender
from corefx.document.batch import borrowed_batch
from corefx.document.mentions import Mentions
from corefx.features.attributes import describe_batch
from corefx.knowledge.keys import find_rows
from corefx.knowledge.words import WordKnowledge
from corefx.mining import miner
from corefx.mining.observations import add_up, count_articles, joined, words_of
from corefx.mining.seeds import SEED_NOUNS
from corefx.mining.semantics import induce_semantics
from corefx.text.token_facts import word_lists
from tests.knowledge.semantics import pairs_of
from tests.mining.corpus import write_corpus
from tests.resolvers.parsed import clause, parsed

HERE = Path(__file__).parent
NO_VECTORS = WordKnowledge.empty().hashes, WordKnowledge.empty().vectors
GERMAN = "Die alte Brücke wurde im Winter geschlossen. Niemand wollte sie mehr reparieren."


def observed(*sentences):
    """Each mention takes in the rest of its name."""
    document = parsed(*sentences)
    is_flat = np.append(document.deprel == document.lexicon.find("flat"), False)
    start, end = document.mentions.start, document.mentions.end
    with borrowed_batch() as batch:
        batch.add(document.replace(mentions=Mentions.build(start, end + is_flat[end])))
        batch.find_heads()
        return observe(batch, word_lists(), describe_batch(batch, None).rows)[0]


def copula(name, noun):
    return f"{name}/PROPN/nsubj/3/0 is/AUX/cop/3 {noun}/NOUN/root/0/1"


def person(given, pronoun):
    return f"{given}/PROPN/nsubj/3/0 Ek/PROPN/flat/1 left/VERB/root/0", clause(pronoun)


AND_OTHER = "awl/NOUN/root/0/0 other/ADJ/amod/3 tool/NOUN/conj/1/1"
THE_CLUB = "The/DET/det/2 club/NOUN/nsubj/3/1 won/VERB/root/0"
NICKNAMED = 'Robert/PROPN/root/0/0 "/PUNCT/punct/3 Bob/PROPN/dep/1 "/PUNCT/punct/3 Ek/PROPN/dep/1'


@pytest.mark.kernel
@pytest.mark.parametrize(
    ("sentences", "kind", "word", "label"),
    [
        ([copula("Oslo", "city")], Usage.AS_NAME, "oslo", "city"),
        (["Oslo/PROPN/root/0/0 city/NOUN/appos/1/1"], Usage.AS_NAME, "oslo", "city"),
        (["city/NOUN/root/0/0 Oslo/PROPN/appos/1/1"], Usage.AS_NAME, "oslo", "city"),
        (
            ["tool/NOUN/root/0/0 such/ADP/case/3 awl/NOUN/nmod/1/1 saw/NOUN/conj/3/2"],
            *(Relation.HYPERNYM, "saw", "tool"),
        ),
        (
            [AND_OTHER],
            Relation.HYPERNYM,
            "awl",
            "tool",
        ),
        (
            [clause("Rovers"), THE_CLUB],
            Relation.RESUMED,
            "rovers",
            "club",
        ),
        ([copula("Oslo", "city"), clause("Oslo")], Usage.AS_VERB_OF_SUBJECT, "left", "city"),
        (person("Ines", "she"), Usage.AS_FIRST_WORD, "ines", Label.SAID_SHE),
        ([NICKNAMED], Relation.NICKNAME, "bob", "robert"),
    ],
)
def test_each_pattern_is_observed(sentences, kind, word, label):
    label = words_of(label)[0] if isinstance(label, str) else label
    assert [kind, words_of(word)[0], label] in observed(*sentences).tolist()


def test_an_article_counts_once_however_often_it_says_a_thing():
    rows = np.random.default_rng(0).integers(0, 3, (6, 30, 3), dtype=np.uint32)
    total = add_up([count_articles(rows[:2]), count_articles(rows[2:])])
    articles = [set(map(tuple, article.tolist())) for article in rows]
    expected = {row: sum(row in each for each in articles) for row in set.union(*articles)}
    assert {tuple(row): count for *row, count in total.tolist()} == expected


def test_semantics_hold_what_several_articles_share_and_nothing_of_one_person():
    seeds = observed(*map(clause, " ".join(SEED_NOUNS.values()).split()))
    shared = [
        observed(copula("Oslo", "city"), copula("Ek", "singer"), NICKNAMED),
        observed(*person("Ines", "she")),
        observed(*person("Robert", "he")),
        observed(*person("Bob", "he")),
        observed(*person("Kim", "he")),
        observed(*person("Kim", "she")),
    ]
    rare = observed(copula("Zorbu", "city"))
    batches = [count_articles([seeds, *shared] * 5), count_articles([rare] * 2)]
    semantics = induce_semantics(lambda: batches, *NO_VECTORS)
    oslo, zorbu = find_rows(semantics.keys, joined(Usage.AS_NAME, words_of("oslo zorbu")))
    assert semantics.weights[oslo].argmax() == SemanticClass.SETTLEMENT and not zorbu
    given = find_rows(semantics.keys, joined(Usage.AS_FIRST_WORD, words_of("ines robert kim")))
    assert semantics.facts[given, 0].tolist() == [Gender.FEMALE, Gender.MALE, 0]
    assert (semantics.facts[given, 1] == Givenness.ONLY_GIVEN).all()
    assert semantics.descriptions.tolist() == pairs_of("oslo city").tolist()
    assert semantics.nicknames.tolist() == pairs_of("bob robert").tolist()
    assert induce_semantics(lambda: batches[1:], *NO_VECTORS) is None


def test_mining_gives_a_table_its_semantics(tmp_path):
    text = " ".join(f"Orvex is a {noun}." for noun in " ".join(SEED_NOUNS.values()).split())
    (tmp_path / "a.jsonl").write_text((json.dumps({"text": f"Lund is a city. {text}"}) + "\n") * 3)
    semantics = Miner().mine(tmp_path / "a.jsonl", tmp_path / "t").words.semantics
    assert np.isin(pairs_of("lund city"), semantics.descriptions).all()


def test_another_language_is_refused_and_a_stray_article_is_left_out(tmp_path):
    (tmp_path / "de.txt").write_text(GERMAN, "utf-8")
    skipped = r"de\.txt, line 1: skipped an article: it is in another language"
    with pytest.warns(CorefxWarning, match=skipped), pytest.raises(InputError, match="like 'de'"):
        Miner().mine(tmp_path / "de.txt", tmp_path / "t")
    assert not (tmp_path / "t").exists()
    english = write_corpus(tmp_path / "en.jsonl", range(3))
    with pytest.warns(CorefxWarning, match=skipped):
        table = Miner(words=False).mine([tmp_path / "de.txt", english], tmp_path / "t")
    assert (table.source.articles, table.source.damaged) == (3, 1) and "brücke" not in table


def mine_from_journal(version, folder, monkeypatch):
    monkeypatch.setattr(miner, "extract", None)
    monkeypatch.setattr("corefx.mining.induction.MIN_FREQUENCY", 1)
    work = shutil.copytree(HERE / f"version-{version}" / "work", folder / "work")
    pipeline = corefx.load(HERE.parent / "models" / "v1-pipeline.model")
    return Miner(pipeline=pipeline).mine(HERE / "version-1" / "texts", folder / "t", work=work)


def test_a_journal_of_version_1_says_what_it_lacks(tmp_path, monkeypatch):
    with pytest.warns(CorefxWarning, match="add nothing to the semantics"):
        assert mine_from_journal(1, tmp_path, monkeypatch).total == 32


def test_a_journal_of_version_2_is_reused(tmp_path, monkeypatch):
    assert mine_from_journal(2, tmp_path, monkeypatch).count("tom", "he") == 2


def test_a_journal_of_a_later_version_is_refused_and_kept(tmp_path):
    (work := tmp_path / "t.work").mkdir()
    (batch := work / f"{'0' * 32}.v3.batch").touch()
    with pytest.raises(corefx.ModelError, match=r"t\.work: .* version 3, .* upgrade corefx"):
        Miner().mine(HERE / "version-1" / "texts", tmp_path / "t")
    assert list(work.iterdir()) == [batch]

import itertools
from pathlib import Path

import numpy as np
import pytest

import corefx
from corefx.document.mentions import Mentions
from corefx.pipeline import pipeline
from corefx.training.examples import _label

EXAMPLES = Path(__file__).parents[2] / "examples"
TINY, STORY = EXAMPLES / "tiny.conllu", EXAMPLES / "story.txt"
DOGS = "The dog found a bakery. The dog loved the bakery."


@pytest.fixture(scope="module")
def tiny():
    return list(corefx.read(TINY))


@pytest.fixture
def stored(tmp_path):
    def bytes_of(trained):
        trained.save(tmp_path / "model")
        return (tmp_path / "model").read_bytes()

    return bytes_of


def bare(document):
    tokens = corefx.Document.from_sentences(document.sentences(), name=document.name)
    return tokens.replace(mentions=document.mentions)


def conll(trained, documents, key=None, mentions="detect"):
    results = trained.pipe(documents, mentions=mentions)
    return corefx.score(key or documents, [result.document for result in results]).conll


@pytest.mark.parametrize("method", ["samplerank", "sucre"])
def test_a_saved_model_is_complete_and_has_learned(tiny, tmp_path, monkeypatch, method):
    corefx.train(TINY, method).save(tmp_path / "model")
    monkeypatch.setattr(pipeline, "english_front_end", None)
    assert conll(corefx.load(tmp_path / "model"), list(map(bare, tiny)), tiny) > 0.6


def test_the_seed_decides_the_model(tiny, stored):
    first = stored(corefx.train(TINY, seed=1))
    watched = corefx.train(tiny, corefx.SampleRankResolver(seed=1), seed=1, dev=tiny)
    watched.resolver._provenance["dev"] = None
    assert first == stored(watched)
    assert first != stored(corefx.train(TINY, seed=2))


def test_a_corpus_without_syntax_borrows_the_english_parser(tiny):
    trained = corefx.train(map(bare, tiny))
    ours, english = (each.resolve(STORY.read_text()).document for each in (trained, corefx.load()))
    assert ours.strings(ours.upos) == english.strings(english.upos)
    assert conll(trained, tiny) > 0.6


def test_one_parsed_document_does_not_replace_the_english_parser(tiny):
    trained = corefx.train([tiny[0], *map(bare, tiny[1:])], "head-match")
    assert trained._front_end.syntax is pipeline.english_front_end().syntax


def test_a_few_trees_of_another_language_do_replace_it(data):
    first, *rest = itertools.islice(corefx.read(data / "corefud/es_ancora/dev.conllu.gz"), 5)
    trained = corefx.train([first, *map(bare, rest)], "head-match")
    assert trained._front_end.syntax is not pipeline.english_front_end().syntax


def test_unlabelled_documents_teach_nothing_about_mentions(tiny, stored):
    unlabelled = [bare(each).replace(mentions=Mentions.build()) for each in tiny]
    with pytest.warns(corefx.CorefxWarning, match="6 of 12 documents have no mentions"):
        mixed = corefx.train([*unlabelled, *tiny])
    assert stored(mixed) == stored(corefx.train(tiny))


def test_dev_may_be_an_iterator(tiny):
    def notes(dev):
        found = []
        corefx.train(tiny, dev=dev, progress=lambda *report: found.extend(report[3:]))
        return found

    assert notes(iter(tiny)) == notes(tiny) != []


def test_a_treebank_gives_a_corpus_without_syntax_its_own_parser(tiny, monkeypatch):
    monkeypatch.delattr("corefx.training.preparation.english_front_end")
    assert conll(corefx.train(map(bare, tiny), syntax=TINY), tiny) > 0.6


def test_without_singletons_the_resolver_learns_from_detected_mentions(tiny):
    class Spy(corefx.SingletonResolver):
        def fit(self, documents, **_):
            self.sizes = [
                len(cluster) for each in documents for cluster in each.mentions.clusters()
            ]
            return self

    def linked_only(document):
        entity = document.mentions.entity
        return document.replace(mentions=document.mentions.select(np.bincount(entity)[entity] > 1))

    for mentions, smallest in ("detect", 1), ("given", 2):
        sizes = corefx.train(map(linked_only, tiny), Spy(), mentions=mentions).resolver.sizes
        assert min(sizes) == smallest < max(sizes)


def test_a_detected_span_with_a_wrong_edge_can_keep_its_entity(tiny):
    truth = tiny[0]
    mentions, heads = truth.mentions, truth.syntactic_heads()
    detected = truth.replace(mentions=Mentions.build(heads, heads + 1))
    exact, by_head = (_label(detected, truth, flag).mentions for flag in (False, True))
    assert len(exact.clusters()) > len(by_head.clusters()) == len(mentions.clusters())


def test_ainf_needs_no_corpus():
    assert ["The dog", "The dog"] in corefx.train(method="ainf").resolve(DOGS).get_clusters()


def test_unsel_learns_from_raw_text():
    assert corefx.train([STORY] * 3, "unsel").resolve(STORY.read_text()).clusters


def test_unsel_reads_no_labels(tiny, stored):
    def scrambled(document):
        spans = document.mentions
        entity = np.arange(len(spans)) % 3
        return document.replace(mentions=Mentions.build(spans.start, spans.end, entity=entity))

    assert stored(corefx.train(tiny, "unsel")) == stored(
        corefx.train(map(scrambled, tiny), "unsel")
    )


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ([], {}, "needs a corpus"),
        ([STORY], {}, "story.txt: the corpus has no entity"),
        ([TINY, "magic"], {}, "unknown method"),
        ([TINY, "sucre"], {"passes": 3}, "sucre has no setting passes"),
        ([TINY], {"seed": -1}, "seed"),
        ([TINY], {"dev": STORY}, "story.txt: .*no entity"),
        ([TINY], {"syntax": STORY}, "story.txt: .*no trees"),
        ([TINY, "unsel"], {"syntax": TINY}, "English front end"),
        ([[1]], {}, "corpus takes paths or Documents, not int"),
        ([None], {}, "corpus takes .* not NoneType"),
        ([b"a.conllu"], {}, "corpus takes .* not bytes"),
        ([{"text": "Hi."}], {}, "corpus takes .* not dict"),
        ([TINY], {"dev": 3}, "dev takes"),
        ([TINY], {"syntax": True}, "syntax takes"),
        ([TINY, ["sucre"]], {}, "method must be"),
        ([TINY, corefx.SucreResolver], {}, "method must be"),
        ([TINY], {"seed": "1"}, "seed"),
        ([TINY], {"thorough": "no"}, "thorough must be"),
        ([TINY], {"progress": True}, "progress must be"),
        ([TINY], {"associations": 3}, "associations"),
        ([TINY], {"mentions": None}, "mentions must be"),
        ([TINY], {"passes": "3"}, "passes"),
        ([TINY], {"preset": []}, "preset"),
        ([TINY], {"update": []}, "update"),
        ([TINY], {"proposer": 3}, "proposer"),
        ([TINY], {"signal": 3}, "signal"),
        ([TINY], {"steps": "3"}, "steps"),
        ([TINY], {"steps_per_mention": "3"}, "steps"),
    ],
)
def test_mistakes_are_named(arguments, options, message):
    with pytest.raises(corefx.CorefxError, match=message):
        corefx.train(*arguments, **options)


@pytest.mark.parametrize("corpus", ["es_ancora", "ru_rucor"])
def test_another_language_with_zeros_or_discontinuous_mentions(data, corpus):
    documents = list(itertools.islice(corefx.read(data / f"corefud/{corpus}/dev.conllu.gz"), 3))
    trained = corefx.train(documents, mentions="given")
    baseline = corefx.Pipeline(corefx.HeadMatchResolver())
    assert conll(trained, documents, mentions="given") > conll(
        baseline, documents, mentions="given"
    )
    assert conll(trained, documents) > 0.3


def test_excerpts_of_nameless_documents_stay_in_the_folds_of_their_texts(data):
    texts = [each for each in corefx.read(data / "gum/dev.conllu.gz") if "bio" in each.name]
    names = []

    class Watched(corefx.SampleRankResolver):
        def fit(self, documents, **options):
            names.extend(document.name for document in documents)
            return self

    corefx.train([each.replace(name="") for each in texts], Watched(), thorough=True)
    assert len(names) > len(texts) == len(set(names))


def test_a_corpus_without_singletons_also_prepares_the_ranker_for_given_mentions(data):
    documents = list(itertools.islice(corefx.read(data / "ontogum/dev.conllu.gz"), 4))
    sizes = []

    class Watched(corefx.SampleRankResolver):
        def fit(self, examples, **options):
            sizes.extend((each.name, len(each.mentions)) for each in examples)
            return self

    corefx.train(documents, Watched())
    assert set(sizes) > {(each.name, len(each.mentions)) for each in documents}

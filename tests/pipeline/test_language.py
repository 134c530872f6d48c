"""A document that is clearly not in the model's language is refused, and no other is."""

import json
import lzma
from dataclasses import replace

import pytest

import corefx
from corefx.document.batch import borrowed_batch
from corefx.pipeline import driver
from corefx.text.inputs import as_document
from corefx.text.language import language_of, other_language
from corefx.text.tokenizer import tokenize_batch
from tests.cli.conftest import cli  # noqa: F401

KEYS = "Ada lost her keys. She found them later."
FOREIGN = {
    "de": "Anna rief ihren Bruder. Komm her, sagte sie, und er kam sofort nach Hause.",
    "fr": "Marie a perdu ses clés hier soir. Elle les a retrouvées dans la cuisine.",
    "es": "María perdió sus llaves ayer por la tarde. Las encontró después en la cocina.",
    "it": "Il presidente ha detto che la legge è in vigore da un anno. Lui non era a casa.",
    "ru": "Мария потеряла свои ключи вчера вечером. Потом она нашла их на кухне.",
    "zh": "玛丽昨天晚上丢了她的钥匙。\n\n后来她在厨房里找到了它们，她非常高兴。",
}


@pytest.fixture(scope="module")
def english():
    return corefx.load()


def refusals(english, inputs):
    """Only the stages up to the check."""
    errors = {}
    with borrowed_batch() as batch:
        sources, _ = driver._add_all(batch, english._job("detect"), inputs, errors)
        tokenize_batch(batch)
        doubtful = english._front_end.doubtful_documents(batch, only_unparsed=False)
        driver._refuse_foreign(batch, doubtful, "en", sources, errors)
    return errors


def test_an_english_sentence_may_be_mostly_foreign_titles(english):
    titles = '"Les clés perdues dans la cuisine", "Une très longue nuit sans sommeil"'
    assert not refusals(english, [f'She wrote {titles} and "Elle les a retrouvées hier soir".'])


def test_one_sentence_in_another_script_is_refused(english):
    assert refusals(english, ["Мария потеряла свои ключи вчера вечером."])


@pytest.mark.kernel
@pytest.mark.parametrize("language", FOREIGN)
def test_another_language_is_refused_like_any_bad_document(english, language):
    text, cause = FOREIGN[language], f"another language .it looks like '{language}'"
    for source in text, as_document(text).sentences():
        with pytest.raises(corefx.InputError, match=cause):
            english.resolve(source)
    with pytest.warns(corefx.CorefxWarning, match=f"skipped input 2: it is in {cause}"):
        before, bad, after = english.pipe([KEYS, text, KEYS], on_error="skip")
    assert bad.error and not bad.mentions
    assert before.get_clusters() == after.get_clusters() != []


def test_the_command_names_the_line_and_fails(cli, tmp_path):  # noqa: F811
    texts = tmp_path / "texts.jsonl"
    texts.write_text("".join(json.dumps({"text": t}) + "\n" for t in (KEYS, FOREIGN["de"], KEYS)))
    stopped = cli("resolve", texts, "-o", tmp_path / "out.jsonl")
    assert stopped.status and "line 2" in stopped.err and "another language" in stopped.err
    skipped = cli("resolve", texts, "--on-error", "skip")
    first, second, third = map(json.loads, skipped.out.splitlines())
    assert first["clusters"] == third["clusters"] != [] and "another language" in second["error"]


@pytest.mark.parametrize(
    "text",
    [
        'She said "je ne sais quoi" and he laughed at her.',
        "lol idk u gonna b there 2nite? tbh im sooo tired smh",
        "Oluwaseun Adeyemi, Nguyễn Hương, Przemysław Żak. They left.",
        "Metformin inhibits hepatic gluconeogenesis. It activates adenosine monophosphate kinase.",
        "kubectl apply -f svc.yaml\n\nnpm i lodash\n\nIt fails.",
    ],
)
def test_unusual_english_is_resolved(english, text):
    assert english.resolve(text).mentions


@pytest.mark.parametrize("split", ["train", "dev"])
@pytest.mark.parametrize("corpus", ["gum/{}.conllu.gz", "ewt/{}.conllu.gz", "litbank/{}.conll.gz"])
def test_no_document_of_an_english_corpus_is_refused(english, data, corpus, split):
    documents = list(corefx.read(data / corpus.format(split)))
    assert documents and refusals(english, documents) == {}


def test_no_novel_is_refused(english, data):
    with lzma.open(data / "novels/dev.jsonl.xz", "rt", encoding="utf-8") as file:
        novels = [json.loads(line)["text"] for line in file]
    assert novels and refusals(english, novels) == {}


@pytest.mark.parametrize(("corpus", "language"), [("es_ancora", "es"), ("ru_rucor", "ru")])
def test_every_document_of_a_foreign_corpus_is_refused(english, data, corpus, language):
    documents = list(corefx.read(data / "corefud" / corpus / "dev.conllu.gz"))
    assert language_of(documents) == language
    # One short sentence may be a title or a quotation.
    longer = [document for document in documents if len(document.sentences()) > 1]
    assert len(refusals(english, longer)) == len(longer) > 10


def test_a_models_language_is_stored_and_only_english_is_rewritten(english, tmp_path):
    front_end = replace(english._front_end, language="de")
    corefx.Pipeline._of(corefx.HeadMatchResolver(), front_end).save(tmp_path / "model")
    german = corefx.load(tmp_path / "model")
    result = german.resolve(FOREIGN["de"])
    with pytest.raises(corefx.UsageError, match=r"only English.*'de'"):
        result.rewrite()
    with pytest.raises(corefx.InputError, match=r"looks like 'fr'.*for 'de'"):
        german.resolve(FOREIGN["fr"])


def test_a_bare_resolver_takes_parses_of_any_language_but_does_not_rewrite_them(data):
    bare = corefx.Pipeline(corefx.HeadMatchResolver())
    spanish = next(corefx.read(data / "corefud/es_ancora/dev.conllu.gz"))
    result = bare.resolve(spanish, mentions="given")
    assert result.clusters
    with pytest.raises(corefx.UsageError, match="only English"):
        result.rewrite()
    with pytest.raises(corefx.InputError, match="another language"):
        bare.resolve(FOREIGN["es"])


def test_close_languages_are_not_told_apart():
    text = "Hun mistede sine nøgler i går aftes. Bagefter fandt hun dem i køkkenet hos sin søster."
    assert other_language(as_document(text), "en") == "da"
    assert other_language(as_document(text), "nn") is None

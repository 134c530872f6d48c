import json
from pathlib import Path

import pytest

import corefx

EXAMPLES = Path(__file__).parents[2] / "examples"
TINY = EXAMPLES / "tiny.conllu"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_train_resolve_score(cli):
    status, out, err = cli("train", TINY, "--dev", TINY, "--passes", 3, "-o", "tiny.model")
    assert (status, out) == (0, "") and err.count("CoNLL") == 3
    assert (
        cli("resolve", TINY, "-m", "tiny.model", "--mentions", "given", "-o", "a.conllu").status
        == 0
    )
    assert json.loads(cli("score", TINY, "a.conllu", "--json").out)["conll"] > 0.7


def test_every_flag_reaches_the_resolver(cli):
    settings = {"preset": "paper", "proposer": "single-flip", "update": "mira", "signal": "nmi"}
    settings |= {"steps": 50, "passes": 2, "seed": 3}
    flags = [word for name, value in settings.items() for word in (f"--{name}", value)]
    assert cli("train", "-", *flags, "-o", "a.model", stdin=TINY.read_bytes()).status == 0
    corefx.train(TINY, **settings).save("b.model")
    assert Path("a.model").read_bytes() == Path("b.model").read_bytes()


@pytest.mark.parametrize(("method", "corpus"), [("ainf", []), ("unsel", [EXAMPLES / "story.txt"])])
def test_methods_without_labels_give_ordinary_models(cli, method, corpus):
    assert cli("train", "--method", method, *corpus, "-o", "a.model").status == 0
    assert corefx.load("a.model").resolver.method == method
    assert "]₁" in cli("resolve", EXAMPLES / "story.txt", "-m", "a.model").out


def test_a_bad_document_stops_training_unless_it_is_skipped(cli):
    Path("in.conllu").write_text(TINY.read_text().replace("Entity=e2)|", "", 1))
    status, _, err = cli("train", "in.conllu", "-o", "a.model")
    assert status == 1 and "in.conllu, line" in err and not Path("a.model").exists()
    status, _, err = cli("train", "in.conllu", "-o", "a.model", "--on-error", "skip")
    assert status == 0 and "skipped" in err and "'keys'" in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "in.conllu"], "also an input"),
        (["-o", "nowhere/a.model"], "folder does not exist"),
        (["-o", "."], "name of a file"),
        (["-o", "a.model", "--update", "magic"], "mira"),
        (["-o", "a.model", "--method", "ainf", "--passes", "2"], "no setting passes"),
    ],
)
def test_mistakes_are_found_before_training(cli, arguments, message):
    Path("in.conllu").write_bytes(TINY.read_bytes())
    status, _, err = cli("train", "in.conllu", *arguments)
    assert status == 2 and message in err
    assert [path.read_bytes() for path in Path().iterdir()] == [TINY.read_bytes()]


def test_a_corpus_in_a_named_encoding_gives_the_same_model(cli):
    text = TINY.read_text("utf-8").replace("Ada", "Ада")
    for encoding in ("utf-8", "koi8-r"):
        Path("corpus.conllu").write_bytes(text.encode(encoding))
        assert cli("train", "corpus.conllu", "--encoding", encoding, "-o", encoding).status == 0
    assert "Ада" in text and Path("utf-8").read_bytes() == Path("koi8-r").read_bytes()

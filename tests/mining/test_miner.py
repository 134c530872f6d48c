import collections
import errno
import gzip
import os
import shutil
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import corefx
from corefx import AssociationTable, CorefxError, CorefxWarning, InputError, Miner, UsageError
from corefx.features.attributes import describe
from corefx.features.filters import Filter
from corefx.features.templates import Comparison
from corefx.knowledge import storage
from corefx.knowledge.words import TRAITS
from corefx.mining import extraction, miner, reading
from corefx.pipeline.pipeline import english_front_end
from corefx.text.tokenizer import tokenize
from tests.cluster import local_cluster
from tests.knowledge.tables import counts_of
from tests.mining.corpus import biography, write_corpus
from tests.reference import association as twin

ARTICLES = 60
BATCH = 1000
OLDER = storage.MAGIC + b" of an earlier run"


@pytest.fixture(scope="module", autouse=True)
def small_batches():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reading, "BATCH_CHARACTERS", BATCH)
        yield


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("corpus") / "people.jsonl", range(ARTICLES))


@pytest.fixture(scope="module")
def expected(corpus, tmp_path_factory):
    """The file of an undisturbed run."""
    path = tmp_path_factory.mktemp("expected") / "t.assoc"
    Miner().mine(corpus, path)
    return path


@pytest.fixture
def extracted(monkeypatch):
    """The articles that were really parsed."""
    seen = []

    def extract(recipe, articles):
        seen.extend(articles)
        return extraction.extract(recipe, articles)

    monkeypatch.setattr(miner, "extract", extract)
    return seen


@pytest.mark.kernel
@pytest.mark.parametrize("match_pronouns", [True, False])
def test_the_counts_are_those_of_the_paper(corpus, tmp_path, match_pronouns):
    front_end, counts = english_front_end(), collections.Counter()
    for seed in range(ARTICLES):
        document = front_end.detect(front_end.annotate(tokenize(biography(seed))))
        mentions = describe(document)
        markables = mentions.select(extraction.find_markables(mentions))
        names = "head", "core", "sentence", "is_pronoun", "is_reflexive", "number", "gender"
        columns = {name: markables[name].tolist() for name in names}
        columns["word"] = [
            word.lower() for word in document.strings(document.form[columns["core"]])
        ]
        rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        assert len({row["head"] for row in rows}) == len(rows)
        counts += twin.count_pairs(rows, match_pronouns)
    table = Miner(match_pronouns=match_pronouns, words=False).mine(corpus, tmp_path / "t")
    assert counts_of(table) == counts and counts["smith", "she"] > 10
    assert table.source.articles == ARTICLES
    assert [path.name for path in tmp_path.iterdir()] == ["t"]


def test_gender_and_word_classes_are_induced(expected):
    words = AssociationTable.open(expected).words
    names = ["mary", "john", "bridge", "students", "anna", "novoselov"]
    hashes = corefx.Document.from_sentences([names]).lexicon.hashes()[1:]
    *rows, unknown = words.rows(hashes)
    likely = [TRAITS[words.traits[row].argmax()] for row in rows]
    assert likely == ["she", "he", "it", "they", "she"] and unknown == 0
    mary, _, bridge, _, anna = words.vectors[rows].astype(int)
    assert mary @ anna > mary @ bridge and words.classes[rows].min() > 0


def test_tables_of_parts_merge_into_the_table_of_the_whole(corpus, expected, tmp_path):
    rest = write_corpus(tmp_path / "rest.jsonl", range(25, ARTICLES))
    counter = Miner(words=False)
    parts = counter.mine(corpus, tmp_path / "a", limit=25), counter.mine([rest], tmp_path / "b")
    merged, whole = AssociationTable.merge(parts, tmp_path / "t"), AssociationTable.open(expected)
    assert counts_of(merged) == counts_of(whole) and merged.source == whole.source


@pytest.mark.parametrize("setting", [{"filters": []}, {"match_pronouns": False}])
def test_tables_that_were_counted_differently_do_not_merge(corpus, expected, tmp_path, setting):
    other = Miner(words=False, **setting).mine(corpus, tmp_path / "a", limit=1)
    with pytest.raises(UsageError, match=f"differ in {next(iter(setting))}"):
        AssociationTable.merge([expected, other], tmp_path / "t")


def test_spilling_changes_nothing(corpus, expected, tmp_path):
    cramped = Miner()
    cramped._memory = 4096
    cramped.mine(corpus, tmp_path / "t")
    assert (tmp_path / "t").read_bytes() == expected.read_bytes()


def test_local_workers_change_nothing(corpus, expected, tmp_path):
    Miner(jobs=2).mine(corpus, tmp_path / "t")
    assert (tmp_path / "t").read_bytes() == expected.read_bytes()


def test_markup_is_stripped_in_processes_with_the_same_result(expected, tmp_path, monkeypatch):
    page = "<page><revision><text>{}</text></revision></page>\n"
    pages = "".join(page.format(biography(seed)) for seed in range(ARTICLES))
    (tmp_path / "dump.xml").write_text(f"<mediawiki>\n{pages}</mediawiki>\n")
    # Only this process sees the patch.
    monkeypatch.setattr(extraction, "tokenize_batch", None)
    table = Miner(jobs=2, words=False).mine(tmp_path / "dump.xml", tmp_path / "t")
    assert counts_of(table) == counts_of(AssociationTable.open(expected))


def test_a_cluster_changes_nothing_even_when_a_worker_is_killed(
    corpus, expected, tmp_path, monkeypatch
):
    with local_cluster() as client:
        with monkeypatch.context() as patch, pytest.raises(CorefxError, match="same version"):
            patch.setattr(corefx, "__version__", "99.0")
            Miner(client=client).mine(corpus, tmp_path / "t", limit=1)
        victims = list(client.run(os.getpid).values())[:1]

        def kill_midway(stage, done, total, note=""):
            if stage == "reading articles" and done > 10 and victims:
                os.kill(victims.pop(), signal.SIGKILL)

        Miner(client=client).mine(corpus, tmp_path / "t", progress=kill_midway)
    assert not victims and (tmp_path / "t").read_bytes() == expected.read_bytes()


KILLED_RUN = """
import os, signal, sys
from corefx.mining import miner, reading
def die(stage, done, total, note=""):
    if stage == sys.argv[3] and done > 30:
        os.kill(os.getpid(), signal.SIGKILL)
reading.BATCH_CHARACTERS = int(sys.argv[4])
miner.Miner().mine(sys.argv[1], sys.argv[2], progress=die)
"""


@pytest.mark.parametrize(("stage", "most"), [("reading articles", 30), ("writing the table", 0)])
def test_a_killed_run_resumes(corpus, expected, tmp_path, extracted, stage, most):
    output = tmp_path / "t"
    output.write_bytes(OLDER)
    run = subprocess.run([sys.executable, "-c", KILLED_RUN, corpus, output, stage, str(BATCH)])
    assert run.returncode == -signal.SIGKILL and output.read_bytes() == OLDER
    Miner().mine(corpus, output)
    assert output.read_bytes() == expected.read_bytes() and len(extracted) <= most
    assert [path.name for path in tmp_path.iterdir()] == ["t"]


def test_a_cut_off_file_loses_no_finished_work(corpus, expected, tmp_path, extracted):
    # Readers look at the first 256 KiB before they yield anything.
    padded = corpus.read_bytes().replace(b"}", b" " * 10_000 + b"}")
    packed, path = gzip.compress(padded, compresslevel=0), tmp_path / "people.gz"
    path.write_bytes(packed[:-200])
    with pytest.raises(InputError, match=r"people\.gz.*cut off"):
        Miner().mine(path, tmp_path / "t")
    assert len(extracted) > ARTICLES / 2 and not (tmp_path / "t").exists()
    path.write_bytes(packed)
    Miner().mine(path, tmp_path / "t")
    assert len(extracted) == ARTICLES and (tmp_path / "t").read_bytes() == expected.read_bytes()


def test_a_full_disk_keeps_the_old_table_and_the_work(corpus, tmp_path, extracted, monkeypatch):
    def write_state(stream, state):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "t").write_bytes(OLDER)
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(storage, "write_state", write_state)
        Miner(words=False).mine(corpus, tmp_path / "t")
    assert (tmp_path / "t").read_bytes() == OLDER
    assert Miner(words=False).mine(corpus, tmp_path / "t").source.articles == len(extracted)


def test_stale_or_damaged_work_is_not_reused(corpus, tmp_path, extracted):
    def mine(**settings):
        extracted.clear()
        work = tmp_path / "work"
        return counts_of(Miner(words=False, **settings).mine(corpus, tmp_path / "t", work=work))

    counts = mine()
    batch = next((tmp_path / "work").iterdir())
    data = batch.read_bytes()
    batch.write_bytes(data[:500] + bytes(200) + data[700:])
    assert mine() == counts and 0 < len(extracted) < 10
    near = Filter(Comparison("near", "gap", "sentence"), ("0",))
    assert sum(mine(filters=[near]).values()) < sum(counts.values()) / 2
    assert len(extracted) == ARTICLES


def test_a_journal_of_the_first_release_is_reused(tmp_path, extracted):
    stored = Path(__file__).with_name("version-1")
    work = shutil.copytree(stored / "work", tmp_path / "t.work")
    pipeline = corefx.load(stored.parents[1] / "models" / "v1-pipeline.model")
    table = Miner(pipeline=pipeline, words=False).mine(stored / "texts", tmp_path / "u", work=work)
    assert (table.source.articles, table.total, table.count("tom", "he")) == (4, 32, 2)
    assert not extracted
    Miner(words=False).mine(stored / "texts", tmp_path / "t")
    assert len(extracted) == 4 and not work.exists()


def test_work_is_keyed_on_the_front_end_and_not_on_the_version(
    corpus, tmp_path, extracted, monkeypatch
):
    def parses(**changes):
        extracted.clear()
        counter = Miner(words=False)
        counter._recipe = replace(counter._recipe, **changes)
        counter.mine(corpus, tmp_path / "t", work=tmp_path / "work", limit=2)
        return bool(extracted)

    assert parses()
    monkeypatch.setattr(corefx, "__version__", "99.0")
    assert not parses()
    assert parses(match_pronouns=False)
    assert parses(front_end=replace(english_front_end(), threshold=0.9))


@pytest.mark.parametrize(("output", "work"), [("t", None), ("t", "other"), ("u", "t.work")])
def test_a_second_run_is_kept_out_of_the_firsts_files(corpus, tmp_path, output, work):
    refusals = []

    def run_another(stage, done, total, note=""):
        if stage == "writing the table" and not refusals:
            with pytest.raises(CorefxError, match="in use by another mining run") as refusal:
                Miner().mine(corpus, tmp_path / output, work=work and tmp_path / work)
            refusals.append(refusal)
            assert not (tmp_path / "t.work").stat().st_mode & 0o077

    table = Miner(words=False).mine(corpus, tmp_path / "t", limit=5, progress=run_another)
    assert refusals and table.source.articles == 5
    assert [path.name for path in tmp_path.iterdir()] == ["t"]


def test_a_damaged_article_is_reported_and_counted(corpus, expected, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"text": "cut\n' + corpus.read_text())
    with pytest.warns(CorefxWarning, match=r"in\.jsonl, line 1: skipped an article"):
        table = Miner(words=False).mine(tmp_path / "in.jsonl", tmp_path / "t")
    assert table.source.damaged == 1 and "1 skipped as damaged" in table.summary()
    assert counts_of(table) == counts_of(AssociationTable.open(expected))


@pytest.mark.filterwarnings("ignore:.*skipped an article")
def test_an_input_of_which_much_is_unreadable_gives_no_table(corpus, tmp_path):
    def mine(*inputs, **options):
        return Miner(words=False).mine(inputs, tmp_path / "t", **options).source.damaged

    good, bad = '{"text": "Ada left."}\n', '{"body": "Ada left."}\n'
    (tmp_path / "many").mkdir()
    for name, text in {"a": good + bad * 2, "b": bad * 5000, "many/1": bad, "many/2": bad}.items():
        (tmp_path / f"{name}.jsonl").write_text(text)
    with pytest.raises(InputError, match=r"a\.jsonl: 2 of 3 articles cannot be read.*fields: body"):
        mine(corpus, tmp_path / "a.jsonl")
    with pytest.raises(InputError, match="1,000 of 1,000"):
        mine(tmp_path / "b.jsonl")
    with pytest.raises(InputError, match="2 of 7"):
        mine(tmp_path / "many", corpus, limit=5)
    assert not (tmp_path / "t").exists()
    assert mine(tmp_path / "a.jsonl", max_damaged=0.7) == 2


@pytest.mark.filterwarnings("ignore:.*skipped an article")
@pytest.mark.parametrize("jobs", [1, 2])
def test_reading_ahead_does_not_raise_the_share_of_damaged_articles(tmp_path, jobs):
    foreign = "La abuela vendió su casa porque los nietos ya no querían vivir en el pueblo. " * 6
    english = "The baker left the town. She took the train to the coast. " * 8
    lines = [f'{{"text": "{english}"}}' if number % 33 else "{broken" for number in range(1, 3300)]
    path = tmp_path / "a.jsonl"
    path.write_text("\n".join([f'{{"text": "{foreign}"}}', *lines]), "utf-8")
    source = Miner(words=False, jobs=jobs).mine(path, tmp_path / "t").source
    assert (source.articles, source.damaged) == (3200, 100)


@pytest.mark.parametrize("text", ["...", "He", "no no no no no no", "word " * 3000])
def test_odd_texts_give_a_table(tmp_path, text):
    (tmp_path / "a.txt").write_text(text)
    for _ in range(2):
        # The second time, the table lies in the folder that is mined.
        assert Miner().mine(tmp_path, tmp_path / "t").source.articles == 1


def test_the_work_folder_may_be_the_one_that_is_mined(tmp_path):
    (tmp_path / "a.txt").write_text("Ada left. She won.")
    for _ in range(2):
        source = Miner(words=False).mine(tmp_path, tmp_path / "t", work=tmp_path).source
        assert (source.articles, source.damaged) == (1, 0)


def test_mistakes_are_refused_before_any_work(corpus, tmp_path):
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match="no text"):
        Miner().mine(tmp_path / "empty", tmp_path / "t")
    for output, message in (
        (corpus, "not be replaced"),
        (tmp_path / "no/t", "folder"),
        ("-", "file"),
    ):
        with pytest.raises(UsageError, match=message):
            Miner().mine(corpus, output)
    with pytest.raises(UsageError, match="needs a folder"):
        Miner().mine(corpus, tmp_path / "t", work=corpus)
    with pytest.raises(UsageError, match="pipeline"):
        Miner(pipeline="my.model")
    for wrong in [{"inputs": 5}, {"inputs": [None]}, {"work": 5}, {"format": "conllu"}]:
        with pytest.raises(UsageError, match=next(iter(wrong))):
            Miner().mine(**{"inputs": corpus, "output": tmp_path / "t"} | wrong)
    with pytest.raises(UsageError, match="filters"):
        Miner(filters="abc")
    with pytest.raises(UsageError, match="memory"):
        Miner(memory=0)
    assert [path.name for path in tmp_path.iterdir()] == ["empty"]

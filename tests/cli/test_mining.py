import gzip
import io
import socket
import subprocess
import sys

import pytest

from corefx import AssociationTable
from corefx.cli.app import main
from corefx.integrations import dask
from tests.cluster import local_cluster
from tests.knowledge.tables import make_table
from tests.mining.corpus import write_corpus


def test_mine_then_train_then_resolve(cli, tmp_path):
    corpus, table = write_corpus(tmp_path / "people.jsonl", range(30)), tmp_path / "t.assoc"
    status, _, err = cli("mine", corpus, "-o", table, "--jobs", 1)
    assert status == 0 and "30 articles, " in err
    for method, *inputs in ["ainf"], ["unsel", corpus]:
        model = tmp_path / method
        assert (
            cli("train", "--method", method, "--associations", table, *inputs, "-o", model)[0] == 0
        )
        status, out, _ = cli("resolve", "--model", model, stdin="Mary Smith left. She won.")
        assert status == 0 and "Mary Smith" in out


def test_standard_input_gives_the_same_table(cli, tmp_path):
    corpus = write_corpus(tmp_path / "people.jsonl", range(5))
    cli("mine", corpus, "-o", tmp_path / "file", "-j", 1)
    cli("mine", "-", "-o", tmp_path / "pipe", "-j", 1, stdin=corpus.read_bytes())
    assert (tmp_path / "pipe").read_bytes() == (tmp_path / "file").read_bytes()
    cut = corpus.read_bytes()[:-9]
    assert (
        "standard input, line 5" in cli("mine", "-", "-o", tmp_path / "t", "-j", 1, stdin=cut).err
    )


def test_a_forgotten_output_name_costs_no_corpus(cli, tmp_path):
    first, second = (write_corpus(tmp_path / name, range(2)) for name in ("1.jsonl", "2.jsonl"))
    assert cli("mine", "-o", first, second).status == 2
    assert cli("associations", "shipped", "--prune", first).status == 2
    assert first.read_bytes() == second.read_bytes()


def test_mine_on_a_scheduler_writes_the_same_table(cli, tmp_path):
    corpus = write_corpus(tmp_path / "people.jsonl", range(5))
    cli("mine", corpus, "-o", tmp_path / "local", "--jobs", 1)
    with local_cluster(workers=1) as client:
        cli("mine", corpus, "-o", tmp_path / "dask", "--scheduler", client.scheduler.address)
    assert (tmp_path / "dask").read_bytes() == (tmp_path / "local").read_bytes()


def test_a_scheduler_that_does_not_answer(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(dask, "CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        status, _, err = cli("mine", tmp_path, "-o", tmp_path / "t", "--scheduler", address)
    assert status == 1 and "cannot reach a Dask scheduler" in err


def test_associations(cli, tmp_path):
    path = tmp_path / "t"
    make_table(path, {("obama", "president"): 3, ("obama", "\x1b[2J"): 1, ("city", "it"): 4})
    _, out, _ = cli("associations", path, "Obama")
    assert out.splitlines()[1].split() == ["president", "3", "5.49e-01", "1.0000"]
    assert len(out.splitlines()) == 3 and "\x1b" not in out
    assert "obama" in cli("associations", path, "president", "--anaphor").out
    assert cli("associations", path, "city", "president").out.split()[-3:-1] == ["0", "0.00e+00"]
    assert "3 distinct pairs of 5 heads" in cli("associations", path).out
    status, _, err = cli("associations", path, "novoselov")
    assert status == 1 and "not a head word" in err
    assert cli("associations", path, "--prune", path).status == 2
    assert cli("associations", path, "--prune", tmp_path / "small").status == 0
    assert AssociationTable.open(tmp_path / "small").source.is_pruned


def test_the_shipped_table(cli):
    assert "63,000 articles" in cli("associations", "shipped").out
    assert "presidency" in cli("associations", "shipped", "president").out


def test_associations_prints_any_word_whatever_the_systems_encoding(tmp_path, monkeypatch):
    make_table(tmp_path / "t", {("city", "łódź"): 3, ("he", "it"): 4})
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(output := io.BytesIO(), "cp1252"))
    with pytest.raises(SystemExit) as ending:
        main(["associations", str(tmp_path / "t"), "city"])
    assert not ending.value.code and "łódź" in output.getvalue().decode()


def test_the_format_and_the_encoding_can_be_named(cli, tmp_path):
    (tmp_path / "a.txt").write_bytes('{"text": "Łukasz left. He ran."}\n'.encode("cp1250"))
    options = "--from", "jsonl", "--encoding", "cp1250", "--no-words", "-j", 1
    assert cli("mine", tmp_path / "a.txt", "-o", tmp_path / "t", *options).status == 0
    assert AssociationTable.open(tmp_path / "t").count("Łukasz", "he") == 1


CAPPED = """
import resource, sys
from corefx.cli.app import main
from corefx.mining import miner
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (400 << 20),) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
main(sys.argv[1:])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits")
@pytest.mark.parametrize(
    ("start", "filler", "mebibytes", "end", "cause"),
    [
        (b"<mediawiki>\n<page>", b"a\n", 100, b"", "line 2: the <page> is longer than the limit"),
        (b'<doc id="1">', b"\n", 100, b"", "line 1: the <doc> is longer than the limit"),
        (b"<mediawiki>\n<page>", b"<a/>", 40, b"</page></mediawiki>", "2,000,000 tags"),
    ],
    ids=["page", "doc", "tags"],
)
def test_an_oversized_page_is_refused_in_little_time_and_memory(
    tmp_path, start, filler, mebibytes, end, cause
):
    mebibyte = gzip.compress(filler * ((1 << 20) // len(filler)))
    (tmp_path / "in.gz").write_bytes(
        gzip.compress(start) + mebibyte * mebibytes + gzip.compress(end)
    )
    command = [
        sys.executable,
        "-c",
        CAPPED,
        "mine",
        tmp_path / "in.gz",
        "-o",
        tmp_path / "t",
        "-j1",
    ]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 1 and cause in run.stderr

"""Real processes that are interrupted, killed, starved of disk or left without a reader."""

import gzip
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

resource = pytest.importorskip("resource")

EXAMPLES = Path(__file__).parents[2] / "examples"
STORY = (EXAMPLES / "story.txt").read_text("utf-8")
PATIENCE = 60
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}


@pytest.fixture
def old(tmp_path):
    """An existing output file, which must come through unharmed."""
    path = tmp_path / "out" / "old"
    path.parent.mkdir()
    # It starts as a model does, so that `train` may replace it.
    path.write_text("PK\3\4precious")
    yield path
    assert path.read_text() == "PK\3\4precious"


@pytest.fixture
def batch(tmp_path):
    path = tmp_path / "batch.jsonl"
    path.write_text((json.dumps({"text": STORY}) + "\n") * 20_000)
    return path


@pytest.fixture
def start():
    started = []

    def run(*arguments, limits=(), **options):
        def prepare():
            # A shell makes its background jobs ignore Ctrl-C.
            signal.signal(signal.SIGINT, signal.default_int_handler)
            for name, limit in dict(limits).items():
                resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (limit, limit))

        command = [sys.executable, "-B", "-m", "corefx", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        started.append(subprocess.Popen(command, text=True, preexec_fn=prepare, **pipes))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.communicate()


def finish(process):
    _, err = process.communicate(timeout=PATIENCE)
    assert "Traceback" not in err and "Exception" not in err
    return process.returncode, err


def wait_for_draft(folder):
    deadline = time.monotonic() + PATIENCE
    while not any(path.stat().st_size for path in folder.glob(".*.part")):
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("stop", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)]
)
def test_stopping_resolve_harms_no_file(start, batch, old, stop, status):
    process = start("resolve", batch, "-o", old, "--jobs", 2)
    wait_for_draft(old.parent)
    process.send_signal(stop)
    assert finish(process)[0] == status
    assert stop == signal.SIGKILL or list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_stopping_train_harms_no_file(start, old, stop, status):
    corpus = EXAMPLES / "tiny.conllu"
    process = start("train", corpus, "--dev", corpus, "--passes", 10**6, "-o", old)
    assert any("CoNLL" in line for line in process.stderr)
    process.send_signal(stop)
    assert finish(process)[0] == status
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize(
    "command", [["resolve", EXAMPLES / "tiny.conllu"], ["train", "--method=ainf"]]
)
def test_a_full_disk_harms_no_file(start, old, command):
    status, err = finish(start(*command, "-o", old, limits={"FSIZE": 1000}))
    assert status == 1 and f"{old}: File too large" in err
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_standard_output_is_an_error(start):
    with Path("/dev/full").open("w") as full:
        process = start("resolve", EXAMPLES / "story.txt", stdout=full)
    assert finish(process) == (1, "corefx: error: No space left on device\n")


def test_closed_standard_streams_do_not_stop_a_job(tmp_path):
    text, output = tmp_path / "in.txt", tmp_path / "out.jsonl"
    text.write_text("Zoë left.", "utf-8")
    (tmp_path / "photo.png").touch()  # so that there is a warning to print
    command = [sys.executable, "-m", "corefx", "resolve", tmp_path, "-", "-o", output]
    subprocess.run(["sh", "-c", '"$@" <&- >&- 2>&-', "sh", *command], check=True, timeout=PATIENCE)
    texts = [json.loads(line)["text"] for line in output.read_bytes().splitlines()]
    assert texts == ["Zoë left.", ""]


@pytest.mark.parametrize("format", ["text", "jsonl", "conllu"])
def test_a_closed_pipe_ends_quietly(start, batch, format):
    process = start("resolve", batch, "--to", format, "--jobs", 2)
    assert process.stdout.readline()
    process.stdout.close()
    assert process.stderr.read() == ""
    assert process.wait(PATIENCE) == 1
    process.stdout = None


def test_a_redirected_input_is_not_overwritten(start, old):
    with old.open("r") as source, old.open("a") as target:
        processes = start("resolve", "-o", old, stdin=source), start("resolve", old, stdout=target)
    for status, err in map(finish, processes):
        assert status == 2 and "is also an input" in err


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
def test_a_log_that_the_shell_opened_is_appended_to(start, tmp_path, name):
    log = tmp_path / "log"
    log.write_text("earlier\n")
    sample = EXAMPLES / "formats/sample.jsonl"
    with log.open("a") as target:
        process = start("convert", sample, "--to", "jsonl", "-o", name, stdout=target)
    assert finish(process) == (0, "")
    assert log.read_bytes() == b"earlier\n" + sample.read_bytes()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
@pytest.mark.parametrize(("command", "value"), [("resolve", b"[],"), ("convert", b'"ab",')])
def test_a_json_bomb_is_refused_within_little_memory_and_time(start, tmp_path, command, value):
    bomb = tmp_path / "bomb.gz"
    bomb.write_bytes(gzip.compress(b'{"sentences": [' + value * 10_000_000 + b"[]]}\n", 1))
    # Each thread of BLAS reserves memory of its own.
    options = {"limits": {"DATA": 500 << 20, "CPU": 10}, "env": os.environ | ONE_THREAD}
    status, err = finish(start(command, bomb, "--to", "jsonl", **options))
    assert status == 1 and "line 1: the line has more than the limit of 5,000,000" in err

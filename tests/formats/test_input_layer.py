"""Finding files, decompressing them, and telling their encoding and format."""

import bz2
import gzip
import io
import lzma
import os
import random
import tarfile
from pathlib import Path

import pytest

from corefx.base.errors import CorefxWarning, InputError
from corefx.formats import compression, read, streams
from corefx.formats.batch import INPUT_FORMATS, BatchReader
from corefx.formats.detect import detect_format
from corefx.formats.files import list_files
from corefx.formats.streams import open_input
from tests.formats.helpers import SAMPLES, content, parse

pytestmark = pytest.mark.filterwarnings("error::corefx.CorefxWarning")
MODULES = [gzip, bz2, lzma]
DUMP = "<mediawiki>\n<page></page>\n</mediawiki>\n"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def unpacked(data):
    with open_input(io.BytesIO(data)) as source:
        return source.read()


def format_of(name, data, formats=INPUT_FORMATS):
    Path(name).write_bytes(data.encode() if isinstance(data, str) else data)
    with open_input(name) as source:
        return detect_format(source, formats)


def make(*names):
    for path in map(Path, names):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("Text.")
    return [str(Path(name)) for name in names]


@pytest.mark.parametrize("module", MODULES)
@pytest.mark.parametrize("size", [1, 5, 1 << 18])
def test_every_stream_is_read(monkeypatch, module, size):
    monkeypatch.setattr(streams, "BLOCK_SIZE", size)
    monkeypatch.setattr(compression, "_BLOCK_SIZE", 7)
    parts = [b"a" * 99, b"", b"\0b", random.Random(0).randbytes(99)]
    for padding in (b"", bytes(8)):
        assert unpacked(b"".join(module.compress(p) + padding for p in parts)) == b"".join(parts)


@pytest.mark.parametrize("module", MODULES)
def test_damage_anywhere_in_a_later_stream_loses_nothing_silently(module):
    first, second = module.compress(b"one "), module.compress(b"two")
    for at in range(len(second)):
        flipped = second[:at] + bytes([second[at] ^ 4]) + second[at + 1 :]
        for damaged in (flipped, second[: at or 1]):
            try:
                assert unpacked(first + damaged) == b"one two"
            except InputError as error:
                assert "damaged" in str(error) or "cut off" in str(error)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp932", "太郎は学校へ行った。彼は本を読んだ。"),
        ("cp1251", "Анна потеряла шляпу. Она нашла её позже."),
        ("koi8-r", "Анна потеряла шляпу. Она нашла её позже."),
        ("cp1250", "Anna pojechała do Łodzi, żeby odwiedzić babcię."),
        ("gbk", "安娜丢了她的帽子。后来她在厨房里找到了它。"),
        ("cp1252", "Zoë’s café was shut. “Later,” she said."),
        ("cp1252", "Plain words. " * 30_000 + "Zoë’s café."),
    ],
)
def test_older_encodings_are_recognised(encoding, text):
    Path("a.txt").write_bytes(text.encode(encoding))
    Path("a.jsonl").write_bytes(f'{{"text": "{text[-50:]}"}}\n'.encode(encoding))
    texts = [entry.content.text for entry in BatchReader().read(["a.txt", "a.jsonl"])]
    assert texts == [text, text[-50:]]


def test_bytes_that_do_not_fit_the_start_of_a_file_are_refused(monkeypatch):
    monkeypatch.setattr(streams, "HEAD_SIZE", 20)
    data = b'{"tokens": ["plain words"]}\n{"tokens": ["caf\xe9"]}\n'
    with pytest.raises(InputError, match=r"line 2: the byte 0xE9 is not UTF-8.*--encoding"):
        parse(data)
    assert parse(data, encoding="latin-1")[1].sentences() == [["café"]]
    with pytest.raises(InputError, match="line 2: the byte 0xE9 is not ASCII"):
        parse(data, encoding="ascii")


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a"])
@pytest.mark.parametrize(
    "text",
    ["", "# Title\n\nText.", "1 Introduction\n", "{braces} first", "BZh is no archive", "1\t2\t3\n",
     "Chapter 1 -\n", "#begin documenting things\n", "Arsenal 2 1 Chelsea -\nIt was close.\n",
     "Arsenal 2 1 Chelsea -\n", "Arsenal 2 1 Chelsea -\nLeeds 0 0 Hull -\n",
     "# Begin document review\n", "# Begin document review\n\nRead it.\n\n1\n",
     "# newdoc is a comment\nin a format.\n", "Use\n```\n<html>\n```\n", "<b>Bold</b> start",
     "Hello, world\nGoodbye, world\nSo, world\n", "Dear Ann,\nI left,\nTom\n", "Text\n\nAda left.",
     "| id | text |\n| - | - |\n| 1 | Ada |\n", "Images, text\nAda left. She ran.\n"],
)  # fmt: skip
def test_prose_is_text(name, text):
    assert format_of(name, text) == "text"


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ("id,text\n1,Tom left.\n", "csv"),
        ('My export\n\nID;Text\n1;"Tom left.\nHe ran."\n\n2;Ada, too\n', "csv"),
        ("id, text\n1, Tom left.\n", "csv"),
        ("text\nTom left.\n", "csv"),
        ("id\ttext\n1\tTom left.\n", "tsv"),
        ("<!DOCTYPE html>\n<p>Text.</p>", "html"),
    ],
)
@pytest.mark.parametrize("name", ["a", "a.txt"])
def test_a_table_or_a_page_is_told_by_its_content(name, text, format):
    assert format_of(name, text) == format


def test_a_suffix_decides():
    assert format_of("a.md", '{"key": 1} is an object.\nSo is {}.\n') == "text"
    assert format_of("a.md", b"An example:\n" + SAMPLES["conllu"]) == "text"
    assert format_of("a.jsonl", "Prose.") == "jsonl"
    assert format_of("a.conllu", SAMPLES["jsonl"]) == "conllu"


@pytest.mark.parametrize("format", SAMPLES)
def test_content_decides_where_the_suffix_cannot(format):
    data = SAMPLES[format]
    for name in ("a", "a.dev", "Dr. Smith interview", *["a.conll"] * (format != "jsonl")):
        assert format_of(name, data) == format_of(name, b"A title\n" + data) == format
    with pytest.raises(InputError, match=f"named as plain text.*--from {format}"):
        format_of("a.txt", data)
    assert content(read("a.txt")) == content(parse(data))


def tar_of(data):
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode="w:gz") as archive:
        member = tarfile.TarInfo("a.txt")
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "data", "kind"),
    [
        ("a.tar.gz", tar_of(b"Text."), "tar archive"),
        ("a", tar_of(b"Text."), "tar archive"),
        ("a.txt", "%PDF-1.4\n", "PDF"),
        ("a.txt", "{\\rtf1 Text.}", "RTF"),
        ("a.docx", b"PK\3\4", "Office"),
        ("a", "<?xml version='1.0'?><TEI/>", "XML"),
        ("a.feather", b"ARROW1\0", "Arrow"),
        ("a", bytes(range(256)), "not a text file"),
    ],
    ids=range(8),
)
def test_other_kinds_are_refused_by_name(name, data, kind):
    with pytest.raises(InputError, match=f"^{name}: .*{kind}"):
        format_of(name, data)


@pytest.mark.parametrize("name", ["a", "a.xml", "a.txt", "a.xml-p1p9"])
@pytest.mark.parametrize(
    "start", ["", "A title\n", "<?xml version='1.0'?>\n<!DOCTYPE mediawiki>\n"]
)
def test_a_dump_is_found_behind_its_preamble(name, start):
    assert format_of(name, start + DUMP, ["text", "mediawiki"]) == "mediawiki"


def test_a_folder_gives_every_document():
    names = ["Dr. Smith interview", "Mr.Jones", "a.txt", "b.pdf", "notes.2024", "sub/c.md"]
    wanted = make(*(f"in/{name}" for name in names))
    make("in/.hidden/a.txt", "in/a.png", "in/a.txt~", "in/a.txt.bak")
    with pytest.warns(CorefxWarning, match=r"no documents \(3\)"):
        assert list_files(["in"]) == wanted


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_links_are_followed_once_and_never_upwards():
    make("in/a.txt", "far/b.txt", "beside.txt")
    for name, target in {
        "l1": "../far",
        "l2": "../far",
        "self": ".",
        "up": "..",
        "z": "no",
    }.items():
        Path("in", name).symlink_to(target)
    assert list_files(["in"]) == ["in/a.txt", "in/z", "in/l1/b.txt"]
    assert "in/z: No such file" in str(next(BatchReader().read(["in/z"])).content)


def test_a_subfolder_that_cannot_be_read_is_an_error(monkeypatch):
    make("in/a.txt", "in/shut/b.txt")
    listing = Path.iterdir

    def iterdir(path):
        # Modes do not stop root.
        if path.name == "shut":
            raise PermissionError
        return listing(path)

    monkeypatch.setattr(Path, "iterdir", iterdir)
    text, error = (entry.content for entry in BatchReader().read(list_files(["in"])))
    assert text.text == "Text." and error.path == str(Path("in/shut"))


def test_wildcards_are_expanded_where_the_shell_has_not():
    names = make("a.txt", "b.txt", "[ab].txt", "sub/c.txt")
    assert list_files(["?.txt", "[ab].txt", "*/*.txt"]) == names
    with pytest.raises(InputError, match=r"\*\.md: no such file"):
        list_files(["*.md"])

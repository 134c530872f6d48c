"""Fetching public corpora at a pinned release, and building their usual splits."""

from __future__ import annotations

import io
import re
import tarfile
import tempfile
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.error import URLError

from platformdirs import user_cache_path

from corefx.base.errors import InputError
from corefx.base.progress import Progress, silent
from corefx.formats import read, write
from corefx.formats.streams import MIB, Input, open_input

SPLITS = ("train", "dev")
_SECONDS_OF_SILENCE = 60
_MOST_KEPT = 512 * MIB

Files = dict[str, bytes]
"""Members of an archive, by their path below its top folder."""


@dataclass(frozen=True)
class Corpus:
    repository: str
    commit: str
    folder: str
    """Where the release keeps its corpus files: empty, or ending in a slash."""
    suffixes: tuple[str, ...]
    """The format of those files, and then any that they are converted to."""
    names: Callable[[Files, str], list[str]]
    """The files of a split, in order."""
    credit: str

    @property
    def address(self) -> str:
        return f"https://github.com/{self.repository}/archive/{self.commit}.tar.gz"

    def files(self) -> list[str]:
        return [f"{split}{suffix}.gz" for suffix in self.suffixes for split in SPLITS]


def _gum_names(files: Files, split: str) -> list[str]:
    """Reddit is left out: the release has its annotation, but not its words."""
    listing = files.get("splits.md", b"").decode(errors="replace")
    section = re.search(rf"(?ms)^## {split}\s*$(.*?)(?=^#|\Z)", listing)
    names = re.findall(r"\bGUM_\w+", section[1]) if section else []
    return sorted(name for name in names if not name.startswith("GUM_reddit_"))


# The Project Gutenberg numbers in split 0 of dbamman/lrec2020-coref.
_LITBANK_BOOKS = {
    "train": "2489 145 11231 434 2005 105 171 2166 209 62 110 521 969 1400 4300 219 805 36 217 160"
    " 1342 74 1206 367 233 11 41 3457 174 432 215 12677 76 2641 766 120 155 84 932 1695 4276 3268"
    " 113 543 78 974 41286 9830 1245 1260 73 1064 599 32 77 5348 829 541 5230 2084 2775 345 2852"
    " 24 33 514 8867 4051 550 45 4217 1327 2095 18581 472 2891 876 95 502 27",
    "dev": "940 60 208 351 2814 158 44 6053 15265 768",
}


def _litbank_names(files: Files, split: str) -> list[str]:
    name_of = {Path(path).name.partition("_")[0]: Path(path).stem for path in files}
    return [name_of.get(book, f"{book}_*") for book in _LITBANK_BOOKS[split].split()]


def _ewt_names(_: Files, split: str) -> list[str]:
    return [f"en_ewt-ud-{split}"]


_GUM_CREDIT = """\
GUM 11.1.0, by Amir Zeldes and the Georgetown annotators: https://gucorpling.org/gum/
Licence: the annotation is CC BY 4.0. The texts have their own licences, and some genres are
for non-commercial use only: see LICENSE.txt.
Cite: Zeldes (2017), The GUM Corpus: Creating Multilayer Resources in the Classroom."""
_ONTOGUM_CREDIT = "OntoGUM, by Zhu et al.: GUM's texts in the OntoNotes scheme.\n" + _GUM_CREDIT
_LITBANK_CREDIT = """\
LitBank, by Bamman, Lewke and Mansoor: https://github.com/dbamman/litbank
Licence: CC BY 4.0.
Cite: Bamman et al. (2020), An Annotated Dataset of Coreference in English Literature."""
_EWT_CREDIT = """\
The UD English Web Treebank, by Silveira et al.: tags and trees, without coreference.
https://github.com/UniversalDependencies/UD_English-EWT
Licence: CC BY-SA 4.0.
Cite: Silveira et al. (2014), A Gold Standard Dependency Corpus for English."""

_EWT_RELEASE = "UniversalDependencies/UD_English-EWT", "15d613d8"
_GUM_RELEASE = "amir-zeldes/gum", "72ce5ac1"
_LITBANK_RELEASE = "dbamman/litbank", "3e50db0ffc033d7ccbb94f4d88f6b99210328ed8"
CORPORA = {
    "gum": Corpus(*_GUM_RELEASE, "dep/", (".conllu",), _gum_names, _GUM_CREDIT),
    "ontogum": Corpus(
        *_GUM_RELEASE, "coref/ontogum/conllu/", (".conllu", ".conll"), _gum_names, _ONTOGUM_CREDIT
    ),
    "litbank": Corpus(
        *_LITBANK_RELEASE, "coref/conll/", (".conll",), _litbank_names, _LITBANK_CREDIT
    ),
    "ewt": Corpus(*_EWT_RELEASE, "", (".conllu",), _ewt_names, _EWT_CREDIT),
}


def fetch(
    name: str, cache: Path | None = None, source: str | None = None, progress: Progress = silent
) -> Path:
    """The folder of a corpus, which is built unless the cache has it already.

    `source` is the address or path of a copy of the release's .tar.gz.
    """
    corpus = CORPORA[name]
    folder = (cache or user_cache_path("corefx")) / name
    if all((folder / file).is_file() for file in corpus.files()):
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{name}.", dir=folder.parent) as scratch:
        draft = Path(scratch, name)
        draft.mkdir()
        with _open_release(source or corpus.address, progress) as archive:
            _build(corpus, _unpack(corpus, archive), draft, archive.name)
        if folder.exists():
            for file in draft.iterdir():
                file.replace(folder / file.name)
        else:
            draft.rename(folder)
    return folder


@contextmanager
def _open_release(source: str, progress: Progress) -> Iterator[Input]:
    if not source.lower().startswith(("http://", "https://")):
        with open_input(source) as archive:
            yield archive
        return

    def receive(size: int) -> bytes:
        progress("Downloading (MB)", download.delivered // MIB, None)
        with _network_failures(source):
            block: bytes = response.read(size)
        return block

    with _network_failures(source):
        response = urllib.request.urlopen(source, timeout=_SECONDS_OF_SILENCE)
    download = Input(source, receive)
    with response, open_input(io.BufferedReader(download)) as archive:
        yield archive


@contextmanager
def _network_failures(address: str) -> Iterator[None]:
    try:
        yield
    except (OSError, HTTPException, ValueError) as error:
        reason = error.reason if isinstance(error, URLError) else error
        raise InputError(f"the download failed ({reason}); nothing was kept", address) from None


def _unpack(corpus: Corpus, archive: Input) -> Files:
    """Wanted members go to memory. No name from the archive ever becomes a path on disk."""
    document = re.escape(corpus.folder) + r"[^/]+" + re.escape(corpus.suffixes[0])
    wanted = re.compile(rf"(?:\./)?[^/]+/({document}|splits\.md|LICENSE\.(?:txt|md))")
    files, size = {}, 0
    try:
        with tarfile.open(fileobj=archive, mode="r|") as members:
            commit = members.pax_headers.get("comment", corpus.commit)
            if not commit.startswith(corpus.commit):
                raise InputError(f"this is commit {commit:.40}, not {corpus.commit}", archive.name)
            for member in members:
                if member.isfile() and (match := wanted.fullmatch(member.name)):
                    size += member.size
                    if size > _MOST_KEPT:
                        raise InputError(
                            "its files are far too large for this corpus", archive.name
                        )
                    files[match[1]] = members.extractfile(member).read()  # type: ignore[union-attr]
    except tarfile.TarError as error:
        raise InputError(f"this is not a whole tar archive ({error})", archive.name) from None
    # The compression's checksum comes last.
    while archive.read(MIB):
        pass
    return files


def _build(corpus: Corpus, files: Files, folder: Path, origin: str) -> None:
    suffix, *conversions = corpus.suffixes
    for split in SPLITS:
        paths = [f"{corpus.folder}{name}{suffix}" for name in corpus.names(files, split)]
        for path in paths or [f"the {split} list in splits.md"]:
            if path not in files:
                raise InputError(f"the archive lacks {path}", origin)
        target = folder / f"{split}{suffix}.gz"
        parts = (Input(f"{origin}: {path}", io.BytesIO(files[path]).read) for path in paths)
        write((document for part in parts for document in read(part)), target)
        for other in conversions:
            write(read(target), folder / f"{split}{other}.gz")
    licence = files.get("LICENSE.txt") or files.get("LICENSE.md") or f"{corpus.credit}\n".encode()
    (folder / "LICENSE.txt").write_bytes(licence)

"""Fetching public corpora at a pinned release, and building their usual splits."""

from __future__ import annotations

import hashlib
import re
import tarfile
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from corefx.base.errors import InputError
from corefx.base.progress import Progress, silent
from corefx.formats import read, write
from corefx.formats.streams import MIB, open_input, open_output

SPLITS = ("train", "dev")
RETRIES = 5
_TIMEOUT_SECONDS = 60
_MAX_DOWNLOAD = 2048 * MIB
_MAX_UNPACKED = 512 * MIB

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
    hashes: tuple[str, str]
    """The `content_hash` of each of SPLITS. GitHub does not promise an archive's own bytes."""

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
_ONTOGUM_CREDIT = f"""\
OntoGUM, by Zhu, Pradhan and Zeldes: GUM's texts in the OntoNotes scheme.
Cite: Zhu et al. (2021), OntoGUM: Evaluating Contextualized SOTA Coreference Resolution on 12 More
Genres. https://aclanthology.org/2021.acl-short.59/
{_GUM_CREDIT}"""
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
_GUM_RELEASE = "amir-zeldes/gum", "72ce5ac14978a324c2fd18d49484e65292cbe316"
_LITBANK_RELEASE = "dbamman/litbank", "3e50db0ffc033d7ccbb94f4d88f6b99210328ed8"
CORPORA = {
    "gum": Corpus(
        *_GUM_RELEASE,
        "dep/",
        (".conllu",),
        _gum_names,
        _GUM_CREDIT,
        (
            "e2158de504c87c23333b665f8e7609c6f287f79248faa7decb618483b311f202",
            "9e1fe71478ec384639eb352a7b02add5dffe8bd0fafd878968371cda98db1963",
        ),
    ),
    "ontogum": Corpus(
        *_GUM_RELEASE,
        "coref/ontogum/conllu/",
        (".conllu", ".conll"),
        _gum_names,
        _ONTOGUM_CREDIT,
        (
            "ab24946e1443fb5e80c6734e8f6d199591d240c39999bdd1254f7671107e600a",
            "fa84e52d6eefda5e65883e3b5fe1fc8e2be3b266eaf3ab6392116bbdcab684f2",
        ),
    ),
    "litbank": Corpus(
        *_LITBANK_RELEASE,
        "coref/conll/",
        (".conll",),
        _litbank_names,
        _LITBANK_CREDIT,
        (
            "1924f2d76a9ac284741a72e99ee8ab805f50d8db237b5d235ea114fe51873321",
            "078c2f42bed6d5c202cac7d9a9ac1342288732e9b79793d39a41fe14dffd88d9",
        ),
    ),
    "ewt": Corpus(
        *_EWT_RELEASE,
        "",
        (".conllu",),
        _ewt_names,
        _EWT_CREDIT,
        (
            "2c74e7d909062cf72c673f73d061e23aa7c4e47cc87dd3177e969beb18db1a74",
            "ad4458dccbbf000d14980dd65ac6e3d9db15fa00b6cb04da73fce1c7d4ef82f6",
        ),
    ),
}


def fetch(
    name: str, cache: Path | None = None, source: str | None = None, progress: Progress = silent
) -> Path:
    """The folder of a corpus, which is built unless the cache has it already.

    `source` is the address or path of a copy of the release's .tar.gz. The release's other
    corpora are built too, so that it is downloaded once and need not be kept.
    """
    cache, wanted = cache or user_cache_path("corefx"), CORPORA[name]
    missing = {
        other: corpus
        for other, corpus in CORPORA.items()
        if corpus.address == wanted.address
        and not all((cache / other / file).is_file() for file in corpus.files())
    }
    if name not in missing:
        return cache / name
    cache.mkdir(parents=True, exist_ok=True)
    origin = source or wanted.address
    with tempfile.TemporaryDirectory(prefix=f".{name}.", dir=cache) as scratch:
        is_address = origin.lower().startswith(("http://", "https://"))
        archive = _download(origin, scratch, progress) if is_address else origin
        try:
            files = _unpack(archive, wanted.commit, missing.values())
            _build(missing.pop(name), files, Path(scratch, name), cache / name)
        except InputError as error:
            raise InputError(error.cause, origin) from None
        for other, corpus in missing.items():
            # A copy of the release may have been cut down to the corpus that was asked for.
            with suppress(InputError):
                _build(corpus, files, Path(scratch, other), cache / other)
    return cache / name


def content_hash(data: bytes) -> str:
    """The SHA-256 of the lines that are not empty, so that it ignores how files were joined."""
    return hashlib.sha256(b"\n".join([*filter(None, data.splitlines()), b""])).hexdigest()


def _download(address: str, folder: str, progress: Progress) -> str:
    import pooch

    pooch.get_logger().setLevel("WARNING")
    store = pooch.create(
        folder, "", registry={"release": None}, urls={"release": address}, retry_if_failed=RETRIES
    )
    downloader = pooch.HTTPDownloader(_Meter(progress), chunk_size=MIB, timeout=_TIMEOUT_SECONDS)
    try:
        return str(store.fetch("release", downloader=downloader))
    except (OSError, ValueError, OverflowError) as error:
        raise InputError(f"the download failed ({error}); nothing was kept", address) from None


class _Meter:
    """What Pooch takes for a progress bar. It also ends a download that would fill the disk."""

    def __init__(self, progress: Progress) -> None:
        self.total = 0
        self._received = 0
        self._progress = progress

    def update(self, size: int) -> None:
        self._received += size
        if max(self._received, self.total) > _MAX_DOWNLOAD:
            # Pooch would retry after a ValueError.
            raise OverflowError(f"it is larger than {_MAX_DOWNLOAD // MIB:,} MiB")
        self._progress("Downloading (MB)", self._received // MIB, self.total // MIB or None)

    def reset(self) -> None:
        self._received = 0

    def close(self) -> None:
        pass


def _unpack(path: str, commit: str, corpora: Iterable[Corpus]) -> Files:
    """Wanted members go to memory. No name from the archive ever becomes a path on disk."""
    documents = "|".join(
        f"{re.escape(corpus.folder)}[^/]+{re.escape(corpus.suffixes[0])}" for corpus in corpora
    )
    wanted = re.compile(rf"(?:\./)?[^/]+/({documents}|splits\.md|LICENSE\.(?:txt|md))")
    files, size = {}, 0
    with open_input(path) as archive:
        try:
            with tarfile.open(fileobj=archive, mode="r|") as members:
                found = members.pax_headers.get("comment", commit)
                if not found.startswith(commit):
                    raise InputError(f"this is commit {found:.40}, not {commit}")
                for member in members:
                    if member.isfile() and (match := wanted.fullmatch(member.name)):
                        size += member.size
                        if size > _MAX_UNPACKED:
                            raise InputError("its files are far too large for this corpus")
                        files[match[1]] = members.extractfile(member).read()  # type: ignore[union-attr]
        except tarfile.TarError as error:
            raise InputError(f"this is not a whole tar archive ({error})") from None
        # The compression's checksum, which alone covers the licence, comes last.
        while archive.read(MIB):
            pass
    return files


def _build(corpus: Corpus, files: Files, draft: Path, folder: Path) -> None:
    """Write a corpus into the folder `draft`, and move it to `folder` once it is whole."""
    suffix, *conversions = corpus.suffixes
    draft.mkdir()
    for split, expected in zip(SPLITS, corpus.hashes, strict=True):
        data = _joined(corpus, files, split)
        if (found := content_hash(data)) != expected:
            raise InputError(
                f"its {split} split is not the release's: the SHA-256 is {found}, not {expected}"
            )
        with open_output(target := draft / f"{split}{suffix}.gz") as stream:
            stream.write(data)
        for other in conversions:
            write(read(target), draft / f"{split}{other}.gz")
    licence = files.get("LICENSE.txt") or files.get("LICENSE.md") or f"{corpus.credit}\n".encode()
    (draft / "LICENSE.txt").write_bytes(licence)
    folder.mkdir(exist_ok=True)
    for file in sorted(draft.iterdir()):
        file.replace(folder / file.name)


def _joined(corpus: Corpus, files: Files, split: str) -> bytes:
    suffix = corpus.suffixes[0]
    paths = [f"{corpus.folder}{name}{suffix}" for name in corpus.names(files, split)]
    for path in paths or [f"the {split} list in splits.md"]:
        if path not in files:
            raise InputError(f"the archive lacks {path}")
    ending = b"\n\n" if suffix == ".conllu" else b"\n"
    return b"".join(files[path].rstrip(b"\r\n") + ending for path in paths)

"""Check a wheel, with the Python of the environment that it is installed in.

python -I check_wheel.py WHEEL CHECKOUT
"""

import sys
import zipfile
from pathlib import Path

MAX_BYTES = 25_000_000
SHIPPED_SUFFIXES = {".py", ".pyi", ".typed", ".css", ".js"}


def refuse_network(event: str, _: object) -> None:
    if event.startswith("socket."):
        sys.exit(f"resolving tried to use the network: {event}")


def main(wheel: Path, checkout: Path) -> None:
    size = wheel.stat().st_size
    assert size < MAX_BYTES, f"{wheel.name} has {size:,} bytes"
    package = checkout / "corefx"
    wanted = [path for path in package.rglob("*") if path.suffix in SHIPPED_SUFFIXES]
    names = {path.relative_to(checkout).as_posix() for path in [*wanted, *package.glob("models/*")]}
    with zipfile.ZipFile(wheel) as archive:
        missing = names - set(archive.namelist())
    assert names and not missing, f"{wheel.name} lacks {sorted(missing)}"

    sys.addaudithook(refuse_network)
    import corefx

    assert Path(corefx.__file__).is_relative_to(sys.prefix), corefx.__file__
    result = corefx.load().resolve("Ada lost her keys. She found them later.")
    assert result.get_clusters() == [["Ada", "her", "She"], ["her keys", "them"]]
    print(f"{wheel.name}: {size / 1e6:.1f} MB, and resolves a text with no network")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

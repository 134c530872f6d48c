from collections.abc import Hashable, Iterable

from corefx.base.arrays import Doubles, Ints

def count_overlaps(
    key: list[Iterable[Hashable]], response: list[Iterable[Hashable]], smallest: int
) -> tuple[Ints, Ints, Doubles, Doubles, Doubles, int, int, int]: ...

from corefx._core.discourse.attribution import Attribution
from corefx._core.document.batch import Batch

def set_aside_pronouns(batch: Batch, attribution: Attribution) -> None: ...
def restore_pronouns(
    batch: Batch, attribution: Attribution
) -> dict[int, list[tuple[int, int, int, float]]]: ...

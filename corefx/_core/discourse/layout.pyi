from corefx._core.document.batch import Batch

LAYOUT_FLAGS: int
AUTHOR_FLAGS: int

def find_layout(batch: Batch, finds_speakers: bool) -> None: ...
def add_label_mentions(batch: Batch) -> None: ...

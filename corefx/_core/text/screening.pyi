import numpy as np
from numpy.typing import NDArray

from corefx._core.document.batch import Batch
from corefx._core.text.words import Lookup

def doubtful_documents(
    batch: Batch, vocabulary: Lookup, facts: NDArray[np.uint32], only_unparsed: bool
) -> list[int]: ...

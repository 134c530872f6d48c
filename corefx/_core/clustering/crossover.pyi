from typing import final

from corefx._core.clustering.sums import ClusterSums

@final
class Regions:
    def __init__(self, n_items: int) -> None: ...

def keep_better(best: ClusterSums, trial: ClusterSums) -> int: ...

"""How many workers a job gets by default."""

import os


def usable_cores() -> int:
    """The cores that this process may run on, which a batch system may make few."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1

"""A laboratory for comparing and testing samplers: what `corefx bench` runs."""

from corefx.lab.exactness import check
from corefx.lab.experiment import bench
from corefx.lab.report import Report
from corefx.lab.workloads import corpus, scores, synthetic

__all__ = ["Report", "bench", "check", "corpus", "scores", "synthetic"]

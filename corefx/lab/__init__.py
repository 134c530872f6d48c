"""A laboratory for comparing proposers: what `corefx bench` runs."""

from corefx.lab.experiment import bench
from corefx.lab.report import Report
from corefx.lab.workloads import Workload, corpus, synthetic

__all__ = ["Report", "Workload", "bench", "corpus", "synthetic"]

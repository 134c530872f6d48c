"""Fast coreference resolution and partition sampling. The names in `__all__` are the API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from corefx import lab, plugins
    from corefx.association.miner import Miner
    from corefx.association.table import AssociationTable
    from corefx.clustering.estimator import SampleRankClustering
    from corefx.clustering.optimize import cluster
    from corefx.clustering.reasons import explain_clusters
    from corefx.clustering.sampling import Chain, sample
    from corefx.document import Document
    from corefx.errors import CorefxError, CorefxWarning, InputError, ModelError, UsageError
    from corefx.features.filters import Filter
    from corefx.features.templates import Comparison
    from corefx.formats import read, write
    from corefx.metrics import Scores, score
    from corefx.pipeline import Pipeline, load
    from corefx.resolution import Cluster, Mention, Resolution
    from corefx.resolvers.ainf import AInfResolver
    from corefx.resolvers.base import Prediction, Resolver
    from corefx.resolvers.baselines import HeadMatchResolver, SingletonResolver
    from corefx.resolvers.samplerank import SampleRankResolver
    from corefx.resolvers.sucre import SucreResolver
    from corefx.resolvers.unsel import UnselResolver
    from corefx.training import train

__version__ = "0.1.0"
__all__ = [
    "AInfResolver",
    "AssociationTable",
    "Chain",
    "Cluster",
    "Comparison",
    "CorefxError",
    "CorefxWarning",
    "Document",
    "Filter",
    "HeadMatchResolver",
    "InputError",
    "Mention",
    "Miner",
    "ModelError",
    "Pipeline",
    "Prediction",
    "Resolution",
    "Resolver",
    "SampleRankClustering",
    "SampleRankResolver",
    "Scores",
    "SingletonResolver",
    "SucreResolver",
    "UnselResolver",
    "UsageError",
    "cluster",
    "explain_clusters",
    "lab",
    "load",
    "plugins",
    "read",
    "sample",
    "score",
    "train",
    "write",
]

# Imported on first use, so that resolving a sentence does not wait for SciPy or scikit-learn.
_SUBMODULES = ("lab", "plugins")
_HOMES = {
    "association.miner": "Miner",
    "association.table": "AssociationTable",
    "clustering.estimator": "SampleRankClustering",
    "clustering.optimize": "cluster",
    "clustering.reasons": "explain_clusters",
    "clustering.sampling": "Chain sample",
    "document": "Document",
    "errors": "CorefxError CorefxWarning InputError ModelError UsageError",
    "features.filters": "Filter",
    "features.templates": "Comparison",
    "formats": "read write",
    "metrics": "Scores score",
    "pipeline": "Pipeline load",
    "resolution": "Cluster Mention Resolution",
    "resolvers.ainf": "AInfResolver",
    "resolvers.base": "Prediction Resolver",
    "resolvers.baselines": "HeadMatchResolver SingletonResolver",
    "resolvers.samplerank": "SampleRankResolver",
    "resolvers.sucre": "SucreResolver",
    "resolvers.unsel": "UnselResolver",
    "training": "train",
}
_HOME_OF = {name: module for module, names in _HOMES.items() for name in names.split()}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in _SUBMODULES:
            return import_module(f"corefx.{name}")
        if name not in _HOME_OF:
            raise AttributeError(f"module 'corefx' has no attribute {name!r}")
        return getattr(import_module(f"corefx.{_HOME_OF[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

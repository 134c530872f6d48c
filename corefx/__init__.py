"""Fast coreference resolution and partition sampling. The names in `__all__` are the API."""

import gc
import sys
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from corefx import lab, plugins
    from corefx.base.errors import CorefxError, CorefxWarning, InputError, ModelError, UsageError
    from corefx.clustering.estimator import SampleRankClustering
    from corefx.clustering.optimize import cluster
    from corefx.clustering.reasons import explain_clusters
    from corefx.clustering.records import cluster_pairs
    from corefx.clustering.sampling import Chain, sample
    from corefx.document.document import Document
    from corefx.document.prediction import Prediction
    from corefx.entities.listed import EntityList
    from corefx.features.filters import Filter
    from corefx.features.templates import Comparison
    from corefx.formats import read, write
    from corefx.knowledge.table import AssociationTable
    from corefx.learning.classifier import ConfidenceWeightedClassifier
    from corefx.linking.entities import Entity, link
    from corefx.metrics import Scores, score
    from corefx.mining.miner import Miner
    from corefx.pipeline.pipeline import Pipeline, load
    from corefx.resolvers.base import Resolver
    from corefx.resolvers.baselines import HeadMatchResolver, SingletonResolver
    from corefx.resolvers.kobdani.ainf import AInfResolver
    from corefx.resolvers.kobdani.sucre import SucreResolver
    from corefx.resolvers.kobdani.unsel import UnselResolver
    from corefx.resolvers.samplerank.resolver import SampleRankResolver
    from corefx.results.mentions import Cluster, Mention, Quote
    from corefx.results.resolution import Resolution
    from corefx.training.train import train

__version__ = "0.1.0"
__all__ = [
    "AInfResolver",
    "AssociationTable",
    "Chain",
    "Cluster",
    "Comparison",
    "ConfidenceWeightedClassifier",
    "CorefxError",
    "CorefxWarning",
    "Document",
    "Entity",
    "EntityList",
    "Filter",
    "HeadMatchResolver",
    "InputError",
    "Mention",
    "Miner",
    "ModelError",
    "Pipeline",
    "Prediction",
    "Quote",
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
    "cluster_pairs",
    "explain_clusters",
    "lab",
    "link",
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
    "mining.miner": "Miner",
    "knowledge.table": "AssociationTable",
    "clustering.estimator": "SampleRankClustering",
    "clustering.optimize": "cluster",
    "clustering.reasons": "explain_clusters",
    "clustering.records": "cluster_pairs",
    "clustering.sampling": "Chain sample",
    "document.document": "Document",
    "base.errors": "CorefxError CorefxWarning InputError ModelError UsageError",
    "entities.listed": "EntityList",
    "features.filters": "Filter",
    "features.templates": "Comparison",
    "formats": "read write",
    "learning.classifier": "ConfidenceWeightedClassifier",
    "metrics": "Scores score",
    "pipeline.pipeline": "Pipeline load",
    "linking.entities": "Entity link",
    "results.mentions": "Cluster Mention Quote",
    "results.resolution": "Resolution",
    "resolvers.kobdani.ainf": "AInfResolver",
    "document.prediction": "Prediction",
    "resolvers.base": "Resolver",
    "resolvers.baselines": "HeadMatchResolver SingletonResolver",
    "resolvers.samplerank.resolver": "SampleRankResolver",
    "resolvers.kobdani.sucre": "SucreResolver",
    "resolvers.kobdani.unsel": "UnselResolver",
    "training.train": "train",
}
_HOME_OF = {name: module for module, names in _HOMES.items() for name in names.split()}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in _SUBMODULES:
            return import_module(f"corefx.{name}")
        if name not in _HOME_OF:
            raise AttributeError(f"module 'corefx' has no attribute {name!r}")
        return getattr(_import(f"corefx.{_HOME_OF[name]}"), name)


def _import(module: str) -> object:
    """Importing makes many objects and no garbage, so the collector's passes would be wasted."""
    if module in sys.modules or not gc.isenabled():
        return import_module(module)
    gc.disable()
    try:
        return import_module(module)
    finally:
        if not gc.get_freeze_count():
            # This makes them old at once, without the two passes that would otherwise follow.
            gc.freeze()
            gc.unfreeze()
        gc.enable()


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

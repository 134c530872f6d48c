"""Fast coreference resolution and partition sampling. The names in `__all__` are the API."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Imported on first use, so that resolving a sentence does not wait for SciPy or scikit-learn.
_EXPORTS = {
    "corefx.association.miner": ["Miner"],
    "corefx.association.table": ["AssociationTable"],
    "corefx.clustering.estimator": ["SampleRankClustering"],
    "corefx.clustering.optimize": ["cluster"],
    "corefx.clustering.sampling": ["Chain", "sample"],
    "corefx.document": ["Document"],
    "corefx.errors": ["CorefxError", "CorefxWarning", "InputError", "ModelError", "UsageError"],
    "corefx.formats": ["read", "write"],
    "corefx.metrics": ["Scores", "score"],
    "corefx.pipeline": ["Pipeline", "load"],
    "corefx.resolution": ["Mention", "Resolution"],
    "corefx.resolvers.ainf": ["AInfResolver"],
    "corefx.resolvers.base": ["Prediction", "Resolver"],
    "corefx.resolvers.baselines": ["HeadMatchResolver", "SingletonResolver"],
    "corefx.resolvers.samplerank": ["SampleRankResolver"],
    "corefx.resolvers.sucre": ["SucreResolver"],
    "corefx.resolvers.unsel": ["UnselResolver"],
    "corefx.training": ["train"],
}
_MODULE_OF = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'corefx' has no attribute {name!r}")
    return getattr(import_module(_MODULE_OF[name]), name)

"""Finding a resolver class by its method name, importing only that one."""

from importlib import import_module
from typing import Literal, TypeAlias

from corefx.base.archive import Section
from corefx.base.errors import UsageError
from corefx.resolvers import provenance
from corefx.resolvers.base import Resolver

MethodName: TypeAlias = Literal["samplerank", "ainf", "sucre", "unsel", "head-match", "singletons"]
METHODS = {
    "samplerank": ("samplerank.resolver", "SampleRankResolver"),
    "ainf": ("kobdani.ainf", "AInfResolver"),
    "sucre": ("kobdani.sucre", "SucreResolver"),
    "unsel": ("kobdani.unsel", "UnselResolver"),
    "head-match": ("baselines", "HeadMatchResolver"),
    "singletons": ("baselines", "SingletonResolver"),
}


def resolver_class(method: str) -> type[Resolver]:
    if method not in METHODS:
        raise UsageError(f"unknown method {method!r}: choose from {', '.join(METHODS)}")
    module, name = METHODS[method]
    found: type[Resolver] = getattr(import_module(f"corefx.resolvers.{module}"), name)
    return found


def restore_resolver(state: Section) -> Resolver:
    """The resolver that `Resolver._stored` described."""
    method = state.value("method", str)
    if method not in METHODS:
        raise state.damaged(f"the method {method!r} is unknown")
    resolver = resolver_class(method)._from_state(state)
    resolver._provenance = {}
    return resolver


def restore_from_file(state: Section) -> Resolver:
    """The resolver of a whole model file, with what the file tells of its training."""
    resolver = restore_resolver(state.section("resolver"))
    resolver._provenance = provenance.restore(state)
    settings = resolver._meta()["settings"]
    resolver._params = {name: settings[name] for name in resolver._defaults() if name in settings}
    return resolver

"""scikit-learn's conventions for parameters, without the time that importing it takes."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any, ClassVar, Self

import numpy as np

from corefx.base.errors import UsageError

CUSTOM = "custom"
"""Stands for an argument that is a path or an object, where only plain data is kept."""
_PATHS = ("associations", "init")


class Parameterized:
    """Remembers its constructor's arguments, which are checked at once and never changed."""

    _nested: ClassVar[tuple[str, ...]] = ()
    """The parameters that may have parameters of their own, named as in `learner__seed`."""
    _params: dict[str, Any]

    def __init_subclass__(cls) -> None:
        if "__init__" in vars(cls):
            cls.__init__ = _remembering(cls.__init__)  # type: ignore[method-assign]

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments and, with `deep`, those of any resolver among them."""
        params = self._defaults() | getattr(self, "_params", {})
        for name in self._nested if deep else ():
            if isinstance(inner := params[name], Parameterized):
                params |= {f"{name}__{key}": value for key, value in inner.get_params().items()}
        return params

    def set_params(self, **changes: Any) -> Self:
        """Change some of the constructor's arguments. Whatever was learned is forgotten."""
        if changes:
            self.__dict__ = vars(self._remade(changes))
        return self

    def __sklearn_clone__(self) -> Self:
        return self._remade({})

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags

        inputs = InputTags(two_d_array=False)
        return Tags(estimator_type=None, target_tags=TargetTags(False), input_tags=inputs)

    def __repr__(self) -> str:
        defaults = self._defaults()
        shown = (
            f"{name}={value!r}"
            for name, value in self.get_params(deep=False).items()
            if repr(value) != repr(defaults[name])
        )
        return f"{type(self).__name__}({', '.join(shown)})"

    @classmethod
    def _defaults(cls) -> dict[str, Any]:
        return {name: each.default for name, each in inspect.signature(cls).parameters.items()}

    def _plain_params(self) -> dict[str, Any]:
        return plain(self.get_params(deep=False))

    def _remade(self, changes: dict[str, Any]) -> Self:
        """A new, unfitted one with these changes."""
        params = self.get_params(deep=False)
        inner: dict[str, dict[str, Any]] = {}
        for name in sorted(changes, key=len):
            outer, _, rest = name.partition("__")
            if name in params:
                params[name] = changes[name]
            elif outer in self._nested and isinstance(params[outer], Parameterized):
                inner[outer] = inner.get(outer, {}) | {rest: changes[name]}
            else:
                raise UsageError(
                    f"{type(self).__name__} has no parameter {name!r}: choose from "
                    f"{', '.join(self.get_params())}"
                )
        params |= {name: params[name]._remade(each) for name, each in inner.items()}
        if lost := [name for name, value in params.items() if is_custom(value)]:
            raise UsageError(
                f"a stored model does not keep its {', '.join(lost)}: give that to set_params"
            )
        return type(self)(**params)


def is_custom(value: object) -> bool:
    return isinstance(value, str) and value == CUSTOM


def plain(params: dict[str, Any]) -> dict[str, Any]:
    """Arguments as JSON values that tell nothing of the user's files."""
    return {name: _plain(name, value) for name, value in params.items()}


def _plain(name: str, value: object) -> object:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, list | tuple) and not value:
        return []
    is_plain = isinstance(value, None | int | float) or (
        isinstance(value, str) and name not in _PATHS
    )
    return value if is_plain else CUSTOM


def _remembering(init: Callable[..., None]) -> Any:
    @wraps(init)
    def remembering_init(self: Parameterized, *args: Any, **kwargs: Any) -> None:
        kwargs = {
            name: tuple(value) if isinstance(value, Iterator) else value
            for name, value in kwargs.items()
        }
        init(self, *args, **kwargs)
        # A subclass's constructor returns last, so its arguments are the ones that stay.
        self._params = dict(zip(self._defaults(), args, strict=False)) | kwargs

    return remembering_init

"""Objects that pass for a function, a module or `scipy.stats.norm`, and send some calls to the tracer."""

import operator
from collections.abc import Callable
from functools import partial
from types import FunctionType, MethodType
from typing import Any

from stegun._core import ModuleBase
from stegun.fusing import scipy_names
from stegun.fusing.trace import Handler, first_standin, running
from stegun.fusing.trees import leaves


class Disguised:
    """An object that passes for another, except where a subclass says otherwise."""

    __slots__ = ()

    def __getattribute__(self, name: str) -> Any:
        if name == "__reduce_ex__":
            return lambda protocol: (operator.getitem, ([original_of(self)], 0))
        return getattr(original_of(self), name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(original_of(self), name, value)

    def __eq__(self, other: object) -> bool:
        return bool(original_of(self) == other)

    def __hash__(self) -> int:
        return hash(original_of(self))

    def __repr__(self) -> str:
        return repr(original_of(self))


def original_of(disguised: Disguised) -> Any:
    return object.__getattribute__(disguised, "_original")


class Function(Disguised):
    __slots__ = ("_original", "_replacement")

    def __init__(self, original: Any, replacement: Callable[..., Any]) -> None:
        object.__setattr__(self, "_original", original)
        object.__setattr__(self, "_replacement", replacement)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return object.__getattribute__(self, "_replacement")(*args, **kwargs)

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        return (
            self
            if instance is None or type(original_of(self)) is not FunctionType
            else MethodType(self, instance)
        )


class Module(ModuleBase, Disguised):
    __slots__ = ()


class Instance(Disguised):
    __slots__ = ("_original",)

    def __init__(self, original: Any) -> None:
        object.__setattr__(self, "_original", original)


class Normal(Instance):
    """`scipy.stats.norm`."""

    __slots__ = ()

    def __getattribute__(self, name: str) -> Any:
        value = super().__getattribute__(name)
        return intercepted(value, scipy_names.NORMAL[name]) if name in scipy_names.NORMAL else value

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return FrozenNormal(original_of(self), args, kwargs)


class FrozenNormal:
    """`scipy.stats.norm(loc, scale)`, which is built only if something needs it."""

    def __init__(self, family: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self._family, self._args, self._kwargs = family, args, kwargs

    def __getattr__(self, name: str) -> Any:
        if name in scipy_names.NORMAL:
            method = getattr(Normal(self._family), name)
            return lambda *at, **named: method(*at, *named.values(), *self._args, **self._kwargs)
        return getattr(self._family(*self._args, **self._kwargs), name)

    def __reduce__(self) -> Any:
        return partial(self._family, *self._args, **self._kwargs), ()


def intercepted(function: Any, handler: Handler) -> Function:
    def replacement(*args: Any, **kwargs: Any) -> Any:
        standin = first_standin(args)
        if standin is None and (standin := first_standin(leaves(kwargs))) is None:
            return function(*args, **kwargs)
        return standin._trace.dispatch(function, handler, args, kwargs)

    return Function(function, replacement)


def constructor(function: Any, handler: Handler) -> Function:
    def replacement(*args: Any, **kwargs: Any) -> Any:
        result = running.trace.attempt(handler, args, kwargs) if running.trace else None
        return function(*args, **kwargs) if result is None else result

    return Function(function, replacement)

"""A lazy subclass of a library's class. When it is needed for real, it becomes an instance of that class."""

import operator
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from stegun.core import frames
from stegun.fronts.numpy.elementwise import astype, clip_method, round_to
from stegun.fronts.numpy.handlers import HANDLERS
from stegun.fronts.numpy.standin import ARITHMETIC, COMPARISONS, method, name_of
from stegun.fronts.numpy.ufuncs import handler_of

# Each of the libraries' classes has room for an attribute of this name.
_SLOT = "_cache"
_METHODS = {"astype": astype, "clip": clip_method, "round": round_to}
_UNARY = {np.negative: "neg", np.positive: "pos", np.absolute: "abs", np.invert: "invert"}
# The comparison that has each one's meaning with its operands exchanged, and that one's symbol.
_MIRRORS: dict[Any, tuple[Any, str]] = {
    np.less: (np.greater, ">"),
    np.less_equal: (np.greater_equal, ">="),
    np.greater: (np.less, "<"),
    np.greater_equal: (np.less_equal, "<="),
    np.equal: (np.equal, "=="),
    np.not_equal: (np.not_equal, "!="),
}
_OWN = frozenset(("__array_ufunc__", "__array_function__", "_find_trace"))
_METADATA = frozenset(("shape", "ndim", "size", "dtype"))


@dataclass
class State:
    trace: Any
    library: Any
    # The library's own form of the axes, and a small object with its dtype, name and attributes.
    labels: Any
    sample: Any
    # A stand-in for the elements. An argument loses its own at a break, which may change it.
    elements: Any
    # The real object that it forwards to, if there is one, as there is for an argument.
    original: Any = None


def state_of(value: Any) -> State | None:
    return object.__getattribute__(value, _SLOT) if hasattr(type(value), "_find_trace") else None


def _state(disguised: Any) -> State:
    return object.__getattribute__(disguised, _SLOT)


def disguise(kind: type, state: State) -> Any:
    disguised: Any = object.__new__(_subclass(kind))
    object.__setattr__(disguised, _SLOT, state)
    return disguised


def become(disguised: Any, real: Any) -> None:
    """Makes the object an instance of the real one's class, with the same attributes."""
    held = object.__getstate__(real)
    object.__delattr__(disguised, _SLOT)
    object.__setattr__(disguised, "__class__", type(real))
    attributes, slots = held if type(held) is tuple else (held, {})
    if attributes:
        vars(disguised).update(attributes)
    for name, value in slots.items():
        object.__setattr__(disguised, name, value)


def _get(self: Any, name: str) -> Any:
    state, kind = _state(self), type(self).__bases__[0]
    if name == "__class__":
        return kind
    if name in _OWN:
        return object.__getattribute__(self, name)
    if name in _METADATA and hasattr(kind, name):
        return getattr(state.original if state.elements is None else state.elements, name)
    if name in _METHODS:
        call, title = method(name), f"{kind.__name__}.{name}"
        return lambda *args, **kwargs: state.trace.dispatch(
            call, _METHODS[name], (self, *args), kwargs, title
        )
    return getattr(state.trace.unmask(self, f"{kind.__name__}.{name}"), name)


def _changing(change: Callable[..., None]) -> Callable[..., None]:
    def change_attribute(self: Any, name: str, *value: Any) -> None:
        step = f"an assignment to {type(self).__name__}.{name}"
        change(_state(self).trace.unmask(self, step), name, *value)

    return change_attribute


def _length(self: Any) -> int:
    state = _state(self)
    return len(state.original) if state.elements is None else state.elements.shape[0]


def _operator(ufunc: np.ufunc, name: str, is_reflected: bool = False) -> Callable[..., Any]:
    function = getattr(operator, f"__{name}__")

    def operate(self: Any, *other: Any) -> Any:
        operands = (*other, self) if is_reflected else (self, *other)
        return _state(self).trace.dispatch(function, handler_of(ufunc), operands, {}, name_of(ufunc))

    return operate


def _comparison(ufunc: Any) -> Callable[..., Any]:
    """Python asks a subclass first, so `real > disguised` comes as `disguised < real`, with other labels."""
    mirror, symbol = _MIRRORS[ufunc]
    direct, reflected = _operator(ufunc, COMPARISONS[ufunc]), _operator(mirror, COMPARISONS[mirror], True)

    def compare(self: Any, other: Any) -> Any:
        if type(other) is type(self).__bases__[0] and frames.is_reflected(
            sys._getframe(1), symbol, self, other
        ):
            return reflected(self, other)
        return direct(self, other)

    return compare


def _in_place(ufunc: np.ufunc, name: str) -> Callable[..., Any]:
    function = getattr(operator, f"__i{name}__")
    return lambda self, other: _state(self).trace.update(
        function, handler_of(ufunc), self, other, name_of(ufunc)
    )


def _array_ufunc(self: Any, ufunc: np.ufunc, how: str, *inputs: Any, **kwargs: Any) -> Any:
    function, handler = (ufunc, handler_of(ufunc)) if how == "__call__" else (getattr(ufunc, how), None)
    return _state(self).trace.dispatch(function, handler, inputs, kwargs, name_of(ufunc))


def _array_function(self: Any, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
    return _state(self).trace.dispatch(function, HANDLERS.get(function), args, kwargs)


@cache
def _subclass(kind: type) -> type:
    members: dict[str, Any] = {
        "__slots__": (),
        "__module__": kind.__module__,
        # The library's code may ask for another of `type(self)`.
        "__new__": lambda _, *args, **kwargs: kind(*args, **kwargs),
        "__hash__": kind.__hash__,
        "__getattribute__": _get,
        "__setattr__": _changing(setattr),
        "__delattr__": _changing(delattr),
        "__len__": _length,
        "__array_ufunc__": _array_ufunc,
        "__array_function__": _array_function,
        "_find_trace": lambda self: _state(self).trace,
    }
    operators = {f"__{name}__": _operator(it, name) for it, name in (ARITHMETIC | _UNARY).items()}
    operators |= {f"__{name}__": _comparison(it) for it, name in COMPARISONS.items()}
    operators |= {f"__r{name}__": _operator(it, name, True) for it, name in ARITHMETIC.items()}
    operators |= {f"__i{name}__": _in_place(it, name) for it, name in ARITHMETIC.items()}
    return type(kind)(
        kind.__name__, (kind,), members | {name: it for name, it in operators.items() if hasattr(kind, name)}
    )

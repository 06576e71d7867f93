"""Whether a distribution's method is still as SciPy wrote it: no hook or helper of it has been replaced.

Only then may a formula of stegun's, or a program that was kept, take the place of its code.
"""

import operator
import sys
from functools import partial
from itertools import repeat
from types import FunctionType, ModuleType
from typing import Any

from stegun.core import origins
from stegun.fronts.numpy.capture.reach import nested

# What every public method calls.
_COMMON = ("_argcheck", "_get_support", "_support_mask", "_open_support_mask", "_nonzero")


def _is_scipys(value: Any) -> bool:
    if type(value) is FunctionType:
        return origins.of_file(value.__code__.co_filename).package in ("scipy", "numpy")
    if type(value) is partial:
        return _is_scipys(value.func)
    is_compiled = str(type(value).__module__).startswith(("builtins", "numpy", "scipy", "_cython"))
    return is_compiled or isinstance(value, type) or not callable(value)


class Hooks:
    """All that the code of one method of a class can look up by name, as it was found."""

    def __init__(self, kind: type, method: str) -> None:
        self._found: dict[tuple[Any, str], Any] = {}
        self._kind = kind
        for name in (f"_{method}", *_COMMON):
            self._visit(kind, name)
        self._owners, self._names = zip(*self._found, strict=True)
        self._attributes = {name for owner, name in self._found if owner is kind}
        self._are_scipys = all(map(_is_scipys, self._found.values()))

    def _visit(self, owner: Any, name: str) -> Any:
        if (owner, name) in self._found or not (owner is self._kind or name in vars(owner)):
            return self._found.get((owner, name))
        if (value := getattr(owner, name, None)) is not None:
            self._found[owner, name] = value
        if type(value) is FunctionType and value.__globals__.get("__name__", "").startswith("scipy.stats."):
            home = sys.modules[value.__globals__["__name__"]]
            names = [it for code in nested(value.__code__) for it in code.co_names if not it.startswith("__")]
            modules = [it for name in names if isinstance(it := self._visit(home, name), ModuleType)]
            for place in (self._kind, *modules):
                for it in names:
                    self._visit(place, it)
        return value

    def are_current(self) -> bool:
        present = map(getattr, self._owners, self._names, repeat(None))
        return all(map(operator.is_, present, self._found.values()))

    def are_scipys(self, family: Any) -> bool:
        return self._are_scipys and vars(family).keys().isdisjoint(self._attributes)


_known: dict[tuple[type, str], Hooks] = {}


def own_hooks(stats: ModuleType, family: Any, method: str) -> Hooks | None:
    """Those of one of SciPy's distributions, if they are its own. It is one object until any is replaced."""
    kind = type(family)
    if type(getattr(stats, name_of(family), None)) is not kind:
        return None
    if (hooks := _known.get((kind, method))) is None or not hooks.are_current():
        hooks = _known[kind, method] = Hooks(kind, method)
    return hooks if hooks.are_scipys(family) else None


def name_of(family: Any) -> str:
    return type(family).__name__.removesuffix("_gen")

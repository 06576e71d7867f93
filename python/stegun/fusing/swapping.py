"""Reaching the calls that bypass NumPy's dispatch: `np.asarray`, `np.zeros`, SciPy's Python wrappers.

The user's function runs as a copy whose globals and closure swap those names. Every other name is read from
the real globals at each use, and no module is patched.
"""

import os
from collections.abc import Callable
from functools import cache, lru_cache, partial
from types import BuiltinFunctionType, CellType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from stegun.fusing import scipy_names, shapes
from stegun.fusing.bytecode import attributes_of_self, imports, names_to_keep
from stegun.fusing.disguises import (
    FrozenNormal,
    Function,
    Instance,
    Module,
    Normal,
    constructor,
    intercepted,
    original_of,
)
from stegun.fusing.trace import running

_SWAPPED_PACKAGES = ("numpy", "scipy")
_STANDARD_LIBRARY = (os.path.dirname(os.__file__) + os.sep, "<frozen")


def _disguise_module(module: ModuleType) -> Module:
    return Module(module, _SWAPPERS, lambda value, owner: _swap(value, owner.__name__))


class _Self(Instance):
    """The `self` of a method that calls other methods."""

    __slots__ = ()

    def __getattribute__(self, name: str) -> Any:
        value = getattr(original_of(self), name)
        return _swap(value, type(original_of(self)).__module__) if callable(value) else value


_NUMPY = {function: constructor(function, handler) for function, handler in shapes.CONSTRUCTORS.items()} | {
    function: intercepted(function, handler) for function, handler in shapes.CONVERTERS.items()
}


@cache
def _swap_special(function: FunctionType) -> Any:
    handler = scipy_names.special_handler(function)
    return function if handler is None else intercepted(function, handler)


@lru_cache(maxsize=4096)
def _is_users(module: str, file: str | None, caller: str) -> bool:
    """Whether a module is the user's: in the caller's own package, or not installed."""
    package = module.partition(".")[0]
    if package in (*_SWAPPED_PACKAGES, "stegun") or file is None:
        return False
    return package == caller.partition(".")[0] or not (
        file.startswith(_STANDARD_LIBRARY) or "site-packages" in file or "dist-packages" in file
    )


def _swap_function(function: FunctionType, caller: str) -> Any:
    module = function.__module__ or ""
    if module.startswith("scipy.special"):
        return _swap_special(function)
    if _is_users(function.__globals__.get("__name__", ""), function.__code__.co_filename, caller):
        return Function(function, lambda *args, **kwargs: swapped(function)(*args, **kwargs))
    if type(inner := getattr(function, "__wrapped__", None)) is FunctionType and function.__closure__:
        return _swap_decorated(function, inner, caller)
    return _NUMPY.get(function, function)


def _swap_decorated(wrapper: FunctionType, inner: FunctionType, caller: str) -> Any:
    """A library's wrapper, such as that of `@np.errstate(...)`, around a function that is the user's."""
    if not _is_users(inner.__globals__.get("__name__", ""), inner.__code__.co_filename, caller):
        return _NUMPY.get(wrapper, wrapper)
    closure = [
        CellType(swapped(inner)) if _contents(cell) is inner else cell for cell in wrapper.__closure__ or ()
    ]
    return Function(wrapper, _copy(wrapper, wrapper.__globals__, tuple(closure)))


def _swap_method(method: MethodType, caller: str) -> Any:
    owner, function = method.__self__, method.__func__
    if type(owner).__name__ in _NORMALS and method.__name__ in scipy_names.NORMAL:
        return Function(method, getattr(_swap(owner, caller), method.__name__))
    other = _swap(function, caller)
    return method if other is function else Function(method, MethodType(other, owner))


_library_module = cache(_disguise_module)


def _swap_module(module: ModuleType, caller: str) -> Any:
    name = module.__name__
    if name.partition(".")[0] in _SWAPPED_PACKAGES:
        return _library_module(module)
    return _disguise_module(module) if _is_users(name, vars(module).get("__file__"), caller) else module


def _swap_frozen(frozen: Any, caller: str) -> Any:
    return (
        FrozenNormal(frozen.dist, frozen.args, frozen.kwds)
        if type(frozen.dist).__name__ == "norm_gen"
        else frozen
    )


# By the names of their types, so that SciPy need not be imported.
_NORMALS = {"norm_gen": lambda norm, caller: Normal(norm), "rv_continuous_frozen": _swap_frozen}


def _note_array(array: np.ndarray, caller: str) -> np.ndarray:
    if running.trace is not None:
        running.trace.note_captured(array)
    return array


class _Swappers(dict[type, Callable[[Any, str], Any] | None]):
    """How to swap a value of each type, given the name of the module that reads it."""

    def __missing__(self, kind: type) -> Callable[[Any, str], Any] | None:
        package = str(kind.__module__).partition(".")[0]
        if package not in (*_SWAPPED_PACKAGES, "builtins"):
            return None
        return self.setdefault(kind, _NORMALS.get(kind.__name__))


_SWAPPERS = _Swappers(
    {
        FunctionType: _swap_function,
        MethodType: _swap_method,
        ModuleType: _swap_module,
        np.ndarray: _note_array,
        BuiltinFunctionType: lambda function, caller: _NUMPY.get(function, function),
    }
)


def _swap(value: Any, caller: str) -> Any:
    swapper = _SWAPPERS[type(value)]
    return value if swapper is None else swapper(value, caller)


class _Globals(dict[str, Any]):
    """The globals of one function's copy. They hold the modules that it names, and read the rest afresh."""

    __slots__ = ("attributes", "builtins", "code", "kept", "modules", "real")

    def __init__(self, function: Any, kept: frozenset[str]) -> None:
        self.code, self.builtins, self.kept = function.__code__, function.__builtins__, kept
        self.attributes = attributes_of_self(self.code)
        self.real = real = function.__globals__
        # The interpreter reads these few as from a plain dict.
        self.update({name: real.get(name) for name in ("__package__", "__spec__")})
        self.update(__name__=real.get("__name__", ""), __builtins__=self.builtins)
        if imports(self.code):
            self["__builtins__"] = self.builtins | {"__import__": self._import}
        self.modules = [
            (name, real[name]) for name in self.code.co_names if type(real.get(name)) is ModuleType
        ]
        self.update({name: self[name] for name, _ in self.modules})

    def __missing__(self, name: str) -> Any:
        if name not in self.real:
            return self.builtins[name]
        value = self.real[name]
        swapper = _SWAPPERS[type(value)]
        return value if swapper is None or name in self.kept else swapper(value, self["__name__"])

    def _import(self, *args: Any) -> Any:
        return _swap(self.builtins["__import__"](*args), self["__name__"])

    def is_current(self, real: dict[str, Any]) -> bool:
        for name, module in self.modules:
            if real.get(name) is not module:
                return False
        return real is self.real


# By the id of the code, which each entry keeps alive.
_GLOBALS: dict[int, _Globals] = {}
_MAX_GLOBALS = 1024


def _contents(cell: CellType) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return None


def _swap_cell(cell: CellType, caller: str) -> CellType:
    other = _swap(value := _contents(cell), caller)
    return cell if other is value else CellType(other)


def _copy(
    function: FunctionType, scope: dict[str, Any], closure: tuple[CellType, ...] | None
) -> FunctionType:
    copy = FunctionType(function.__code__, scope, None, function.__defaults__, closure)
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


def _as_method(copy: FunctionType, attributes: frozenset[str], /, *args: Any, **kwargs: Any) -> Any:
    if args and any(
        isinstance(getattr(type(args[0]), name, None), FunctionType | MethodType) for name in attributes
    ):
        return copy(_Self(args[0]), *args[1:], **kwargs)
    return copy(*args, **kwargs)


def swapped(function: Any) -> Any:
    """A callable that does the same, but whose calls of the swapped names can be traced."""
    if type(function) is not FunctionType:
        if type(function) is MethodType:
            return MethodType(swapped(function.__func__), function.__self__)
        if type(function) is partial:
            return partial(swapped(function.func), *function.args, **function.keywords)
        if type(function) is not Function and type(call := type(function).__call__) is FunctionType:
            return MethodType(_swap(call, ""), function)
        return _swap(function, "")
    code, real = function.__code__, function.__globals__
    live = _GLOBALS.get(id(code))
    if live is None or not live.is_current(real):
        if real.get("__name__", "").partition(".")[0] in _SWAPPED_PACKAGES:
            return _swap(function, "")
        if type(real) is _Globals or (kept := names_to_keep(code)) is None:
            return function
        if len(_GLOBALS) >= _MAX_GLOBALS:
            _GLOBALS.clear()
        live = _GLOBALS[id(code)] = _Globals(function, kept)
    closure = function.__closure__
    if closure:
        cells, caller = zip(code.co_freevars, closure, strict=True), live["__name__"]
        closure = tuple([cell if name in live.kept else _swap_cell(cell, caller) for name, cell in cells])
    copy = _copy(function, live, closure)
    return partial(_as_method, copy, live.attributes) if live.attributes else copy

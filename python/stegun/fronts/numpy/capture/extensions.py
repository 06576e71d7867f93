"""Gates on a library's compiled functions, so that its Python code can be traced up to the call of one.

Compiled code checks its arguments' types. A gate first turns each stand-in among them into a real array.
"""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES
from types import BuiltinFunctionType, FrameType, MethodDescriptorType, ModuleType
from typing import Any, NamedTuple

from stegun import _core
from stegun._core import Gate, StandinBase
from stegun.core import locks
from stegun.core.origins import Owner, of_module
from stegun.core.trees import is_numbers, leaves

_SUFFIXES = tuple(EXTENSION_SUFFIXES)
# The types of functions that Cython, f2py and nanobind make. The first two have no pointer of their own.
_BY_TYPE = {"fused_cython_function", "fortran"}
_FUNCTION_TYPES = {*_BY_TYPE, "cython_function_or_method", "nb_func", "nb_method"}


def _file_of(module: Any) -> str:
    return str(vars(module).get("__file__")) if isinstance(module, ModuleType) else ""


def _is_trusted(module: object) -> bool:
    """Whether a module's compiled code is known to cope with a stand-in."""
    origin = of_module(module)
    return origin.owner in (Owner.PYTHON, Owner.STEGUN) or origin.package == "numpy"


def _is_extension(value: Any) -> bool:
    return _file_of(value).endswith(_SUFFIXES) and not _is_trusted(value.__name__)


def _home(value: Any) -> ModuleType | None:
    """The extension that defines a function or a class, if one does."""
    name = getattr(value, "__module__", None) if isinstance(value, type) or _is_function(value) else None
    return module if _is_extension(module := sys.modules.get(str(name))) else None


def _is_function(value: Any) -> bool:
    """Whether it is a compiled function or method, of any of the tools that make them."""
    kind = type(value)
    return kind in (BuiltinFunctionType, MethodDescriptorType) or kind.__name__ in _FUNCTION_TYPES


def _make_real(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    for value in leaves([it for it in (*args, *kwargs.values()) if not is_numbers(it)]):
        if isinstance(value, StandinBase) and value._trace.is_open:
            value._trace.surrender(value)
    return NotImplemented


def compiled_functions(extension: ModuleType) -> Iterator[Any]:
    """The functions and methods of a module, if it is an extension."""
    for value in list(vars(extension).values()) if _is_extension(extension) else ():
        if isinstance(value, type) and _home(value) is extension:
            yield from filter(_is_function, list(vars(value).values()))
        elif _is_function(value) and not _is_trusted(getattr(value, "__module__", extension.__name__)):
            yield value


@cache
def _gate(target: Any) -> Gate | None:
    """On a function or a type of them, unless it has one for another purpose or can have none."""
    with suppress(TypeError):
        if isinstance(target, type):
            return Gate.on_instances(target, lambda _, args, kwargs: _make_real(args, kwargs))
        return Gate.on_compiled(target, _make_real)
    return None


@cache
def _gates(extension: ModuleType) -> list[Gate]:
    targets: Iterable[Any] = (
        type(it) if type(it).__name__ in _BY_TYPE else it for it in compiled_functions(extension)
    )
    return list(filter(None, map(_gate, dict.fromkeys(targets))))


class _Surroundings(NamedTuple):
    """The compiled code that a module may call."""

    gates: list[Gate]
    # For each class that is compiled, or has a base that is, the names that lead to it. It can have no gate.
    classes: list[set[str]]
    # How many modules were loaded when it was found.
    loaded: int


_by_file: dict[str, _Surroundings] = {}
_finding = locks.across_fork()


def _has_compiled_constructor(kind: type) -> bool:
    """Cython also makes ordinary classes, whose methods are functions."""
    own = vars(kind)
    return bool(_home(kind)) and ("__new__" in own or not _is_function(own.get("__init__", len)))


def _is_compiled_class(value: Any) -> bool:
    is_class = isinstance(value, type) and not issubclass(value, BaseException)
    return is_class and any(map(_has_compiled_constructor, value.__mro__))


def _find(file: str, names: dict[str, Any]) -> _Surroundings:
    """Of the extensions that a module imports from, and those in its folder."""
    folder, values, modules = os.path.dirname(file), list(names.values()), list(sys.modules.values())
    near: Iterable[Any] = (
        *values,
        *map(_home, values),
        *(it for it in modules if os.path.dirname(_file_of(it)) == folder),
    )
    extensions = list(dict.fromkeys(filter(_is_extension, near)))
    classes = [{name} for name, it in list(names.items()) if _is_compiled_class(it)]
    for alias, module in list(names.items()):
        if isinstance(module, ModuleType) and not _is_trusted(module.__name__):
            classes += [{alias, name} for name, it in list(vars(module).items()) if _is_compiled_class(it)]
    return _Surroundings([gate for it in extensions for gate in _gates(it)], classes, len(modules))


def guard(frame: FrameType) -> bool:
    """Opens the gates near a library's frame, until the trace ends. Says whether they cover what it names."""
    file = frame.f_code.co_filename
    found = _by_file.get(file)
    if found is None or found.loaded != len(sys.modules):
        with _finding:
            found = _by_file[file] = _find(file, frame.f_globals)
    if found.gates and not ((trace := _core.running()) is not None and trace.open_gates(found.gates)):
        return False
    names = {frame.f_code.co_qualname.partition(".")[0], *frame.f_code.co_names}
    return not any(map(names.issuperset, found.classes))

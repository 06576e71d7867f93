"""A survey of what a function can reach, made before each call. The walk is the extension's `reach.rs`.

It answers three questions. Can the function write to an argument under another name? Then the graph reads a
copy. Can it reach a library that may take only real scalars? Then those are evaluated at once. Does it call
compiled code that no gate covers? Then it runs undecorated.
"""

import dis
import weakref
from collections.abc import Container, Iterable, Sequence
from itertools import pairwise
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from stegun._core import Reach, StandinBase, Surveyor
from stegun.core import origins
from stegun.core.frames import name_of
from stegun.core.origins import Origin, Owner

# Python's modules that treat a stand-in as they treat what it stands for.
_HARMLESS = frozenset(
    ("abc", "builtins", "cmath", "collections", "contextlib", "copy", "dataclasses", "enum", "functools")
) | {"itertools", "logging", "math", "numbers", "operator", "time", "types", "typing", "warnings"}
# SciPy's modules whose classes have methods with gates, and all whose functions do.
_DISTRIBUTIONS = ("scipy.stats._distn_infrastructure", "scipy.stats._continuous_distns")
_GATED = ("scipy.special", *_DISTRIBUTIONS)
# What holds memory, or an object, without showing it to the garbage collector.
_HIDING_MODULES = frozenset(("array", "ctypes", "mmap", "weakref"))
_HIDING_TYPES = (bytearray, np.flatiter, np.nditer, np.broadcast, np.void, weakref.ref, *weakref.ProxyTypes)
# The builtins that reach any object, and those that reach any attribute.
_UNBOUNDED = frozenset(("globals", "eval", "exec", "__import__"))
_INDIRECT = frozenset(("getattr", "vars", "type"))
# NumPy's samplers, which it may not have imported yet, and the scalars that are compared by identity.
_TELLING = frozenset(("random", "True_", "False_"))
# The ends of the names of ufuncs, of SciPy's distributions, and of Cython's functions.
_BULKY = ("ufunc", "_gen", "cython_function_or_method")
_ATTRIBUTES = ("LOAD_ATTR", "LOAD_METHOD")

# How many bytes of an argument can be copied in the time that it takes to visit one object.
_BYTES_AN_OBJECT = 2048


class Role(NamedTuple):
    """The extension's `Role`."""

    is_entered: bool = False
    is_library: bool = False
    is_gated: bool = False
    is_opaque: bool = False
    is_notable: bool = False
    names: tuple[str, ...] = ()


def _of_origin(origin: Origin) -> Role:
    if origin.owner is Owner.PYTHON:
        return Role(is_library=origin.package.lstrip("_") not in _HARMLESS)
    if origin.package == "numpy":
        return Role(is_library=origin.module.startswith("numpy.random"), is_gated=True)
    if origin.module.startswith(_GATED):
        return Role(is_gated=True)
    return Role(is_library=origin.owner is Owner.LIBRARY)


def nested(code: CodeType) -> Iterable[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


def _needs_exact_type(steps: Sequence[dis.Instruction]) -> bool:
    """Whether the code compares `type(...)` with `ndarray`, or takes a method of that class."""
    if any(step.argval == "ndarray" and after.opname in _ATTRIBUTES for step, after in pairwise(steps)):
        return True

    def is_within(inner: Any, outer: Any) -> bool:
        starts = (outer.lineno, outer.col_offset or 0) <= (inner.lineno, inner.col_offset or 0)
        return starts and (inner.end_lineno, inner.end_col_offset or 0) <= (
            outer.end_lineno,
            outer.end_col_offset or 0,
        )

    placed = [step for step in steps if step.positions and step.positions.lineno]
    kinds = [step.positions for step in placed if step.argval == "ndarray"]
    calls = [step.positions for step in placed if step.argval == "type" and "GLOBAL" in step.opname]
    return any(
        any(is_within(it, step.positions) for it in kinds)
        and any(is_within(it, step.positions) for it in calls)
        for step in placed
        if step.opname in ("IS_OP", "COMPARE_OP", "CONTAINS_OP")
    )


def _of_users_code(code: CodeType) -> Role:
    codes = list(nested(code))
    names = {name: None for it in codes for name in it.co_names}
    # Disassembling costs about a millisecond, so only code that may need it is.
    may_import = any(dis.opmap["IMPORT_NAME"] in it.co_code[::2] for it in codes)
    needs_steps = may_import or "ndarray" in names or not (_UNBOUNDED | _INDIRECT).isdisjoint(names)
    steps = [step for it in codes for step in dis.get_instructions(it)] if needs_steps else []
    builtins = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
    is_opaque = not _UNBOUNDED.isdisjoint(builtins) or any(step.opname == "IMPORT_NAME" for step in steps)
    is_library = is_opaque or not _TELLING.isdisjoint(names) or not _INDIRECT.isdisjoint(builtins)
    return Role(True, is_library, False, is_opaque, _needs_exact_type(steps), tuple(names))


def _converts_arguments(origin: Origin) -> bool:
    """Whether compiled code from there can be trusted to convert a stand-in, and not refuse it."""
    return origin.owner in (Owner.PYTHON, Owner.STEGUN) or origin.package in ("numpy", "scipy")


def _of_instances(kind: type) -> Role:
    if issubclass(kind, StandinBase):
        return Role()
    origin = origins.of_class(kind)
    role = _of_origin(origin)
    is_compiled = type(getattr(kind, "__call__", None)).__name__ == "wrapper_descriptor"  # noqa: B004
    is_hiding = issubclass(kind, _HIDING_TYPES) or origin.package.lstrip("_") in _HIDING_MODULES
    is_tensor = hasattr(kind, "__dlpack__") and not issubclass(kind, np.ndarray)
    # These hold no array of the user's, and a great many other things.
    is_bulky = origin.package == "logging" or kind.__name__.endswith(_BULKY)
    return role._replace(
        is_entered=origin.owner is Owner.USER or not is_bulky,
        is_gated=role.is_gated and origin.package != "numpy",
        is_opaque=is_hiding or is_tensor,
        is_notable=is_compiled and not _converts_arguments(origin),
    )


def _role(value: Any, of_instances: bool) -> Role:
    if of_instances:
        return _of_instances(value)
    if isinstance(value, CodeType):
        origin = origins.of_file(value.co_filename)
        return _of_users_code(value) if origin.owner is Owner.USER else _of_origin(origin)
    if isinstance(value, ModuleType):
        return Role(is_entered=True)
    if isinstance(value, BuiltinFunctionType):
        origin = origins.of_module(value.__module__ or "builtins")
        return _of_origin(origin)._replace(is_gated=False, is_notable=not _converts_arguments(origin))
    if (origin := origins.of_class(value)).owner is Owner.USER:
        return Role(is_entered=True, names=tuple(name for name in vars(value) if str(name).startswith("__")))
    return _of_origin(origin)._replace(is_gated=origin.module.startswith(_DISTRIBUTIONS))


_SURVEYOR = Surveyor(_role, FunctionType)


def survey(roots: Sequence[Any], largest: int) -> Reach:
    """What the roots reach. Libraries' objects get as long as copying `largest` floats would take."""
    return _SURVEYOR.survey(tuple(roots), 64 + 8 * largest // _BYTES_AN_OBJECT)


def holders(roots: Sequence[Any], sought: Iterable[Any]) -> list[Any]:
    """The objects that the roots reach and that refer to one of those sought."""
    return _SURVEYOR.survey(tuple(roots), 1 << 12, list(map(id, sought))).holders


def obstacle(reach: Reach, gated: Container[str] = ()) -> str | None:
    """The name of something in reach that a stand-in would fail or mislead, outside some packages."""
    for value in reach.notable:
        if type(value) is FunctionType:
            return f"{value.__qualname__}, which needs arrays whose type is exactly `ndarray`,"
        # Every function that Cython compiles has one type, wherever it comes from.
        origin = origins.of_module(getattr(value, "__module__", type(value).__module__))
        if not (_converts_arguments(origin) or origin.package in gated):
            return f"the compiled function {name_of(value)}, which takes only real arrays,"
    return None


def adopt(function: Any, decorating_file: str) -> None:
    """Counts an installed package as the user's once it has decorated a function of its own."""
    file = getattr(getattr(function, "__code__", None), "co_filename", "")
    if origins.of_file(file).package == origins.of_file(decorating_file).package and origins.adopt(file):
        _SURVEYOR.forget()

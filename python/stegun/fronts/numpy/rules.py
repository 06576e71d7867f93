"""Which op a NumPy or SciPy function is, and at which dtypes.

Result dtypes differ from one function to the next, so the function itself is asked.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from stegun import _core
from stegun._core import StandinBase

Guard = Callable[..., bool]
# The op, the dtype of each operand, the dtype of the result, and a check of the arguments' values.
Rule = tuple[str, list[np.dtype], np.dtype, Guard | None]


@dataclass(frozen=True, eq=False)
class AsOp:
    """A function that is the named op. `as_op` keeps one of each, since rules are cached by identity."""

    function: Callable[..., Any]
    name: str


as_op = cache(AsOp)


_TABLE = _core.ops()
OPS = {name: op for op in _TABLE for name in (op.name, *op.aliases)}
# The module that has each library's ufuncs, and the op of each name.
_LIBRARIES = {
    "numpy._core.umath": {name: op for op in _TABLE for name in op.numpy},
    "scipy.special._ufuncs": {name: op for op in _TABLE for name in op.scipy},
}


def _is_ours(ufunc: Any) -> bool:
    return getattr(ufunc, "__module__", "").startswith("stegun.")


def _is_count(value: Any) -> bool:
    """Whether the value is known, with no evaluation, to be whole and not negative."""
    return _is_whole(value) and (
        np.result_type(value).kind in "ub" if _is_lazy(value) else bool(np.all(value >= 0))
    )


def _is_whole(value: Any) -> bool:
    if _is_lazy(value):
        return value.dtype.kind in "biu"
    return type(value) is int or bool(np.all(np.trunc(value) == value))


def _is_order(value: Any) -> bool:
    return _is_whole(value) and (_is_lazy(value) or _largest(value) <= _core.MAX_ORDER)


def _largest(value: Any) -> Any:
    return abs(value) if type(value) is int else np.abs(value, dtype=float).max(initial=0)


def _is_lazy(value: Any) -> bool:
    return isinstance(value, StandinBase) and value._array is None


def _guard(test: Callable[[Any], bool], *positions: int) -> Guard:
    def guard(*values: Any) -> bool:
        return all(
            test(value._array if isinstance(value, StandinBase) and not _is_lazy(value) else value)
            for value in map(values.__getitem__, positions)
        )

    return guard


def _dtypes(function: Any, op: _core.Op, types: tuple[Any, ...]) -> tuple[list[np.dtype], np.dtype]:
    if isinstance(function, np.ufunc):
        *operands, result = function.resolve_dtypes((*types, *[None] * function.nout))
        if op.family == "arithmetic":
            return operands[: function.nin], result
    else:
        samples = [kind(1) if isinstance(kind, type) else np.ones(1, kind) for kind in types]
        with np.errstate(all="ignore"):
            result = np.asarray(function(*samples)).dtype
    real = np.finfo(result).dtype if result.kind == "c" else result
    by_kind = {"real": real, "complex": result, "order": np.dtype(float), "condition": np.dtype(bool)}
    given = {kind for kind, it in zip(op.kinds, types, strict=True) if np.dtype(it).kind == "c"}
    if given - {"complex", "condition"} or (result.kind == "c" and not op.has_complex):
        raise TypeError
    return [by_kind[kind] for kind in op.kinds], result


def op_of(function: Any) -> _core.Op | None:
    """The op that a ufunc or an `AsOp` computes, if the table has it."""
    if isinstance(function, AsOp):
        return OPS.get(function.name)
    name = function.__name__
    if _is_ours(function):
        return OPS.get(name)
    for module, ops in _LIBRARIES.items():
        # Another library may have a namesake.
        if getattr(sys.modules.get(module), name, None) is function:
            return ops.get(name)
    return None


def order_guard(function: Any, op: _core.Op) -> Guard | None:
    """Whether another library's call has whole orders within the limit. The table may refuse the others."""
    is_ours = _is_ours(function.function if isinstance(function, AsOp) else function)
    orders = [position for position, kind in enumerate(op.kinds) if kind == "order"]
    return _guard(_is_order, *orders) if orders and not is_ours else None


def may_decline(function: Any) -> bool:
    """Whether this is another library's function, whose op may give NaN where it has a value."""
    op = op_of(function)
    is_ours = _is_ours(function.function if isinstance(function, AsOp) else function)
    return op is not None and not is_ours and any(OPS[it].declines for it in (op.name, *op.parts))


def find_rule(function: Any, types: tuple[Any, ...]) -> Rule | None:
    """The rule for a ufunc or an `AsOp`, at dtypes or Python's `int` and `float`."""
    op = op_of(function)
    if op is None or op.parts or len(op.params) != len(types):
        return None
    if isinstance(function, np.ufunc) and may_decline(function):
        return None  # Its handler looks at the result.
    try:
        operands, result = _dtypes(function.function if isinstance(function, AsOp) else function, op, types)
    except (TypeError, ValueError):
        return None
    if op.name == "power" and result.kind in "iu":
        # NumPy refuses a negative exponent.
        return "integer_power", operands, result, _guard(_is_count, 1)
    return op.name, operands, result, None if op.declines else order_guard(function, op)

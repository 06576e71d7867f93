"""Assignment to a stand-in or to a real array, with NumPy's conversions."""

from collections.abc import Callable
from typing import Any

import numpy as np

from stegun._core import Expr, StandinBase, Unsupported
from stegun.core import views
from stegun.core.trace import first_standin, is_held
from stegun.core.trees import is_numbers, leaves, rebuild
from stegun.fronts.numpy.trace import NumpyTrace


def as_assigned(trace: NumpyTrace, value: Any, dtype: np.dtype, shape: tuple[int, ...]) -> Expr:
    """What `array[...] = value` would store."""
    is_mixed = (
        type(value) in (list, tuple) and not is_numbers(value) and first_standin(leaves(value)) is not None
    )
    if (
        isinstance(value, StandinBase)
        or type(value) is trace.memory_type
        or (is_mixed and dtype.kind in "fc")
    ):
        node = trace.expr(value)
        # NumPy warns of a lost imaginary part, and checks that a scalar fits an integer.
        is_checked = dtype.kind in "iu" and getattr(value, "_is_scalar", False)
        if (node.dtype.kind == "c" or is_checked) and not np.can_cast(
            node.dtype, dtype, "safe" if is_checked else "same_kind"
        ):
            raise Unsupported
    elif isinstance(value, list | tuple | range | int | float | complex | np.number | np.bool_):
        if first_standin(leaves(value)) is not None or np.ndim(value) > len(shape):
            raise Unsupported
        converted = np.empty(np.shape(value), dtype)
        converted[...] = value
        node = trace.expr(converted)
    else:
        raise Unsupported
    extra = len(node.shape) - len(shape)
    if extra > 0 and set(node.shape[:extra]) == {1}:
        node = node.reshape(node.shape[extra:])
    return node.cast(dtype).broadcast_to(shape)


def write(trace: NumpyTrace, target: Any, value: Any) -> Any:
    """Does `target[...] = value` for a stand-in or an array, and returns the target."""
    if isinstance(target, StandinBase):
        if target._trace is not trace or target._is_scalar or target._chosen is not None:
            raise Unsupported
        if views.takes_nodes(target):
            views.write(target, as_assigned(trace, value, target.dtype, target.shape))
            return target
    write_in_memory(trace, target, lambda array, real: array.__setitem__(..., real), value)
    return target


def write_in_memory(trace: NumpyTrace, target: Any, write: Callable[..., Any], *values: Any) -> None:
    """Evaluates what is pending, and has NumPy write to the target's memory. That is no break."""
    is_standin = isinstance(target, StandinBase)
    if not (target._trace is trace if is_standin else trace.can_hold(target) and trace.has_data):
        raise Unsupported
    standins = [
        it for it in leaves([it for it in values if not is_numbers(it)]) if isinstance(it, StandinBase)
    ]
    if any(it._trace is not trace for it in standins) or not (
        trace.has_host or all(it._chosen is None for it in standins)
    ):
        raise Unsupported
    if trace.holding and any(map(is_held, [*standins, *[target][:is_standin]])):
        needed = [*standins, *[target][:is_standin]]
        trace.note_break(None, needed, "writes to an array that was not made inside the function")
    trace.flush()
    array = trace.real(target) if is_standin else target
    trace.hand_over(array)
    write(array, *(rebuild(trace.replacement, it) if standins else it for it in values))

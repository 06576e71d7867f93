"""Assignment to a stand-in or to a real array, with NumPy's conversions."""

from typing import Any

import numpy as np

from stegun._core import Expr, StandinBase, Unsupported
from stegun.core import views
from stegun.core.trace import first_standin, varies
from stegun.core.trees import leaves
from stegun.fronts.numpy.trace import NumpyTrace


def as_assigned(trace: NumpyTrace, value: Any, dtype: np.dtype, shape: tuple[int, ...]) -> Expr:
    """What `array[...] = value` would store."""
    if isinstance(value, StandinBase) or type(value) is trace.memory_type:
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
    elif not (trace.can_hold(target) and trace.has_data):
        raise Unsupported

    if isinstance(value, StandinBase):
        if value._trace is not trace or value._chosen is not None:
            raise Unsupported
        if trace.differentiating and varies(value):
            trace.note_break(None, [value], "writes to an array that was not made inside the function")
    elif first_standin(leaves(value)) is not None:
        raise Unsupported
    trace.flush()
    array = trace.real(target) if isinstance(target, StandinBase) else target
    trace.hand_over(array)
    array[...] = trace.real(value) if isinstance(value, StandinBase) else value
    return target

"""SciPy's helpers for formulas in pieces. They call each piece on its own elements; here a choice follows."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from stegun._core import Unsupported
from stegun.core.trace import Handler
from stegun.fronts.numpy.handlers import elementwise
from stegun.fronts.numpy.trace import NumpyTrace


def _chosen(trace: NumpyTrace, condition: Any, piece: Callable[[], Any], other: Callable[[], Any]) -> Any:
    with trace.tentatively():
        return np.where(condition, piece(), other())


def _spread(trace: NumpyTrace, value: Any, operands: Sequence[Any]) -> Any:
    shape = np.broadcast_shapes(*map(np.shape, operands))
    return trace.lazy(trace.expr(value).broadcast_to(shape))


@elementwise
def _apply_where(
    trace: NumpyTrace,
    cond: Any,
    args: Any,
    f1: Any,
    f2: Any = None,
    /,
    *,
    fill_value: Any = None,
    xp: Any = None,
) -> Any:
    if (f2 is None) == (fill_value is None):
        raise Unsupported
    args = args if isinstance(args, tuple) else (args,)
    value = _chosen(trace, cond, lambda: f1(*args), lambda: fill_value if f2 is None else f2(*args))
    return _spread(trace, value, (cond, fill_value, *args))


@elementwise
def _lazy_select(trace: NumpyTrace, condlist: Any, choicelist: Any, arrays: Any, default: Any = 0) -> Any:
    """The last condition that holds picks the piece."""
    if not trace.is_tentative:
        raise Unsupported

    pieces = list(map(np.atleast_1d, arrays))

    def up_to(count: int) -> Any:
        if not count:
            return default
        return _chosen(
            trace, condlist[count - 1], lambda: choicelist[count - 1](*pieces), lambda: up_to(count - 1)
        )

    shape = np.broadcast_shapes(*map(np.shape, arrays))
    return _spread(trace, up_to(len(condlist)), pieces).reshape(shape)


HANDLERS: dict[tuple[str, ...], Handler] = {
    ("scipy.stats._continuous_distns", "xpx", "apply_where"): _apply_where,
    ("scipy.stats._continuous_distns", "_lazyselect"): _lazy_select,
}

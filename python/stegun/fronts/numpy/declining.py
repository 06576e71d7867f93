"""Calls of SciPy whose op has a narrower domain. Outside that it is NaN, and SciPy gets the call."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np

from stegun._core import Expr, Unsupported
from stegun.fronts.numpy.trace import NumpyTrace


def confirm(
    trace: NumpyTrace, function: Callable[..., Any], inputs: Sequence[Any], results: Sequence[Any]
) -> None:
    """Declines unless `function` too is NaN wherever the op's results are. Those are evaluated, and kept."""
    if not trace.has_data:
        return
    lost = reduce(
        lambda a, b: Expr.apply("logical_or", a, b), (Expr.apply("isnan", trace.expr(it)) for it in results)
    )

    def compare(where: np.ndarray, *arrays: np.ndarray) -> None:
        ours, given = arrays[:count], arrays[count:]
        picked = (array[where] if it is None else it for it, array in zip(numbers, given, strict=True))
        with np.errstate(all="ignore"):
            theirs = function(*picked)
        for our, their in zip(ours, theirs if type(theirs) is tuple else [theirs], strict=True):
            if (np.isnan(our[where]) & ~np.isnan(their)).any():
                raise Unsupported

    # A recording keeps `compare`, which must hold no stand-in.
    count, numbers = len(results), [it if type(it) in (int, float) else None for it in inputs]
    nodes = [trace.expr(it).broadcast_to(lost.shape) for it in (*results, *inputs)]
    trace.require(lost, "checks a domain", compare, lost, *nodes)

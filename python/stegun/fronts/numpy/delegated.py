"""The NumPy functions whose own Python code is traced, since it calls only what has handlers."""

from collections.abc import Callable
from typing import Any

import numpy as np

from stegun.core.trace import Handler
from stegun.fronts.numpy.handlers import HANDLERS, arranging, whole
from stegun.fronts.numpy.trace import NumpyTrace

_OF_NUMPY = """allclose array_equal array_split column_stack corrcoef cov cumulative_prod cumulative_sum
dsplit dstack fix hsplit hstack isclose iscomplex isneginf isposinf isreal piecewise ptp put_along_axis
split unstack vsplit vstack"""
_OF_LINALG = "cross matmul matrix_norm matrix_power multi_dot outer tensordot trace vector_norm"


def delegating(function: Callable[..., Any]) -> Handler:
    """A step of that code which cannot be traced is a break of its own."""

    def handler(trace: NumpyTrace, *args: Any, **kwargs: Any) -> Any:
        outer, trace.is_delegating = trace.is_delegating, True
        try:
            with trace.scope(holds=True):
                return function(*args, **kwargs)
        finally:
            trace.is_delegating = outer

    return whole(arranging(handler))


for _module, _names in ((np, _OF_NUMPY), (np.linalg, _OF_LINALG), (np.fft, "fftshift ifftshift")):
    for _function in map(vars(_module).get, _names.split()):
        HANDLERS[_function] = delegating(_function.__wrapped__)  # type: ignore[union-attr]

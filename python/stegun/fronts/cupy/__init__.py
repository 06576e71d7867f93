"""`fuse` on CuPy arrays: NumPy's handlers, with memory and evaluation on a GPU."""

from collections.abc import Callable, Mapping
from typing import Any

import cupy

from stegun.core.breaks import Options
from stegun.core.trees import leaves
from stegun.fronts.cupy.gates import opened
from stegun.fronts.cupy.standin import KINDS
from stegun.fronts.cupy.trace import CupyTrace
from stegun.fronts.numpy.running import run_in


def run(
    function: Callable[..., Any], args: tuple[Any, ...], kwargs: Mapping[str, Any], options: Options
) -> Any:
    """Calls the function in a trace on the GPU of its arguments."""
    trace = CupyTrace(KINDS)
    trace.device = next(it.device for it in leaves((args, kwargs)) if isinstance(it, cupy.ndarray))
    with opened():
        return run_in(trace, function, args, kwargs, options)

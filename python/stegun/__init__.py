"""Fast, accurate special functions, and a decorator that fuses NumPy and SciPy code."""

from stegun import _pickles, special, tracing  # noqa: F401
from stegun._core import __version__, get_num_threads, set_num_threads
from stegun.api.custom import custom_jvp, stop_gradient
from stegun.api.fused import fuse
from stegun.api.gradients import grad, value_and_grad
from stegun.api.jacobians import hessian, jacobian, jvp, vjp
from stegun.api.jit import jit
from stegun.api.quadrature import low_level_callable
from stegun.core.breaks import BreakError

__all__ = [
    "BreakError",
    "__version__",
    "custom_jvp",
    "fuse",
    "get_num_threads",
    "grad",
    "hessian",
    "jacobian",
    "jit",
    "jvp",
    "low_level_callable",
    "set_num_threads",
    "special",
    "stop_gradient",
    "tracing",
    "value_and_grad",
    "vjp",
]

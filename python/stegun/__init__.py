"""Fast, accurate special functions, and a decorator that fuses NumPy and SciPy code."""

import importlib as _importlib
import typing as _typing

from stegun import _pickles, special  # noqa: F401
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

if _typing.TYPE_CHECKING:
    from stegun import tracing
else:

    def __getattr__(name: str) -> _typing.Any:
        """`tracing` is imported at its first use, which shortens everyone else's import."""
        if name == "tracing":
            return _importlib.import_module("stegun.tracing")
        raise AttributeError(f"module 'stegun' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})

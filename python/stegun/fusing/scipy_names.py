"""Handlers for SciPy's Python wrappers, which convert their arguments before any ufunc sees them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from stegun._core import ufunc
from stegun.fusing import formulas
from stegun.fusing.elementwise import as_array, call_ufunc, sinc
from stegun.fusing.handlers import elementwise
from stegun.fusing.rules import as_op
from stegun.fusing.trace import Handler, Trace


def _real(trace: Trace, value: Any) -> Any:
    value = trace.standin(value)
    if value.dtype.kind == "c":
        raise TypeError("left to SciPy")
    return value


def _logsumexp(trace: Trace, a: Any, axis: Any = None, b: Any = None, *args: Any, **kwargs: Any) -> Any:
    weights = b if b is None or type(b) in (int, float) else _real(trace, b)
    return formulas.logsumexp(_real(trace, a), axis, weights, *args, **kwargs)


def _spherical_jn(trace: Trace, n: Any, z: Any) -> Any:
    if type(n) is not int or n != 0:
        raise TypeError("left to SciPy")
    return trace.op(ufunc("spherical_bessel_j0"), _real(trace, z).astype(float, copy=False))


def _normalising(formula: Callable[..., Any]) -> Handler:
    def handler(trace: Trace, x: Any, axis: Any = None) -> Any:
        if _real(trace, x).dtype == bool:
            raise TypeError("left to SciPy")
        return formula(x, axis).astype(np.exp.resolve_dtypes((x.dtype, None))[-1], copy=False)

    return handler


def special_handler(function: Any) -> Handler | None:
    """The handler of a Python function of `scipy.special`, if it has one."""
    inner = getattr(function, "__wrapped__", function)
    if isinstance(inner, np.ufunc):
        return elementwise(lambda trace, *inputs: call_ufunc(trace, inner, *inputs))
    op = as_op(function, function.__name__)
    handlers: dict[str, Handler] = {
        "polygamma": lambda trace, n, x: as_array(trace.op(op, n, x)),
        "zeta": lambda trace, x, q: trace.op(op, x, q),
        "multigammaln": lambda trace, a, d: trace.op(op, a, d),
        "sinc": sinc,
        "spherical_jn": _spherical_jn,
    }
    if function.__name__ in handlers:
        return elementwise(handlers[function.__name__])
    return {
        "logsumexp": _logsumexp,
        "softmax": _normalising(formulas.softmax),
        "log_softmax": _normalising(formulas.log_softmax),
    }.get(function.__name__)


def _normal(method: str, trace: Trace, x: Any, loc: Any = 0, scale: Any = 1) -> Any:
    return formulas.normal(method, *(_real(trace, it).astype(float, copy=False) for it in (x, loc, scale)))


def _quantile(method: str, trace: Trace, q: Any, loc: Any = 0, scale: Any = 1) -> Any:
    return _normal(method, trace, q, loc, scale)


# The handlers of the methods of `scipy.stats.norm`.
NORMAL = {name: elementwise(partial(_normal, name)) for name in formulas.NORMAL}
NORMAL |= {name: elementwise(partial(_quantile, name)) for name in formulas.QUANTILES}

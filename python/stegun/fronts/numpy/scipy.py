"""Handlers for the Python functions of `scipy.special`, which no dispatch protocol reaches."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from stegun._core import Expr, Unsupported, ufunc
from stegun.core.trace import Handler
from stegun.fronts.numpy.elementwise import as_array, astype
from stegun.fronts.numpy.handlers import elementwise
from stegun.fronts.numpy.reductions import axes_of, mean_dtype
from stegun.fronts.numpy.rules import as_op
from stegun.fronts.numpy.trace import NumpyTrace, promotable
from stegun.fronts.numpy.ufuncs import handler_of
from stegun.ops import exponentials


def _real(trace: NumpyTrace, value: Any) -> Expr:
    if (node := trace.expr(value)).dtype.kind == "c":
        raise Unsupported
    return node


def logsumexp(
    trace: NumpyTrace,
    a: Any,
    axis: Any = None,
    b: Any = None,
    keepdims: bool = False,
    return_sign: bool = False,
) -> Any:
    x, weights = _real(trace, a), _real(trace, 1.0 if b is None else b)
    dtype = mean_dtype(x.dtype)
    if b is not None:
        dtype = mean_dtype(
            np.result_type(x.dtype, b if type(b) in (int, float) else promotable(trace.standin(b)))
        )
    shape = np.broadcast_shapes(x.shape, weights.shape, (1,))
    x = x.broadcast_to(shape)
    axes = axes_of(x, axis, None, keepdims)
    if b is None and not return_sign:
        results = [exponentials.logsumexp(x, axes, trace.differentiating)]
    else:
        magnitude, sign = exponentials.weighted_logsumexp(x, weights.broadcast_to(shape), axes)
        negative = Expr.apply("less", sign, 0.0)
        results = [magnitude, sign] if return_sign else [Expr.apply("select", negative, math.nan, magnitude)]
    kept = [length for at, length in enumerate(shape) if at not in axes]
    lazy = [trace.lazy((it if keepdims else it.reshape(kept)).cast(dtype), True) for it in results]
    return tuple(lazy) if return_sign else lazy[0]


def normalising(formula: Callable[[Expr, Sequence[int]], Expr], *, widens: bool) -> Handler:
    """The handler of `softmax` or its logarithm. If it `widens`, every integer gives float64."""

    def handler(trace: NumpyTrace, x: Any, axis: Any = None) -> Any:
        node = _real(trace, x)
        if not widens and (node.dtype.kind != "f" or not node.size):
            raise Unsupported
        return trace.lazy(formula(node, axes_of(node, axis)).cast(mean_dtype(node.dtype)), True)

    return handler


log_softmax = partial(exponentials.log_softmax, spares_finite=True)


def _spherical_jn(trace: NumpyTrace, n: Any, z: Any) -> Any:
    if type(n) is not int or n != 0:
        raise Unsupported
    return trace.op(ufunc("spherical_bessel_j0"), astype(trace, trace.lazy(_real(trace, z)), float))


def special_handlers(special: ModuleType) -> Iterator[tuple[FunctionType, Handler]]:
    """The Python functions of `scipy.special` that can be traced, with their handlers."""

    def op(name: str, trace: NumpyTrace, *operands: Any) -> Any:
        return trace.op(as_op(getattr(special, name), name), *operands)

    handlers: dict[str, Handler] = {
        "polygamma": elementwise(lambda trace, n, x: as_array(trace, op("polygamma", trace, n, x))),
        "zeta": elementwise(lambda trace, x, q: op("zeta", trace, x, q)),
        "multigammaln": elementwise(lambda trace, a, d: op("multigammaln", trace, a, d)),
        "spherical_jn": elementwise(_spherical_jn),
        "logsumexp": logsumexp,
        "softmax": normalising(exponentials.softmax, widens=False),
        "log_softmax": normalising(log_softmax, widens=False),
    }
    for name, function in vars(special).items():
        if type(function) is FunctionType:
            # With `SCIPY_ARRAY_API=1`, a function wraps each ufunc.
            inner = getattr(function, "__wrapped__", None)
            if isinstance(inner, np.ufunc) and (handler := handler_of(inner)):
                yield function, elementwise(lambda trace, *inputs, handler=handler: handler(trace, *inputs))
            elif name in handlers:
                yield function, handlers[name]

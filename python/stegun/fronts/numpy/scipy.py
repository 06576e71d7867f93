"""Handlers for the Python functions of `scipy.special`, which no dispatch protocol reaches."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from stegun._core import Expr, Unsupported, ufunc
from stegun.core.trace import Handler
from stegun.fronts.numpy.declining import confirm
from stegun.fronts.numpy.elementwise import as_array, astype
from stegun.fronts.numpy.handlers import elementwise
from stegun.fronts.numpy.reductions import axes_of, mean_dtype
from stegun.fronts.numpy.rules import as_op
from stegun.fronts.numpy.trace import NumpyTrace, promotable
from stegun.fronts.numpy.ufuncs import handler_of
from stegun.fronts.numpy.wrappers import NUMPY, floating
from stegun.ops import exponentials, wrappers

_SPHERICAL = ("spherical_jn", "spherical_yn", "spherical_in", "spherical_kn")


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
        results = [exponentials.logsumexp(x, axes, trace.derivatives)]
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


def _whole(trace: NumpyTrace, order: Any) -> Any:
    """An order as SciPy's wrappers convert it."""
    return order if type(order) is int else astype(trace, trace.standin(order), np.long)


def _double(trace: NumpyTrace, value: Any) -> Any:
    standin = trace.standin(value)
    return astype(trace, standin, complex if standin.dtype.kind == "c" else float)


def _spherical(name: str, function: Callable[..., Any]) -> Handler:
    def spherical(trace: NumpyTrace, n: Any, z: Any, derivative: bool = False) -> Any:
        z, order = trace.standin(z), _whole(trace, n)
        dtype = np.asarray(function(np.ones(1, np.long), np.ones(1, z.dtype))).dtype
        if type(derivative) not in (bool, int):
            raise Unsupported
        if derivative:
            result = wrappers.spherical_derivative(NUMPY, name, floating(order), _double(trace, z))
        elif name == "spherical_jn" and type(n) is int and n == 0 and z.dtype.kind != "c":
            result = trace.op(ufunc("spherical_bessel_j0"), _double(trace, z))
        else:
            result = trace.op(ufunc(name), order, _double(trace, z))
        return astype(trace, result, dtype)

    return elementwise(spherical)


def _lambertw(function: Callable[..., Any]) -> Handler:
    def lambertw(trace: NumpyTrace, z: Any, k: Any = 0, tol: Any = 1e-8) -> Any:
        if type(tol) is not float:
            raise Unsupported
        z = trace.standin(z)
        dtype = function(np.ones(1, z.dtype)).dtype
        result = trace.op(ufunc("lambertw"), astype(trace, z, complex), _whole(trace, k))
        return astype(trace, result, dtype)

    return elementwise(lambertw)


def _harmonic(function: Any) -> Handler:
    """SciPy's `sph_harm_y` is an object, and this handles the `__call__` of its class."""

    def call(trace: NumpyTrace, self: Any, n: Any, m: Any, theta: Any, phi: Any) -> Any:
        if self is not function:
            raise Unsupported
        given = [trace.standin(it) for it in (n, m, theta, phi)]
        try:
            dtype = function(*(np.ones(1, it.dtype) for it in given)).dtype
        except TypeError:
            raise Unsupported from None
        result = trace.op(ufunc("sph_harm_y"), *(_double(trace, it) for it in given))
        return as_array(trace, astype(trace, result, dtype))

    return call


def _of_two(function: Callable[..., Any], formula: Callable[..., Any]) -> Handler:
    """A wrapper whose first two arguments are arrays. `formula` takes them in double precision."""

    def handler(trace: NumpyTrace, a: Any, b: Any, /, *options: Any, **keywords: Any) -> Any:
        if any(type(it) not in (bool, int) for it in (*options, *keywords.values())):
            raise Unsupported

        def theirs(a: Any, b: Any) -> Any:
            return function(a, b, *options, **keywords)

        given = [it if type(it) in (int, float) else trace.standin(it) for it in (a, b)]
        try:
            dtype = theirs(*(it if type(it) in (int, float) else np.ones(1, it.dtype) for it in given)).dtype
            result = formula(*(_double(trace, it) for it in given), *options, **keywords)
        except (AttributeError, TypeError, ValueError):
            raise Unsupported from None
        confirm(trace, theirs, given, [result])
        return astype(trace, result, dtype)

    return elementwise(handler)


@elementwise
def _factorial(trace: NumpyTrace, n: Any) -> Any:
    if trace.expr(n).dtype.kind not in "iuf":
        raise Unsupported
    return wrappers.factorial(NUMPY, _double(trace, n))


def special_handlers(special: ModuleType) -> Iterator[tuple[Callable[..., Any], Handler]]:
    """The Python functions of `scipy.special` that can be traced, with their handlers."""

    def op(name: str, trace: NumpyTrace, *operands: Any) -> Any:
        return trace.op(as_op(getattr(special, name), name), *operands)

    handlers: dict[str, Handler] = {
        "polygamma": elementwise(lambda trace, n, x: as_array(trace, op("polygamma", trace, n, x))),
        "zeta": elementwise(
            lambda trace, x, q=None: (
                trace.op(as_op(special.zeta, "riemann_zeta"), x) if q is None else op("zeta", trace, x, q)
            )
        ),
        "multigammaln": elementwise(lambda trace, a, d: op("multigammaln", trace, a, d)),
        **{name: _spherical(name, getattr(special, name)) for name in _SPHERICAL},
        "lambertw": _lambertw(special.lambertw),
        "factorial": _factorial,
        "comb": _of_two(special.comb, partial(wrappers.comb, NUMPY)),
        "perm": _of_two(special.perm, partial(wrappers.perm, NUMPY)),
        **{
            f"{name}p": _of_two(
                getattr(special, f"{name}p"), partial(wrappers.bessel_derivative, NUMPY, name)
            )
            for name in ("jv", "yv", "iv", "kv")
        },
        "logsumexp": logsumexp,
        "softmax": normalising(exponentials.softmax, widens=False),
        "log_softmax": normalising(log_softmax, widens=False),
    }
    if hasattr(special, "sph_harm_y"):
        yield type(special.sph_harm_y).__call__, _harmonic(special.sph_harm_y)
    for name, function in vars(special).items():
        if type(function) is FunctionType:
            # With `SCIPY_ARRAY_API=1`, a function wraps each ufunc.
            inner = getattr(function, "__wrapped__", None)
            if isinstance(inner, np.ufunc) and (handler := handler_of(inner)):
                yield function, elementwise(lambda trace, *inputs, handler=handler: handler(trace, *inputs))
            elif name in handlers:
                yield function, handlers[name]

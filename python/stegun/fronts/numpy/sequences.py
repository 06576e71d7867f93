"""Scans, differences, interpolation, convolution and Fourier transforms."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from stegun import _core
from stegun._core import Expr, StandinBase, Unsupported
from stegun.core.trace import Handler
from stegun.fronts.numpy import layout
from stegun.fronts.numpy.delegated import delegating
from stegun.fronts.numpy.handlers import arranging, handles_whole
from stegun.fronts.numpy.indexing import flat_or_axis
from stegun.fronts.numpy.reductions import axes_of, mean_dtype, running_dtype, skipping_nan
from stegun.fronts.numpy.trace import NumpyTrace, promotable
from stegun.ops import arranging as moves
from stegun.ops import fourier, sequences

op = Expr.apply
_ABSENT: Any = object()


def scanning(name: str) -> Handler:
    def scan(trace: NumpyTrace, a: Any, axis: Any = None, dtype: Any = None, out: None = None) -> Any:
        node, axis = flat_or_axis(trace.expr(a), axis, widens=True)
        if out is not None or (name in ("min", "max") and dtype is not None):
            raise Unsupported
        return trace.lazy(
            _core.scan(name, node if name in ("min", "max") else running_dtype(node, dtype), axis)
        )

    return scan


for _name, _neutral, _plain, _skipping in (
    ("sum", 0.0, np.cumsum, np.nancumsum),
    ("product", 1.0, np.cumprod, np.nancumprod),
):
    handles_whole(_skipping)(skipping_nan(handles_whole(_plain)(scanning(_name)), _neutral))


@handles_whole(np.diff)
@arranging
def diff(
    trace: NumpyTrace, a: Any, n: int = 1, axis: int = -1, prepend: Any = _ABSENT, append: Any = _ABSENT
) -> Any:
    if type(n) is not int or n < 0 or axis is None:
        raise Unsupported
    if not n:
        return a
    (node, axis), given = (
        flat_or_axis(trace.expr(a), axis),
        [it for it in (prepend, a, append) if it is not _ABSENT],
    )
    if len(given) > 1:
        slab = moves.resized(node, axis, 1)
        a = np.concatenate([it if np.ndim(it) else np.broadcast_to(it, slab) for it in given], axis)
    return trace.lazy(sequences.difference(trace.expr(a), axis, n), False, layout.ufunc_order([a]))


_own_gradient = delegating(np.gradient.__wrapped__)  # type: ignore[attr-defined]


@handles_whole(np.gradient)
@arranging
def gradient(trace: NumpyTrace, f: Any, *spacing: Any, axis: Any = None, edge_order: int = 1) -> Any:
    """NumPy's code asks whether coordinates are evenly spaced, and then reads only the first two."""
    if not any(isinstance(it, StandinBase) and it.ndim for it in spacing):
        return _own_gradient(trace, f, *spacing, axis=axis, edge_order=edge_order)
    y = trace.expr(f)
    axes, dtype, results = axes_of(y, axis), mean_dtype(y.dtype), []
    if len(spacing) != len(axes) or edge_order not in (1, 2):
        raise Unsupported
    for at, x in zip(axes, map(trace.expr, spacing), strict=True):
        if not x.shape:
            x = x.cast(float) * _core.iota(y.shape[at]).cast(float)
        if x.shape != (y.shape[at],) or x.size <= edge_order:
            raise Unsupported
        wide = np.result_type(dtype, x.dtype, float)
        results.append(trace.lazy(sequences.slopes(y.cast(wide), x.cast(wide), at, edge_order).cast(dtype)))
    return tuple(results) if len(results) > 1 else results[0]


@handles_whole(np.trapezoid)
def trapezoid(trace: NumpyTrace, y: Any, x: Any = None, dx: Any = 1.0, axis: int = -1) -> Any:
    heights, axis = flat_or_axis(trace.expr(y), operator.index(axis))
    widths = trace.expr(dx if x is None else x)
    dtype = np.result_type(
        heights.dtype, promotable(dx) if x is None and not widths.shape else widths.dtype, 1.0
    )
    if heights.dtype.kind not in "fc" and heights.dtype != np.int64:
        raise Unsupported  # NumPy's sums of neighbours would wrap.
    if x is not None and len(widths.shape) == 1:
        widths = moves.along(sequences.difference(widths, 0), axis, len(heights.shape))
    elif x is not None:
        if len(widths.shape) != len(heights.shape):
            raise Unsupported
        widths = sequences.difference(widths, axis)
    areas = sequences.trapezoids(heights.cast(dtype), widths.cast(dtype), axis)
    return trace.lazy(areas.reduce("sum", [axis + len(areas.shape) - len(heights.shape)], False), True)


def decline() -> None:
    raise Unsupported


@handles_whole(np.interp)
def interp(trace: NumpyTrace, x: Any, xp: Any, fp: Any, left: Any = None, right: Any = None) -> Any:
    points, knots, values = trace.exprs(x, xp, fp, dtype=float)
    if len(knots.shape) != 1 or knots.shape != values.shape or knots.size < 2:
        raise Unsupported
    ends = [
        moves.entry(values, 0, at) if given is None else trace.exprs(given, dtype=float)[0]
        for at, given in ((0, left), (-1, right))
    ]
    if ends[0].shape or ends[1].shape:
        raise Unsupported
    rises = op("greater_equal", moves.sliced(knots, 0, 1), moves.sliced(knots, 0, 0, -1))
    trace.require(op("logical_not", rises), "needs rising knots", decline)
    return trace.lazy(sequences.interpolated(points, knots, values, *ends), True)


def _convolution(trace: NumpyTrace, a: Expr, v: Expr, mode: str) -> Any:
    if (
        max(len(a.shape), len(v.shape)) > 1
        or not (a.size and v.size)
        or mode not in ("full", "same", "valid")
    ):
        raise Unsupported
    a, v = (it.reshape([it.size]) for it in (a, v))
    if mode != "valid":
        # The zeros beyond the ends must add nothing.
        shorter = v if v.size <= a.size else a
        trace.require(op("logical_not", op("isfinite", shorter)), "needs a finite kernel", decline)
    return trace.lazy(sequences.convolved(a, v, mode))


@handles_whole(np.convolve)
def convolve(trace: NumpyTrace, a: Any, v: Any, mode: str = "full") -> Any:
    signal, kernel = trace.exprs(a, v)
    return _convolution(trace, signal, kernel, mode)


@handles_whole(np.correlate)
def correlate(trace: NumpyTrace, a: Any, v: Any, mode: str = "valid") -> Any:
    row, window = trace.exprs(a, v)
    if len(row.shape) != 1 or len(window.shape) != 1 or (mode == "same" and window.size > row.size):
        raise Unsupported
    return _convolution(trace, row, moves.flipped(op("conjugate", window), 0), mode)


@handles_whole(np.linspace)
def linspace(
    trace: NumpyTrace,
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: Any = None,
    axis: int = 0,
) -> Any:
    kinds = (promotable(it if type(it) in (int, float) else trace.standin(it)) for it in (start, stop))
    first, last = trace.exprs(start, stop, dtype=np.result_type(*kinds, 1.0))
    count = operator.index(num)
    if count < 2 or (dtype is not None and np.dtype(dtype).kind != first.dtype.kind):
        raise Unsupported
    step = (last - first) / float(count - bool(endpoint))
    index = moves.along(_core.iota(count), 0, len(step.shape) + 1)
    points = index.cast(step.dtype) * step + first
    points = op("select", op("equal", index, count - 1), last, points) if endpoint else points
    points = moves.moved(points, 0, normalize_axis_index(axis, len(points.shape)))
    result = trace.lazy(points if dtype is None else points.cast(dtype))
    return (result, trace.lazy(step, True)) if retstep else result


def _transformed(name: str, node: Expr, length: Any, axis: Any, norm: Any) -> Expr:
    real = np.finfo(mean_dtype(node.dtype)).dtype
    if norm not in fourier.POWERS or (name == "rfft" and node.dtype.kind == "c") or real.itemsize < 4:
        raise Unsupported
    node, axis = flat_or_axis(
        node.cast(real if name == "rfft" else np.result_type(real, 1j)), operator.index(axis)
    )
    return fourier.transform(name, node, None if length is None else operator.index(length), axis, norm)


def along_one(name: str, trace: NumpyTrace, a: Any, n: Any = None, axis: int = -1, norm: Any = None) -> Any:
    return trace.lazy(_transformed(name, trace.expr(a), n, axis, norm))


def along_several(
    name: str, default: Any, trace: NumpyTrace, a: Any, s: Any = None, axes: Any = _ABSENT, norm: Any = None
) -> Any:
    """A real transform is along the last of the axes. It comes first, and its inverse last."""
    node, axes = trace.expr(a), default if axes is _ABSENT else axes
    if s is not None and (
        axes is None or len(s) != len(axes) or not all(type(it) is int and it > 0 for it in s)
    ):
        raise Unsupported
    axes = range(len(node.shape)) if axes is None else axes
    if not len(axes) or len({axis % max(len(node.shape), 1) for axis in axes}) < len(axes):
        raise Unsupported
    names = [*[name.replace("r", "")] * (len(axes) - 1), name]
    steps = list(zip(names, s or [None] * len(axes), axes, strict=True))
    for step, length, axis in steps if name == "irfft" else reversed(steps):
        node = _transformed(step, node, length, axis, norm)
    return trace.lazy(node)


def fourier_handlers(module: Any) -> dict[Callable[..., Any], Handler]:
    """Those of `numpy.fft` or of the default backend of `scipy.fft`."""
    return {
        getattr(module, name + suffix): handler
        for name in ("fft", "ifft", "rfft", "irfft")
        for suffix, handler in (
            ("", partial(along_one, name)),
            ("2", partial(along_several, name, (-2, -1))),
            ("n", partial(along_several, name, None)),
        )
    }


for _function, _handler in fourier_handlers(np.fft).items():
    handles_whole(_function)(_handler)

"""The NumPy functions that make an array, or convert something to one."""

from enum import Enum
from functools import partial
from typing import Any

import numpy as np

from stegun._core import ArrayStandin, Expr, StandinBase, Unsupported
from stegun.core.trace import Handler
from stegun.fronts.numpy import layout
from stegun.fronts.numpy.handlers import HANDLERS, arranging, elementwise, handles
from stegun.fronts.numpy.shapes import reshape
from stegun.fronts.numpy.trace import NumpyTrace

_NO_BYTES = np.dtype([])
_COPY_MODES = {"ALWAYS": True, "IF_NEEDED": None, "NEVER": False}


def _check_device(device: Any) -> None:
    if device not in (None, "cpu"):
        raise Unsupported


@arranging
def full(
    trace: NumpyTrace, shape: Any, fill_value: Any, dtype: Any = None, order: str = "C", *, device: Any = None
) -> Any:
    _check_device(device)
    if order not in ("C", "F"):
        raise Unsupported
    shape = np.empty(shape, _NO_BYTES).shape
    node = trace.expr(fill_value)
    if dtype is not None and (isinstance(fill_value, StandinBase) or node.shape):
        if node.dtype.kind == "c" and np.dtype(dtype).kind != "c":
            raise Unsupported
        node = trace.cast(node, dtype)
    elif dtype is not None:
        node = trace.expr(np.full((), fill_value, dtype)).cast(dtype)
    if len(node.shape) > len(shape) or (
        dtype is None and not getattr(fill_value, "dtype", node.dtype).isnative
    ):
        raise Unsupported
    return trace.lazy(node.broadcast_to(shape), False, layout.named_order(order, len(shape)))


def _filled(value: int) -> Handler:
    def filled(
        trace: NumpyTrace, shape: Any, dtype: Any = None, order: str = "C", *, device: Any = None
    ) -> Any:
        if type(shape) is int and shape >= 0 and dtype is device is None and order == "C":
            return trace.lazy(Expr.number(value, "float64").broadcast_to([shape]))
        return full(trace, shape, value, np.dtype(dtype), order, device=device)

    return arranging(filled)


@handles(np.full_like)
@elementwise
def full_like(
    trace: NumpyTrace,
    a: Any,
    fill_value: Any,
    dtype: Any = None,
    order: str = "K",
    subok: bool = True,
    *,
    device: Any = None,
) -> Any:
    _check_device(device)
    a = trace.standin(a)
    return full(
        trace, a.shape, fill_value, a.dtype if dtype is None else dtype, "C" if order == "K" else order
    )


def _filled_like(value: int) -> Handler:
    def filled_like(
        trace: NumpyTrace,
        a: Any,
        dtype: Any = None,
        order: str = "K",
        subok: bool = True,
        *,
        device: Any = None,
    ) -> Any:
        return full_like(trace, a, value, dtype, order, device=device)

    return elementwise(filled_like)


handles(np.zeros_like, np.empty_like)(_filled_like(0))
handles(np.ones_like)(_filled_like(1))


@elementwise
def asarray(
    trace: NumpyTrace, a: Any, dtype: Any = None, order: Any = None, *, copy: Any = None, device: Any = None
) -> Any:
    is_bare = dtype is None and order is None and copy is None and device is None
    if is_bare and type(a) is ArrayStandin and a._trace is trace:
        return a
    _check_device(device)
    copy = _COPY_MODES[copy.name] if isinstance(copy, Enum) else copy
    if type(a) in (list, tuple) and copy is not False:
        a = trace.standin(a)
        if dtype is not None and np.dtype(dtype).kind not in "fc":
            raise Unsupported  # NumPy checks that each number fits.
    if not (isinstance(a, StandinBase) and a._trace is trace and (copy is None or type(copy) is bool)):
        raise Unsupported
    arranged = layout.named_order(order, a.ndim)
    is_laid_out = order in (None, "K") or layout.is_dense(a, order)
    if not copy and not a._is_scalar and is_laid_out and (dtype is None or a.dtype == np.dtype(dtype)):
        return a
    if copy is False or (a.dtype.kind == "c" and np.dtype(dtype or a.dtype).kind != "c"):
        raise Unsupported
    return (
        trace.copy(a, order)
        if dtype is None
        else trace.lazy(trace.cast(trace.expr(a), dtype), False, arranged)
    )


def array(
    trace: NumpyTrace,
    object: Any,
    dtype: Any = None,
    *,
    copy: Any = True,
    order: Any = "K",
    subok: bool = False,
    ndmin: int = 0,
) -> Any:
    result = asarray(trace, object, dtype, order, copy=copy)
    if ndmin <= result.ndim:
        return result
    if not trace.are_row_major((object, result)):
        raise Unsupported
    return result[(None,) * (ndmin - result.ndim)]


def _dense(order: str, trace: NumpyTrace, a: Any, dtype: Any = None) -> Any:
    result = asarray(trace, a, dtype, order)
    return result if result.ndim else reshape(trace, result, 1)


def _of_type(kind: type, trace: NumpyTrace, value: Any, /) -> Any:
    """`np.float64(value)`, which also converts an array."""
    return (
        asarray(trace, value, kind)
        if value.ndim
        else trace.lazy(trace.expr(asarray(trace, value, kind)), True)
    )


@arranging
def eye(trace: NumpyTrace, N: int, M: Any = None, k: int = 0, dtype: Any = float) -> Any:
    if not (trace.holding and trace.has_host):
        raise Unsupported
    # Only so that it can be written to. NumPy makes it faster.
    return trace.lazy(trace.read(np.eye(N, M, k, dtype)))


# These bypass `__array_function__`, and are reached through gates.
CONSTRUCTORS: dict[Any, Handler] = {
    np.zeros: _filled(0),
    np.empty: _filled(0),
    np.ones: _filled(1),
    np.full: full,
    np.eye: eye,
    np.identity: lambda trace, n, dtype=None: eye(trace, n, dtype=dtype),
}
# These are dispatched only if their argument is a stand-in. With a real one, a derivative needs them too.
IMITATORS: dict[Any, Handler] = {
    it: HANDLERS[it] for it in (np.zeros_like, np.empty_like, np.ones_like, np.full_like)
}
CONVERTERS: dict[Any, Handler] = {
    np.asarray: asarray,
    np.asanyarray: asarray,
    np.array: array,
    np.ascontiguousarray: partial(_dense, "C"),
    np.asfortranarray: partial(_dense, "F"),
    **{kind: partial(_of_type, kind) for kind in (np.float32, np.float64)},
}

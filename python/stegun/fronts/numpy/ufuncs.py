"""Calls of ufuncs that are not simply one op: with keywords, several results, or operands to convert."""

from functools import cache, partial
from typing import Any

import numpy as np

from stegun._core import Op, StandinBase, Unsupported
from stegun.core.trace import Handler
from stegun.fronts.numpy.declining import confirm
from stegun.fronts.numpy.elementwise import SELECT, astype
from stegun.fronts.numpy.handlers import ELEMENTWISE, HANDLERS, arranging, whole
from stegun.fronts.numpy.indexing import add_at
from stegun.fronts.numpy.rules import as_op, may_decline, op_of, order_guard
from stegun.fronts.numpy.sequences import scanning
from stegun.fronts.numpy.trace import NumpyTrace, promotable
from stegun.fronts.numpy.writes import write


def _is_real_polynomial(ufunc: np.ufunc, op: Op, inputs: tuple[Any, ...], result: Any) -> bool:
    """Those never decline."""
    guard = order_guard(ufunc, op) if op.family == "polynomials" and result.dtype.kind == "f" else None
    return guard is not None and guard(*inputs)


def _plain(trace: NumpyTrace, ufunc: np.ufunc, inputs: tuple[Any, ...]) -> Any:
    if ufunc in HANDLERS:
        return HANDLERS[ufunc](trace, *inputs)
    if (op := op_of(ufunc)) is None or not (op.parts or may_decline(ufunc)):
        return trace.op(ufunc, *inputs)
    results = tuple(trace.op(as_op(ufunc, name), *inputs) for name in op.parts or [op.name])
    if may_decline(ufunc) and not _is_real_polynomial(ufunc, op, inputs, results[0]):
        confirm(trace, ufunc, inputs, results)
    return results if op.parts else results[0]


def _in_dtype(trace: NumpyTrace, ufunc: np.ufunc, inputs: tuple[Any, ...], dtype: Any) -> Any:
    operands = [it if type(it) in (int, float) else trace.standin(it) for it in inputs]
    if (
        np.dtype(dtype).kind != "f"
        or ufunc is np.matmul
        or np.result_type(*map(promotable, operands)).kind == "c"
    ):
        raise Unsupported
    result = _plain(trace, ufunc, tuple(astype(trace, it, dtype) for it in operands))
    if result.dtype != dtype:
        raise Unsupported
    return result


def _into(trace: NumpyTrace, ufunc: np.ufunc, inputs: tuple[Any, ...], out: Any, where: Any) -> Any:
    if not (isinstance(out, StandinBase) or trace.can_hold(out)):
        raise Unsupported
    try:
        result = _plain(trace, ufunc, inputs)
        fits = np.broadcast_shapes(result.shape, out.shape) == out.shape
    except ValueError:
        raise Unsupported from None  # NumPy may object to the dtypes first.
    if not (fits and np.can_cast(result.dtype, out.dtype, "same_kind")):
        raise Unsupported
    result = trace.lazy(trace.cast(trace.expr(result), out.dtype.newbyteorder("=")))
    if where is not True:
        if (mask := trace.standin(where)).dtype != bool or ufunc is np.matmul or mask.ndim > out.ndim:
            raise Unsupported
        result = trace.op(SELECT, mask, result, out)
    return write(trace, out, result)


def _call(
    ufunc: np.ufunc,
    trace: NumpyTrace,
    *inputs: Any,
    out: Any = None,
    dtype: Any = None,
    where: Any = True,
    **others: Any,
) -> Any:
    if others or (ufunc.nout > 1 and not (out is None and dtype is None)):
        raise Unsupported
    if out is not None and dtype is None:
        return _into(trace, ufunc, inputs, out[0], where)
    if out is not None or where is not True:
        raise Unsupported
    return _plain(trace, ufunc, inputs) if dtype is None else _in_dtype(trace, ufunc, inputs, dtype)


@cache
def _handler(ufunc: np.ufunc) -> Handler:
    handler = partial(_call, ufunc)
    if ufunc.signature is None:
        ELEMENTWISE.add(handler)
    return handler


def handler_of(ufunc: np.ufunc) -> Handler | None:
    """The handler of a call of the ufunc, with `out` as a tuple, as `__array_ufunc__` gets it."""
    return _handler(ufunc) if ufunc in HANDLERS or op_of(ufunc) else None


def _folding(handler: Handler) -> Handler:
    """`reduce` or `accumulate`, which work along the first axis by default."""

    def fold(trace: NumpyTrace, array: Any, axis: Any = 0, **options: Any) -> Any:
        if not np.ndim(array):
            raise Unsupported
        if options.get("dtype", ...) is None:
            del options["dtype"]
        if (result := trace.attempt(handler, (array, axis), options)) is NotImplemented:
            raise Unsupported
        return result

    return fold


def _outer(ufunc: np.ufunc, trace: NumpyTrace, a: Any, b: Any) -> Any:
    left, right = trace.expr(a), trace.expr(b)
    return _plain(
        trace, ufunc, (trace.lazy(left.reshape((*left.shape, *[1] * len(right.shape)))), trace.lazy(right))
    )


_REDUCTIONS = {
    np.add: np.sum,
    np.multiply: np.prod,
    np.minimum: np.min,
    np.maximum: np.max,
    np.logical_and: np.all,
    np.logical_or: np.any,
}
_SCANS = {np.add: "sum", np.multiply: "product", np.minimum: "min", np.maximum: "max"}


@cache
def method_handler(ufunc: np.ufunc, method: str) -> Handler | None:
    if method == "reduce" and ufunc in _REDUCTIONS:
        return whole(_folding(HANDLERS[_REDUCTIONS[ufunc]]))
    if method == "accumulate" and ufunc in _SCANS:
        return whole(_folding(scanning(_SCANS[ufunc])))
    if method == "at" and ufunc in (np.add, np.subtract):
        return whole(arranging(partial(add_at, ufunc)))
    return whole(partial(_outer, ufunc)) if method == "outer" and op_of(ufunc) else None

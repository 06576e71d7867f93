"""Products of vectors, matrices and tensors."""

import operator
import string
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from stegun._core import Expr, StandinBase, Unsupported
from stegun.fronts.numpy import shapes
from stegun.fronts.numpy.handlers import arranging, handles, handles_whole
from stegun.fronts.numpy.trace import NumpyTrace
from stegun.ops import contractions
from stegun.ops.arranging import along, as_rows, moved

# The subscripts that NumPy gives the labels 0, 1, 2 and so on.
_LETTERS = string.ascii_uppercase + string.ascii_lowercase


def _is_for_blas(trace: NumpyTrace, a: Any, b: Any) -> bool:
    return any(trace.is_large_memory(it) and it.ndim > 1 for it in (a, b))


@handles(np.matmul)
def matmul(trace: NumpyTrace, a: Any, b: Any, /) -> Any:
    if _is_for_blas(trace, a, b):
        return trace.hosted(np.matmul, (a, b))
    left, right = trace.expr(a), trace.expr(b)
    if trace.has_host and left.shape and right.shape:
        return trace.lazy(contractions.matmul(*trace.exprs(a, b)), True)
    # With no host, a loop does what it can do well.
    if not (left.shape and 0 < len(right.shape) <= 2) or (
        trace.has_data and left.shape[1:] and right.shape[1:] and not trace.holding
    ):
        raise Unsupported
    return trace.lazy(trace.dot(left, right), True)


@handles(np.dot)
def dot(trace: NumpyTrace, a: Any, b: Any, out: None = None) -> Any:
    if out is not None:
        raise Unsupported
    if _is_for_blas(trace, a, b) and all(getattr(it, "ndim", 0) for it in (a, b)):
        return trace.hosted(np.dot, (a, b))
    a, b = trace.lazy(trace.expr(a)), trace.lazy(trace.expr(b))
    if b.ndim > 2 and a.ndim and trace.has_host:
        return tensordot(trace, a, b, (-1, -2))
    return matmul(trace, a, b) if a.ndim and b.ndim else trace.op(np.multiply, a, b)


@handles_whole(np.tensordot)
@arranging
def tensordot(trace: NumpyTrace, a: Any, b: Any, axes: Any = 2) -> Any:
    left, right = trace.exprs(a, b)
    pair = (range(-axes, 0), range(axes)) if issubclass(type(axes), int | np.integer) else axes
    of_a, of_b = (
        normalize_axis_tuple(it, len(node.shape)) for it, node in zip(pair, (left, right), strict=True)
    )
    return trace.lazy(contractions.tensordot(left, right, of_a, of_b))


@handles_whole(np.inner)
@arranging
def inner(trace: NumpyTrace, a: Any, b: Any, /) -> Any:
    left, right = trace.exprs(a, b)
    if not (left.shape and right.shape):
        return trace.op(np.multiply, trace.standin(a), trace.standin(b))
    return trace.lazy(
        contractions.tensordot(left, right, [len(left.shape) - 1], [len(right.shape) - 1]), True
    )


@handles_whole(np.outer)
@arranging
def outer(trace: NumpyTrace, a: Any, b: Any, out: None = None) -> Any:
    if out is not None:
        raise Unsupported
    left, right = trace.exprs(a, b)
    return trace.lazy(along(left, 0, 2) * along(right, 0, 1))


@handles_whole(np.kron)
def kron(trace: NumpyTrace, a: Any, b: Any) -> Any:
    nodes = trace.exprs(a, b)
    rank = max(len(it.shape) for it in nodes)
    outer, inner = ((1,) * (rank - len(it.shape)) + it.shape for it in nodes)
    left = nodes[0].reshape([it for length in outer for it in (length, 1)])
    right = nodes[1].reshape([it for length in inner for it in (1, length)])
    return trace.lazy((left * right).reshape(list(map(operator.mul, outer, inner))), True)


def _conjugate(node: Expr) -> Expr:
    return Expr.apply("conjugate", node) if node.dtype.kind == "c" else node


@handles_whole(np.vdot)
def vdot(trace: NumpyTrace, a: Any, b: Any, /) -> Any:
    left, right = (along(it, 0, 1) for it in trace.exprs(a, b))
    return trace.lazy(_conjugate(left).dot(right), True)


@handles_whole(np.vecdot, np.linalg.vecdot)
def vecdot(trace: NumpyTrace, a: Any, b: Any, /, *, axis: int = -1) -> Any:
    left, right = (as_rows(it, [normalize_axis_index(axis, len(it.shape))]) for it in trace.exprs(a, b))
    if left.shape[-1] != right.shape[-1] or left.dtype.kind == "b":
        raise Unsupported
    products = _conjugate(left) * right
    return trace.lazy(products.reduce("sum", [len(products.shape) - 1], False), True)


@handles_whole(np.cross)
def cross(
    trace: NumpyTrace, a: Any, b: Any, axisa: int = -1, axisb: int = -1, axisc: int = -1, axis: Any = None
) -> Any:
    axes = (axisa, axisb, axisc) if axis is None else (axis,) * 3
    vectors = [
        moved(it, normalize_axis_index(at, len(it.shape)), len(it.shape) - 1)
        for it, at in zip(trace.exprs(a, b), axes, strict=False)
    ]
    if any(it.shape[-1] != 3 or it.dtype.kind == "b" for it in vectors):
        raise Unsupported
    product = contractions.cross(*vectors)
    return trace.lazy(
        moved(product, len(product.shape) - 1, normalize_axis_index(axes[2], len(product.shape)))
    )


def _subscripts(lists: list[Any], count: int) -> str:
    texts = ["".join("..." if it is ... else _LETTERS[it] for it in labels) for labels in lists]
    return "->".join([",".join(texts[:count]), *texts[count:]])


@handles_whole(np.einsum)
def einsum(trace: NumpyTrace, *operands: Any, optimize: Any = False) -> Any:
    if type(operands[0]) is str:
        subscripts, *arrays = operands
    else:
        arrays = list(operands[:-1:2])
        subscripts = _subscripts([*operands[1::2], *operands[2 * len(arrays) :]], len(arrays))
    result = contractions.einsum(subscripts, trace.exprs(*arrays))
    (given, _, wanted), first = subscripts.partition("->"), arrays[0]
    letters = {it for it in given if it.isalpha()}
    is_summed = letters - set(wanted) if "->" in subscripts else any(given.count(it) > 1 for it in letters)
    if len(arrays) == 1 and result.shape and not is_summed and isinstance(first, StandinBase):
        return shapes.view(trace, first, lambda it: np.einsum(subscripts, it))
    return trace.lazy(result, True)

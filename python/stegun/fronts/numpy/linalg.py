"""`numpy.linalg` and `scipy.linalg`. A step that can raise is computed where it is called."""

import math
import sys
from collections.abc import Iterator
from functools import cache, partial
from types import ModuleType
from typing import Any

import numpy as np
from numpy.linalg._linalg import EighResult, SlogdetResult

from stegun import _core
from stegun._core import Expr, Unsupported
from stegun.core.trace import Handler, is_held
from stegun.fronts.numpy import layout
from stegun.fronts.numpy.handlers import arranging, handles_whole, whole
from stegun.fronts.numpy.reductions import axes_of, mean_dtype
from stegun.fronts.numpy.sequences import decline
from stegun.fronts.numpy.trace import NumpyTrace
from stegun.ops import linalg
from stegun.ops.arranging import diagonals, mirrored, triangle

op = Expr.apply


def _operands(trace: NumpyTrace, a: Any, *others: Any) -> list[Expr]:
    """Square matrices and their right sides, in the dtype of the result."""
    nodes = [trace.expr(it) for it in (a, *others)]
    dtypes, shape = [mean_dtype(it.dtype) for it in nodes], nodes[0].shape
    if len(shape) < 2 or shape[-1] != shape[-2] or any(it.char not in "fdFD" for it in dtypes):
        raise Unsupported
    if not all(it.size and it.shape for it in nodes):
        raise Unsupported
    return [node.cast(np.result_type(*dtypes)) for node in nodes]


def _doubled(node: Expr) -> Expr:
    """NumPy factors in double precision, whatever it is given."""
    return node.cast(np.result_type(node.dtype, float))


def _of_numpy(*functions: Any) -> Any:
    return lambda handler: handles_whole(*functions)(arranging(handler))


@_of_numpy(np.linalg.solve)
def solve(trace: NumpyTrace, a: Any, b: Any) -> Any:
    matrix, sides = _operands(trace, a, b)
    solution = linalg.solve(_doubled(matrix), _doubled(sides), has_vectors=len(sides.shape) == 1)
    return trace.lazy(trace.at_once(solution.cast(matrix.dtype)))


@_of_numpy(np.linalg.inv)
def inv(trace: NumpyTrace, a: Any) -> Any:
    return trace.lazy(trace.at_once(_core.hosted("inverse", *_operands(trace, a))))


@_of_numpy(np.linalg.cholesky)
def cholesky(trace: NumpyTrace, a: Any, /, *, upper: bool = False) -> Any:
    return trace.lazy(trace.at_once(linalg.cholesky(*_operands(trace, a), is_lower=not upper)))


@_of_numpy(np.linalg.det)
def det(trace: NumpyTrace, a: Any) -> Any:
    return trace.lazy(_core.hosted("det", *_operands(trace, a)), True)


@_of_numpy(np.linalg.slogdet)
def slogdet(trace: NumpyTrace, a: Any) -> Any:
    return SlogdetResult(*(trace.lazy(it, True) for it in linalg.slogdet(*_operands(trace, a))))


@_of_numpy(np.linalg.eigh)
def eigh(trace: NumpyTrace, a: Any, UPLO: str = "L") -> Any:
    (matrix,) = _operands(trace, a)
    # From the other triangle, LAPACK may give a vector the other sign.
    if UPLO not in ("L", "l") and not (UPLO in ("U", "u") and trace.holding):
        raise Unsupported
    packed = trace.at_once(_core.hosted("eigh", matrix if UPLO in "Ll" else linalg.adjoint(matrix)))
    return EighResult(*map(trace.lazy, linalg.unpack_eigh(packed)))


@_of_numpy(np.linalg.eigvalsh)
def eigvalsh(trace: NumpyTrace, a: Any, UPLO: str = "L") -> Any:
    if UPLO not in ("L", "l", "U", "u"):
        raise Unsupported
    return eigh(trace, a if UPLO in "Ll" else trace.lazy(mirrored(*_operands(trace, a))))[0]


@handles_whole(np.linalg.norm)
def norm(trace: NumpyTrace, x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    node = trace.expr(x)
    axes, is_number = axes_of(node, axis, None, keepdims), issubclass(type(ord), int | float | np.integer)
    if not node.size and ord is not None:
        raise Unsupported
    if (ord is None and (axis is None or len(axes) in (1, 2))) or (ord in ("fro", "f") and len(axes) == 2):
        result = linalg.norm(node, 2, axes, bool(keepdims))
    elif is_number and len(axes) == 1:
        result = linalg.norm(node, float(ord), axes, bool(keepdims))
    elif is_number and len(axes) == 2 and abs(ord) in (1, math.inf):
        result = linalg.induced_norm(node, ord, *axes)
        result = (
            result if keepdims else result.reshape([it for at, it in enumerate(node.shape) if at not in axes])
        )
    else:
        raise Unsupported
    return trace.lazy(result.cast(np.finfo(mean_dtype(node.dtype)).dtype), True)


def _refuse_not_finite() -> None:
    raise ValueError("array must not contain infs or NaNs")


def _checked(trace: NumpyTrace, check_finite: bool, *values: Any) -> list[Expr]:
    """SciPy's operands. It has its own dtypes for small integers, and may overwrite none of ours."""
    if any(trace.expr(it).dtype.char not in "fdFDlq" for it in values):
        raise Unsupported
    nodes = _operands(trace, *values)
    for node in nodes if check_finite else ():
        trace.require(op("logical_not", op("isfinite", node)), "checks its input", _refuse_not_finite)
    return nodes


def _column_major(trace: NumpyTrace, node: Expr) -> Any:
    """A result as LAPACK leaves it."""
    return trace.lazy(trace.at_once(node), False, (1, 0) if len(node.shape) == 2 else None)


def _scipy_cholesky(
    trace: NumpyTrace, a: Any, lower: bool = False, overwrite_a: bool = False, check_finite: bool = True
) -> Any:
    return _column_major(trace, linalg.cholesky(*_checked(trace, check_finite, a), is_lower=bool(lower)))


@cache
def _keeps_triangle() -> bool:
    return bool(sys.modules["scipy.linalg"].cho_factor(np.eye(2) + 1)[0][1, 0])


def _cho_factor(
    trace: NumpyTrace, a: Any, lower: bool = False, overwrite_a: bool = False, check_finite: bool = True
) -> Any:
    """The other triangle has the elements of the matrix, or from SciPy 1.18 zeros."""
    (matrix,) = _checked(trace, check_finite, a)
    factor = trace.at_once(linalg.cholesky(matrix, is_lower=bool(lower)))
    is_factor = op("less_equal" if lower else "greater_equal", diagonals(*matrix.shape[-2:]), 0)
    both = op("select", is_factor, factor, matrix) if _keeps_triangle() else factor
    if stack := matrix.shape[:-2]:
        return [trace.lazy(both), np.full(stack, lower)]
    return trace.lazy(both, False, (1, 0)), lower


def _cho_solve(
    trace: NumpyTrace, c_and_lower: Any, b: Any, overwrite_b: bool = False, check_finite: bool = True
) -> Any:
    factor, lower = c_and_lower
    if type(lower) is np.ndarray and lower.size and (lower == lower.flat[0]).all():
        lower = lower.flat[0]  # As `cho_factor` gives it for a stack.
    matrix, sides = _checked(trace, check_finite, factor, b)
    if np.ndim(lower):
        raise Unsupported
    return _column_major(
        trace, linalg.cholesky_solve(matrix, sides, is_lower=bool(lower), has_vectors=len(sides.shape) == 1)
    )


def _solve_triangular(
    trace: NumpyTrace,
    a: Any,
    b: Any,
    trans: Any = 0,
    lower: bool = False,
    unit_diagonal: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
) -> Any:
    matrix, sides = _checked(trace, check_finite, a, b)
    if trans not in (0, 1, 2, "N", "T", "C"):
        raise Unsupported
    if is_mirrored := trans not in (0, "N"):
        matrix = linalg.adjoint(matrix) if trans in (2, "C") else mirrored(matrix)
    part = bool(lower) != is_mirrored, bool(unit_diagonal)
    return _column_major(trace, linalg.solve(matrix, sides, part, has_vectors=len(sides.shape) == 1))


def _scipy_solve(
    trace: NumpyTrace,
    a: Any,
    b: Any,
    lower: bool = False,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    assume_a: Any = None,
    transposed: bool = False,
) -> Any:
    matrix, sides = _checked(trace, check_finite, a, b)
    has_vectors, is_real = len(sides.shape) == 1, matrix.dtype.kind == "f"
    if assume_a in (None, "gen", "general") and (is_real or not transposed):
        solution = linalg.solve(mirrored(matrix) if transposed else matrix, sides, has_vectors=has_vectors)
    elif assume_a in ("pos", "positive definite") and is_real:
        factor = linalg.cholesky(matrix, is_lower=bool(lower))
        solution = linalg.cholesky_solve(factor, sides, is_lower=bool(lower), has_vectors=has_vectors)
    elif assume_a in ("sym", "symmetric", "her", "hermitian") and is_real:
        read = matrix if lower else mirrored(matrix)
        both = triangle(read, 0, is_lower=True) + mirrored(triangle(read, -1, is_lower=True))
        solution = linalg.solve(both, sides, has_vectors=has_vectors)
    else:
        raise Unsupported
    return trace.lazy(trace.at_once(solution))


def _scipy_inv(trace: NumpyTrace, a: Any, overwrite_a: bool = False, check_finite: bool = True) -> Any:
    return inv(trace, trace.lazy(_checked(trace, check_finite, a)[0]))


def _scipy_det(trace: NumpyTrace, a: Any, overwrite_a: bool = False, check_finite: bool = True) -> Any:
    return trace.lazy(_core.hosted("det", _doubled(*_checked(trace, check_finite, a))), True)


def _scipy_eigh(
    only_values: bool,
    trace: NumpyTrace,
    a: Any,
    b: None = None,
    *,
    lower: bool = True,
    eigvals_only: bool = False,
    check_finite: bool = True,
) -> Any:
    # SciPy's routine may give a vector the other sign, which only a derivative is worth.
    if b is not None or not (only_values or eigvals_only or trace.holding):
        raise Unsupported
    (matrix,) = _checked(trace, check_finite, a)
    values, vectors = eigh(trace, trace.lazy(matrix if lower else linalg.adjoint(matrix)))
    return values if only_values or eigvals_only else (values, vectors)


def _scipy_norm(
    trace: NumpyTrace,
    a: Any,
    ord: Any = None,
    axis: Any = None,
    keepdims: bool = False,
    check_finite: bool = True,
) -> Any:
    sizes = linalg.magnitude(node := trace.expr(a))
    if check_finite:
        trace.require(op("logical_not", op("isfinite", sizes)), "checks its input", _refuse_not_finite)
    if node.size:
        # BLAS scales the elements, so that their squares stay in range.
        largest = sizes.reduce("max", range(len(sizes.shape)), False)
        is_extreme = op(
            "greater",
            op("absolute", op("log10", op("select", op("equal", largest, 0.0), 1.0, largest))),
            140.0,
        )
        trace.require(is_extreme, "needs squares that are in range", decline)
    result, rank = norm(trace, a, ord, axis, keepdims), len(node.shape)
    is_whole = node.size and node.dtype.char in "fdFD" and axis is None and not keepdims
    is_dense = rank == 2 and is_whole and 1 not in node.shape and any(layout.is_dense(a, it) for it in "CF")
    if not (is_whole and ((rank == 1 and ord in (None, 2)) or (is_dense and ord in (1, math.inf)))):
        return result
    # From BLAS and LAPACK it is a Python float.
    if not is_held(result):
        return float(trace.check(result, "gives a Python float"))
    result = trace.lazy(trace.expr(result).cast(float), True)
    result._is_weak = True
    return result


def scipy_handlers(module: ModuleType) -> Iterator[tuple[Any, Handler]]:
    handlers: dict[str, Handler] = {
        "cholesky": _scipy_cholesky,
        "cho_factor": _cho_factor,
        "cho_solve": _cho_solve,
        "solve_triangular": _solve_triangular,
        "solve": _scipy_solve,
        "inv": _scipy_inv,
        "det": _scipy_det,
        "eigh": partial(_scipy_eigh, False),
        "eigvalsh": partial(_scipy_eigh, True),
        "norm": _scipy_norm,
    }
    return ((getattr(module, name), whole(arranging(handler))) for name, handler in handlers.items())

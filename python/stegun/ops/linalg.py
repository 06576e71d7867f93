"""Norms, systems and factorisations, on stacks of matrices in 32 or 64 bits."""

import math
from collections.abc import Sequence

from stegun import _core
from stegun._core import Expr
from stegun.core.host import Triangle
from stegun.core.views import parts
from stegun.ops.arranging import entry, expanded, mirrored, sliced

op = Expr.apply


def _components(x: Expr) -> list[Expr]:
    return [it.cast("float64") for it in (parts(x).values() if x.dtype_name.startswith("complex") else [x])]


def _real(x: Expr) -> Expr:
    return parts(x)["real"] if x.dtype.kind == "c" else x


def adjoint(x: Expr) -> Expr:
    """Each matrix transposed and conjugated."""
    return mirrored(op("conjugate", x) if x.dtype.kind == "c" else x)


def magnitude(x: Expr) -> Expr:
    components = _components(x)
    return op("hypot" if components[1:] else "absolute", *components)


def norm(x: Expr, power: float, axes: Sequence[int], keep_axes: bool) -> Expr:
    """The p-norm over some axes, in float64. Its slope at 0 is 0, as that of `abs` is."""
    if math.isinf(power):
        return magnitude(x).reduce("max" if power > 0 else "min", axes, keep_axes)
    if power in (0, 1):
        terms = magnitude(x) if power else op("not_equal", x, 0.0).cast("float64")
        return terms.reduce("sum", axes, keep_axes)
    if power == 2:
        first, *second = (op("square", it) for it in _components(x))
        total = sum(second, first).reduce("sum", axes, keep_axes)
        root = op("sqrt", total)
    else:
        total = op("power", magnitude(x), float(power)).reduce("sum", axes, keep_axes)
        root = op("power", total, 1 / power)
    return op("select", op("equal", total, 0.0), 0.0, root) if x.varies and power > 0 else root


def induced_norm(x: Expr, power: float, rows: int, columns: int) -> Expr:
    """The matrix norm for a power of ±1 or ±inf. Its axes stay."""
    summed, compared = (columns, rows) if math.isinf(power) else (rows, columns)
    return norm(x, 1, [summed], True).reduce("max" if power > 0 else "min", [compared], True)


def solve(a: Expr, b: Expr, triangle: Triangle | None = None, *, has_vectors: bool) -> Expr:
    if not has_vectors:
        return _core.solve(a, b, triangle)
    solution = _core.solve(a, expanded(b, len(b.shape)), triangle)
    return solution.reshape(solution.shape[:-1])


def cholesky(a: Expr, *, is_lower: bool) -> Expr:
    """It reads only the triangle that it gives."""
    return _core.hosted("cholesky", a) if is_lower else mirrored(_core.hosted("cholesky", mirrored(a)))


def cholesky_solve(factor: Expr, b: Expr, *, is_lower: bool, has_vectors: bool) -> Expr:
    lower = factor if is_lower else adjoint(factor)
    half = solve(lower, b, (True, False), has_vectors=has_vectors)
    return solve(adjoint(lower), half, (False, False), has_vectors=has_vectors)


def unpack_eigh(packed: Expr) -> tuple[Expr, Expr]:
    """The eigenvalues and eigenvectors in the host's one result."""
    rows = len(packed.shape) - 2
    return _real(entry(packed, rows, 0)), sliced(packed, rows, 1)


def slogdet(a: Expr) -> tuple[Expr, Expr]:
    packed, last = _core.hosted("slogdet", a), len(a.shape) - 2
    sign = entry(packed, last, 0)
    return sign if sign.dtype.kind == "c" else sign.detached(), _real(entry(packed, last, 1))

"""The steps of a plan that are no loops, done by NumPy. A front may override some.

The extension calls a method with arrays for the result and the operands, which last only for that call.
"""

import itertools
import sys
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

Array = np.ndarray
# Whether a triangle is the lower one, and whether its diagonal is taken to be ones.
Triangle = tuple[bool, bool]


def _each(function: Callable[..., Any], out: Array, own_axes: int, *operands: Array) -> None:
    for at in np.ndindex(out.shape[: out.ndim - own_axes]):
        out[at] = function(*(operand[at] for operand in operands))


def _has_nan(x: Array) -> bool:
    return bool(np.isnan(x).any() if x.dtype.kind == "c" else np.isnan(x.max()))


def _spare_zeros(product: Callable[..., Any], out: Array, pair: list[Array], factor: int) -> None:
    """Mends each entry that is NaN only because zeros of the factor met what is not finite."""
    is_finite = np.isfinite(pair[1 - factor])

    def of(weights: Array, others: Array) -> Array:
        result = np.empty(out.shape, weights.dtype)
        product(result, *((others, weights) if factor else (weights, others)))
        return result

    reached = of((pair[factor] != 0).astype(float), (~is_finite).astype(float))
    np.copyto(out, of(pair[factor], np.where(is_finite, pair[1 - factor], 0)), where=reached == 0)


def _products_without(values: Array, count: int) -> Array:
    """For each `count` distinct indices, the product of the other values."""
    is_zero, picked = values == 0, np.indices((len(values),) * count, sparse=True)
    mantissas, exponents = np.frexp(np.where(is_zero, 1, values))
    others = np.ldexp(
        mantissas.prod() / reduce(np.multiply, (mantissas[at] for at in picked)),
        exponents.sum() - sum(exponents[at] for at in picked),
    )
    are_distinct = reduce(np.logical_and, (a != b for a, b in itertools.combinations(picked, 2)), np.True_)
    return np.where(are_distinct & (sum(is_zero[at] * 1 for at in picked) == is_zero.sum()), others, 0)


def _cofactors(a: Array, *directions: Array) -> Array:
    """In the bases of its singular vectors the matrix is diagonal, and Leibniz's formula is short."""
    if not np.isfinite(a).all():
        return np.full_like(a, np.nan)
    if (
        not directions
        and (size := np.linalg.det(a))
        and np.isfinite(plain := size * np.linalg.inv(a).T).all()
    ):
        return plain
    u, values, vh = np.linalg.svd(a)
    turned, count = [u.conj().T @ it @ vh.conj().T for it in directions], len(directions) + 1
    weights, total = _products_without(values, count), np.zeros_like(a)
    for order in itertools.permutations(range(count)):
        sign = (-1) ** sum(first > second for first, second in itertools.combinations(order, 2))
        terms = [part for at, it in enumerate(turned, start=1) for part in (it, [at, order[at]])]
        term = sign * np.einsum(weights, range(count), *terms, sorted({0, order[0]}))
        total += term if order[0] else np.diag(term)
    return np.linalg.det(u) * np.linalg.det(vh) * (u.conj() @ total @ vh.conj())


class Host:
    def multiply(self, out: Array, a: Array, b: Array) -> None:
        np.matmul(a, b, out)

    def divide(self, a: Array, b: Array, triangle: Triangle) -> Any:
        """The solution of one triangular system. NumPy has no routine for that."""
        is_lower, is_unit = triangle
        if (scipy := sys.modules.get("scipy.linalg")) is not None:
            return scipy.solve_triangular(a, b, lower=is_lower, unit_diagonal=is_unit, check_finite=False)
        if is_lower:
            return self.divide(a[::-1, ::-1], b[::-1], (False, is_unit))[::-1]
        # An upper triangle has nothing to eliminate, so this is back substitution.
        return np.linalg.solve(np.triu(a, 1) + np.eye(len(a), dtype=a.dtype) if is_unit else np.triu(a), b)

    @np.errstate(all="ignore")
    def matmul(self, out: Array, a: Array, b: Array, factor: int | None) -> None:
        self.multiply(out, a, b)
        if factor is not None and _has_nan(out):
            _spare_zeros(self.multiply, out, [a, b], factor)

    @np.errstate(all="ignore")
    def correlate(self, out: Array, a: Array, v: Array, factor: int | None) -> None:
        def product(out: Array, a: Array, v: Array) -> None:
            _each(np.correlate, out, 1, a, v.conj())

        product(out, a, v)
        if factor is not None and _has_nan(out):
            _spare_zeros(product, out, [a, v], factor)

    def solve(self, out: Array, a: Array, b: Array, triangle: Triangle | None, has_factor: bool) -> None:
        if triangle is None:
            out[...] = np.linalg.solve(a, b)
        else:
            _each(lambda a, b: self.divide(a, b, triangle), out, 2, a, b)
        if has_factor and _has_nan(out):
            np.copyto(out, 0, where=~b.any(-2, keepdims=True))

    def inverse(self, out: Array, a: Array, is_checked: bool) -> None:
        try:
            out[...] = np.linalg.inv(a)
        except np.linalg.LinAlgError:
            if is_checked:
                raise
            out[...] = np.nan
            for at in np.ndindex(a.shape[:-2]) if a.ndim > 2 else ():
                self.inverse(out[at], a[at], is_checked)

    def cholesky(self, out: Array, a: Array) -> None:
        out[...] = np.linalg.cholesky(a)

    def eigh(self, out: Array, a: Array) -> None:
        out[..., 0, :], out[..., 1:, :] = np.linalg.eigh(a)

    @np.errstate(all="ignore")
    def det(self, out: Array, a: Array) -> None:
        out[...] = np.linalg.det(a)

    @np.errstate(all="ignore")
    def slogdet(self, out: Array, a: Array) -> None:
        out[..., 0], out[..., 1] = np.linalg.slogdet(a)

    @np.errstate(all="ignore")
    def cofactors(self, out: Array, *operands: Array) -> None:
        _each(_cofactors, out, 2, *operands)

    def sort(self, out: Array, x: Array) -> None:
        out[...] = x
        out.sort()

    def argsort(self, out: Array, x: Array, is_stable: bool) -> None:
        out[...] = x.argsort(stable=is_stable)

    def search(self, out: Array, rows: Array, values: Array, counts_equal: bool) -> None:
        _each(lambda row, it: row.searchsorted(it, "right" if counts_equal else "left"), out, 1, rows, values)

    @np.errstate(all="ignore")
    def fft(self, out: Array, x: Array) -> None:
        np.fft.fft(x, out=out)

    @np.errstate(all="ignore")
    def ifft(self, out: Array, x: Array) -> None:
        np.fft.ifft(x, norm="forward", out=out)

    @np.errstate(all="ignore")
    def rfft(self, out: Array, x: Array) -> None:
        np.fft.rfft(x, out=out)

    @np.errstate(all="ignore")
    def irfft(self, out: Array, x: Array) -> None:
        np.fft.irfft(x, out.shape[-1], norm="forward", out=out)


NUMPY = Host()

"""Near-minimax polynomials whose coefficients are floats."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from flint import arb, arb_mat, ctx

Function = Callable[[arb], arb]
Width = type[np.float32] | type[np.float64]

PRECISION = 320
_ACCURATE_BITS = 170


def evaluate(function: Callable[..., arb], *arguments: arb) -> arb:
    """A value good to three f64 words, raising the precision until it is."""
    for doubling in range(7):
        with ctx.workprec(PRECISION << doubling):
            value = arb(function(*arguments))
        if value.rel_accuracy_bits() >= _ACCURATE_BITS:
            return value.mid()
    raise ArithmeticError(f"no accurate value at {arguments}")


def words(value: arb, count: int, width: Width = np.float64) -> list[float]:
    """Floats that sum to `value`, each the rounded remainder of those before it."""
    result: list[float] = []
    with ctx.workprec(PRECISION):
        for _ in range(count):
            result.append(float(width(float(value))))
            value = (value - result[-1]).mid()
    return result


def fit(
    function: Function,
    interval: tuple[float, float],
    degree: int,
    width: Width,
    size: Function | None = None,
    centre: float = 0.0,
    constant_words: int = 1,
    passes: int = 0,
) -> tuple[list[float], float]:
    """Coefficients in `x - centre`, lowest first, and the largest error relative to `size` (or the function).

    Least squares at Chebyshev nodes is close to minimax, and `passes` of Lawson's reweighting close the gap.
    Coefficients are rounded one at a time, and the rest refitted to make up for each.
    """
    low, high = interval
    count = 2 * (degree + 3) * (3 if passes else 1)
    nodes = [
        arb((low + high) / 2 + (high - low) / 2 * math.cos(math.pi * (k + 0.5) / count)) for k in range(count)
    ]
    values = [evaluate(function, x) for x in nodes]
    sizes = [evaluate(size, x) for x in nodes] if size else values
    with ctx.workprec(2 * PRECISION):
        basis = [
            [(x - centre) ** k / s for k in range(degree + 1)] for x, s in zip(nodes, sizes, strict=True)
        ]
        target = [value / s for value, s in zip(values, sizes, strict=True)]
        weights = [1.0] * count
        for _ in range(passes):
            errors = arb_mat(basis) * _least_squares(basis, target, weights) - arb_mat(count, 1, target)
            weights = [w * math.sqrt(abs(float(e))) for w, e in zip(weights, errors.entries(), strict=True)]
            weights = [max(w / max(weights), 1e-6) for w in weights]
        coefficients: list[float] = []
        for power in range(degree + 1):
            best = _least_squares([row[power:] for row in basis], target, weights)[0, 0]
            rounded = words(best, 1 if power else constant_words, width)
            coefficients += rounded
            target = [t - sum(map(arb, rounded)) * row[power] for t, row in zip(target, basis, strict=True)]
    return coefficients, max(abs(float(t)) for t in target)


def _least_squares(
    basis: Sequence[Sequence[arb]], target: Sequence[arb], weights: Sequence[float]
) -> arb_mat:
    matrix = arb_mat([[entry * w for entry in row] for row, w in zip(basis, weights, strict=True)])
    column = arb_mat([[t * w] for t, w in zip(target, weights, strict=True)])
    return (matrix.transpose() * matrix).solve(matrix.transpose() * column, algorithm="approx")

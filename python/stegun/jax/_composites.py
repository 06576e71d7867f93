"""The functions that reduce along axes. They work in float64 and round once, even without x64."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.typing import ArrayLike
from numpy.lib.array_utils import normalize_axis_tuple

from stegun._core import Expr
from stegun.jax._chain import chain
from stegun.jax._elementwise import apply
from stegun.jax._launch import launch
from stegun.jax._promotion import floating
from stegun.ops import exponentials

Axis = int | Sequence[int] | None
# Counted from the end, so that `vmap` can put axes in front.
Axes = tuple[int, ...]


def _reals(name: str, *values: ArrayLike) -> list[Array]:
    """Arrays of one shape and float dtype."""
    arrays = [floating(value) for value in values]
    if (dtype := jnp.result_type(*arrays)).kind == "c":
        raise TypeError(f"{name} does not take {dtype}")
    return list(jnp.broadcast_arrays(*(array.astype(dtype) for array in arrays)))


def _axes(axis: Axis, rank: int) -> Axes:
    return tuple(at - rank for at in (range(rank) if axis is None else normalize_axis_tuple(axis, rank)))


def _total(values: Array, axes: Axes) -> Array:
    return values.sum(axes, keepdims=True)


def _centred(tangent: Array, shares: Array, axes: Axes) -> Array:
    """The tangent less its mean. Measured from that of the largest share, it does not cancel there."""
    is_largest = shares == shares.max(axes, keepdims=True, initial=0)
    is_pivot = is_largest & (_total(is_largest, axes) == 1)
    shifted = jnp.where(is_pivot, 0, tangent - _total(jnp.where(is_pivot, tangent, 0), axes))
    return shifted - _total(chain(shifted, shares), axes)


@dataclass(frozen=True)
class _Reduction:
    """One of the formulas of `exponentials`, with the rule for its tangent. Reduced axes stay."""

    formula: Callable[..., Any]
    rule: Callable[..., Array]
    axes: Axes

    @partial(jax.jit, static_argnums=0)
    def __call__(self, *arrays: Array) -> list[Array]:
        return launch(self, arrays)

    def build(self, *inputs: Expr) -> list[Expr]:
        shape = np.broadcast_shapes(*(node.shape for node in inputs))
        axes = [len(shape) + axis for axis in self.axes]
        results = self.formula(*(node.broadcast_to(shape) for node in inputs), axes)
        return [it.cast(inputs[0].dtype) for it in (results if isinstance(results, tuple) else [results])]

    def as_op(self) -> None:
        return None

    def jvp(self, arrays: Sequence[Array], tangents: dict[int, Array]) -> tuple[list[Array], list[Array]]:
        results = self(*arrays)
        filled = [tangents.get(at, jnp.zeros_like(array)) for at, array in enumerate(arrays)]
        # A second result is a sign.
        return results, [self.rule(self.axes, *arrays, *filled, *results), *map(jnp.zeros_like, results[1:])]


def _softmax_rule(axes: Axes, x: Array, tangent: Array, shares: Array) -> Array:
    return chain(_centred(tangent, shares, axes), shares)


def _log_softmax_rule(axes: Axes, x: Array, tangent: Array, result: Array) -> Array:
    return _centred(tangent, softmax(x, axes), axes)


def _logsumexp_rule(axes: Axes, x: Array, tangent: Array, result: Array) -> Array:
    return _total(chain(tangent, softmax(x, axes)), axes)


def _weighted_rule(axes: Axes, x: Array, b: Array, dx: Array, db: Array, log: Array, sign: Array) -> Array:
    shares = sign * apply("exp", x - log)
    return _total(chain(dx, chain(b, shares)) + chain(db, shares), axes)


_log_softmax = partial(exponentials.log_softmax, spares_finite=True)


def logsumexp(
    a: ArrayLike,
    axis: Axis = None,
    b: ArrayLike | None = None,
    keepdims: bool = False,
    return_sign: bool = False,
) -> Any:
    """log(sum(b * exp(a))) along the axes, with no overflow. An empty sum gives -inf.

    A negative sum gives NaN, unless `return_sign` asks for the logarithm of its magnitude and its sign.
    """
    is_plain = b is None and not return_sign
    arrays = _reals("logsumexp", a) if is_plain else _reals("logsumexp", a, 1.0 if b is None else b)
    arrays = [jnp.atleast_1d(array) for array in arrays]
    axes = _axes(axis, arrays[0].ndim)
    if is_plain:
        results = _Reduction(exponentials.logsumexp, _logsumexp_rule, axes)(*arrays)
    else:
        magnitude, sign = _Reduction(exponentials.weighted_logsumexp, _weighted_rule, axes)(*arrays)
        results = [magnitude, sign] if return_sign else [jnp.where(sign < 0, math.nan, magnitude)]
    results = [result if keepdims else result.squeeze(axes) for result in results]
    return tuple(results) if return_sign else results[0]


def softmax(x: ArrayLike, axis: Axis = None) -> Array:
    """exp(x) / sum(exp(x)) along the axes, with no overflow."""
    (array,) = _reals("softmax", x)
    return _Reduction(exponentials.softmax, _softmax_rule, _axes(axis, array.ndim))(array)[0]


def log_softmax(x: ArrayLike, axis: Axis = None) -> Array:
    """x - logsumexp(x) along the axes."""
    (array,) = _reals("log_softmax", x)
    return _Reduction(_log_softmax, _log_softmax_rule, _axes(axis, array.ndim))(array)[0]

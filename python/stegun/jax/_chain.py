"""A tangent times a slope, which is 0 where the tangent is, even if the slope is infinite or NaN there.

Otherwise one such slope would spoil a whole column of a Jacobian, or the branch that `where` picked. JAX can
transpose no choice that depends on a tangent, so this is a primitive.
"""

from typing import Any

import jax.numpy as jnp
from jax import Array
from jax.extend.core import Primitive
from jax.interpreters import ad, batching, mlir

# Its operands have one type. If it is `mutual`, a zero of either hides the other.
_product = Primitive("stegun_chain")


def chain(tangent: Array, slope: Array) -> Array:
    """The tangent broadcasts to the slope."""
    # Unlike `broadcast_to`, a choice also gives it the slope's sharding.
    spread = jnp.where(jnp.ones_like(slope, bool), tangent.astype(slope.dtype), 0)
    return _product.bind(spread, slope, mutual=False)


def _compute(a: Array, b: Array, *, mutual: bool) -> Array:
    return jnp.where((a == 0) | (b == 0) if mutual else a == 0, 0, a * b)


def _through_first(change: Array, a: Any, b: Array, *, mutual: bool) -> Array:
    return _product.bind(change, b, mutual=mutual)


def _through_second(change: Array, a: Array, b: Any, *, mutual: bool) -> Array:
    return _product.bind(change, a, mutual=True)


def _transpose(cotangent: Any, a: Any, b: Any, *, mutual: bool) -> tuple[Array | None, Array | None]:
    cotangent = ad.instantiate_zeros(cotangent)
    if ad.is_undefined_primal(a):
        return _through_first(cotangent, a, b, mutual=mutual), None
    return None, _through_second(cotangent, a, b, mutual=mutual)


def _batch(operands: Any, axes: Any, *, mutual: bool) -> tuple[Array, int]:
    pairs = list(zip(operands, axes, strict=True))
    size = next(operand.shape[axis] for operand, axis in pairs if axis is not None)
    return _product.bind(*(batching.bdim_at_front(*pair, size) for pair in pairs), mutual=mutual), 0


_product.def_impl(_compute)
_product.def_abstract_eval(lambda a, b, *, mutual: b)
mlir.register_lowering(_product, mlir.lower_fun(_compute, multiple_results=False))
ad.defjvp(_product, _through_first, _through_second)
ad.primitive_transposes[_product] = _transpose
batching.primitive_batchers[_product] = _batch

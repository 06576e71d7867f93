"""Arguments as users bring them, and JAX's dtypes."""

from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from stegun import _core


def operand(value: Any) -> Any:
    """`jit` would take a list or None for a tree of arguments."""
    return jnp.asarray(value) if value is None or isinstance(value, list | tuple | range) else value


def floating(value: Any) -> Array:
    """An array that is not of integers. Those become weakly typed, and so widen nothing."""
    array = jnp.asarray(value)
    return array if jnp.issubdtype(array.dtype, jnp.inexact) else array * 1.0


def loop_dtypes(op: _core.Op, arrays: Sequence[Array]) -> tuple[np.dtype, ...]:
    """The dtype that each parameter takes: JAX's promotion, and then the ufunc's loop for that."""
    common = jnp.result_type(*(it for kind, it in zip(op.kinds, arrays, strict=True) if kind != "order"))

    def given(kind: str, array: Array) -> np.dtype:
        if kind == "order" or (kind == "real" and jnp.iscomplexobj(array)):
            return array.dtype
        return jnp.finfo(common).dtype if kind == "real" and common.kind == "c" else common

    ufunc = _core.ufunc(op.name)
    try:
        loop = ufunc.resolve_dtypes((*map(given, op.kinds, arrays), *[None] * ufunc.nout))
    except TypeError:
        raise TypeError(f"{op.name} does not take ({', '.join(it.dtype.name for it in arrays)})") from None
    pairs = zip(op.kinds, loop[: ufunc.nin], strict=True)
    return tuple(it if kind == "order" else jax.dtypes.canonicalize_dtype(it) for kind, it in pairs)

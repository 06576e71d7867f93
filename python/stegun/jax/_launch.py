"""A graph as a JAX primitive, which is one call through XLA's foreign function interface.

`custom_jvp` would not do: inside `scan`, JAX drops its rule after the first derivative.
"""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import Any, Protocol

import jax
import jax.numpy as jnp
from jax import Array
from jax.extend.core import Primitive
from jax.interpreters import ad, batching, mlir

from stegun import _core
from stegun._core import Expr


class Function(Hashable, Protocol):
    def build(self, *inputs: Expr) -> Sequence[Expr]:
        """The outputs, for inputs of one rank. It broadcasts any axes that `vmap` puts in front."""

    def as_op(self) -> str | None:
        """The op whose out kernel is all that it takes, if there is one."""

    def jvp(self, arrays: Sequence[Array], tangents: dict[int, Array]) -> tuple[list[Array], list[Array]]:
        """The outputs and their tangents, given the tangents that are not zero, by position."""


_launch = Primitive("stegun")
_launch.multiple_results = True


def launch(function: Function, arrays: Sequence[Array], *, is_weak: bool = False) -> list[Array]:
    """The kernels broadcast the arrays, so a scalar stays one element."""
    rank = max(array.ndim for array in arrays)
    aligned = (jnp.expand_dims(array, range(rank - array.ndim)) for array in arrays)
    return _launch.bind(*aligned, function=function, is_weak=is_weak)


def _call(*arrays: Array, function: Function, is_weak: bool) -> Sequence[Array]:
    inputs = [Expr.symbol(array.dtype, array.shape) for array in arrays]
    outputs = function.build(*inputs)
    call = jax.ffi.ffi_call("stegun", [jax.ShapeDtypeStruct(it.shape, it.dtype) for it in outputs])
    if (op := function.as_op()) and arrays[0].ndim <= _core.MAX_RANK:
        return call(*arrays, op=op)
    return call(*arrays, program=bytes(_core.Program.capture(outputs, inputs)[0]))


def _types(*types: Any, **params: Any) -> list[Any]:
    results = jax.make_jaxpr(partial(_call, **params))(*types).out_avals
    return [result.update(weak_type=params["is_weak"]) for result in results]


def _jvp(arrays: Sequence[Array], tangents: Sequence[Any], **params: Any) -> tuple[list[Array], list[Any]]:
    given = {at: it for at, it in enumerate(tangents) if type(it) is not ad.Zero and it.dtype != jax.float0}
    if given:
        return params["function"].jvp(arrays, given)
    results = _launch.bind(*arrays, **params)
    return results, [ad.Zero(jax.typeof(result).to_tangent_aval()) for result in results]


def _batch(arrays: Sequence[Array], axes: Sequence[int | None], **params: Any) -> tuple[Any, list[int]]:
    results = _launch.bind(*map(partial(batching.bdim_at_front, size=1), arrays, axes), **params)
    return results, [0] * len(results)


jax.ffi.register_ffi_target("stegun", _core.xla_handler(), platform="cpu")
_launch.def_impl(_call)
_launch.def_abstract_eval(_types)
mlir.register_lowering(_launch, mlir.lower_fun(_call, multiple_results=True), platform="cpu")
ad.primitive_jvps[_launch] = _jvp
batching.primitive_batchers[_launch] = _batch

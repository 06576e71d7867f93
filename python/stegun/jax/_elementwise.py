"""Each op of the table as a JAX function, with derivatives of every order that the table has."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from stegun import _core
from stegun._core import Expr
from stegun.jax._chain import chain
from stegun.jax._launch import launch
from stegun.jax._promotion import loop_dtypes, operand

OPS = {op.name: op for op in _core.ops()}

# An op of one result, and the parameters that it is differentiated in, one after another.
_Output = tuple[str, tuple[int, ...]]


def _slope(output: _Output, param: int) -> _Output:
    return output[0], tuple(sorted((*output[1], param)))


@dataclass(frozen=True)
class _Elementwise:
    """Values and slopes at the same arguments. In one call they share their work."""

    outputs: tuple[_Output, ...]
    dtypes: tuple[np.dtype, ...]
    is_weak: bool

    def __call__(self, arrays: Sequence[Array]) -> list[Array]:
        return launch(self, arrays, is_weak=self.is_weak)

    def build(self, *inputs: Expr) -> list[Expr]:
        operands = [node.cast(dtype) for node, dtype in zip(inputs, self.dtypes, strict=True)]
        # A slope could overflow a half type where its product with a tangent does not.
        wide = [node.cast("float32") if node.dtype.itemsize == 2 else node for node in operands]

        def node_of(name: str, params: Sequence[int]) -> Expr:
            node = Expr.apply(name, *(wide if params else operands))
            for variable in (wide[param] for param in params):
                (slope,) = _core.push_forward([node], [variable], [Expr.number(1, variable.dtype)])
                node = slope or Expr.number(0, node.dtype).broadcast_to(node.shape)
            return node

        return [node_of(*output) for output in self.outputs]

    def as_op(self) -> str | None:
        (name, params), *others = self.outputs
        # An out kernel would not round its arguments to a half type.
        return None if params or others or any(it.itemsize == 2 for it in self.dtypes) else name

    def jvp(self, arrays: Sequence[Array], tangents: dict[int, Array]) -> tuple[list[Array], list[Array]]:
        slopes = [_slope(output, param) for output in self.outputs for param in tangents]
        wanted = tuple(dict.fromkeys([*self.outputs, *slopes]))
        found = dict(zip(wanted, replace(self, outputs=wanted)(arrays), strict=True))

        def tangent_of(output: _Output) -> Array:
            shares = (chain(tangent, found[_slope(output, param)]) for param, tangent in tangents.items())
            return reduce(jnp.add, shares).astype(found[output].dtype)

        return [found[output] for output in self.outputs], list(map(tangent_of, self.outputs))


@partial(jax.jit, static_argnums=0)
def _apply(name: str, *values: Any) -> Any:
    op, arrays = OPS[name], list(map(jnp.asarray, values))
    is_weak = all(it.weak_type for kind, it in zip(op.kinds, arrays, strict=True) if kind != "order")
    outputs = tuple((part, ()) for part in op.parts or [name])
    results = _Elementwise(outputs, loop_dtypes(op, arrays), is_weak)(arrays)
    return tuple(results) if op.parts else results[0]


def apply(name: str, *values: Any) -> Any:
    """The op's result, or a tuple of several."""
    return _apply(name, *map(operand, values))


def from_table(name: str, public_name: str) -> Callable[..., Any]:
    op, kind = OPS[name], inspect.Parameter.POSITIONAL_OR_KEYWORD
    signature = inspect.Signature(
        [inspect.Parameter(name, kind, annotation="ArrayLike") for name in op.params],
        return_annotation=f"tuple[{', '.join(['Array'] * len(op.parts))}]" if op.parts else "Array",
    )
    arity = len(op.params)

    def function(*args: Any, **kwargs: Any) -> Any:
        return apply(name, *(signature.bind(*args, **kwargs).args if kwargs or len(args) != arity else args))

    function.__name__ = function.__qualname__ = public_name
    function.__module__, function.__doc__ = "stegun.jax", op.doc
    function.__signature__ = signature  # type: ignore[attr-defined]
    return function

"""Gradients of traced functions, fused with the forward pass."""

import operator
from collections.abc import Callable, Sequence
from functools import update_wrapper
from typing import Any

import numpy as np

from stegun import _core
from stegun._core import StandinBase, Unsupported
from stegun.api.fused import Fused
from stegun.core import trees
from stegun.core.views import order_of
from stegun.fronts.numpy.layout import strided


def _is_tree(value: Any) -> bool:
    """Whether a container holds several parameters. A list of numbers is one array."""
    if type(value) is list:
        return any(isinstance(item, np.ndarray | dict) for item in value)
    return trees.is_container(value)


def _for_each_parameter(change: Callable[[Any], Any], value: Any) -> Any:
    if not _is_tree(value):
        return change(value)
    changed = {key: _for_each_parameter(change, item) for key, item in trees.branches(value).items()}
    return trees.with_branches(value, changed)


def _variable(trace: Any, value: Any) -> Any:
    """A stand-in that is like the value, and that a gradient can be taken in."""
    node = _node(trace, value, "in an argument").variable()
    if node.dtype.kind in "biuc":
        raise TypeError(f"cannot differentiate in an argument of dtype {node.dtype}: it must be a real float")
    is_standin = isinstance(value, StandinBase)
    like = strided(value) if is_standin or type(value) is np.ndarray else None
    is_scalar = value._is_scalar if is_standin else like is None
    variable = trace.lazy(node, is_scalar, None if like is None else order_of(like.shape, like.strides))
    variable._is_weak = value._is_weak if is_standin else type(value) is float
    return variable


def _node(trace: Any, value: Any, what: str) -> _core.Expr:
    if isinstance(value, StandinBase) and value._chosen is not None:
        trace.note_break("a selection by a mask that is not reduced", [value])
        value = trace.real(value)
    try:
        return trace.expr(value)
    except Unsupported:
        raise TypeError(f"cannot differentiate {what} of type {type(value).__name__}") from None


class _Gradient:
    """The function that traces `function`, and then adds the nodes of its gradient."""

    needs_trace = True

    def __init__(self, function: Callable[..., Any], argnums: int | Sequence[int], with_value: bool) -> None:
        if not callable(function):
            raise TypeError(f"a gradient needs a function, not {type(function).__name__}")
        self._function, self._with_value = function, with_value
        self._is_single = not isinstance(argnums, Sequence)
        self._positions = [
            operator.index(it) for it in (argnums if isinstance(argnums, Sequence) else [argnums])
        ]
        update_wrapper(self, function, ("__module__", "__name__", "__doc__"), ())

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        trace: Any = _core.running()
        if not hasattr(trace, "expr"):
            raise TypeError("a gradient takes NumPy arrays, lists and numbers")
        if not all(-len(args) <= position < len(args) for position in self._positions):
            raise TypeError(
                f"argnums names {self._positions}, but the call has {len(args)} positional arguments"
            )
        variables: list[tuple[_core.Expr, bool]] = []
        fresh: list[Any] = []

        def number(value: Any) -> int:
            fresh.append(_variable(trace, value))
            variables.append((fresh[-1]._expr, fresh[-1]._is_scalar))
            return len(variables) - 1

        positions = [position % len(args) for position in self._positions]
        # These keep the structure even if the function changes a container that it is given.
        numbered = {at: _for_each_parameter(number, args[at]) for at in positions}
        with trace.scope(is_gradient=True):
            given = [
                trees.rebuild(fresh.__getitem__, numbered[at]) if at in numbered else arg
                for at, arg in enumerate(args)
            ]
            value = self._function(*given, **kwargs)
            outputs = [_node(trace, leaf, "a result") for leaf in trees.leaves(value)]
        nodes = _core.gradients(outputs, [node for node, _ in variables])
        slopes = tuple(
            trees.rebuild(lambda at: trace.lazy(nodes[at], variables[at][1]), numbered[it])
            for it in positions
        )
        gradient = slopes[0] if self._is_single else slopes
        return (value, gradient) if self._with_value else gradient


def grad(f: Callable[..., Any], argnums: int | Sequence[int] = 0) -> Fused[..., Any]:
    """The gradient of the sum of all the outputs of `f` in one argument, or a tuple of them for several.

    That is the usual gradient for a loss, and the derivative at each element for an element-wise function. It
    has the shape and dtype of its argument, which may also be a tuple, dict or dataclass of arrays. Gradients
    nest. A step that cannot be differentiated raises; the branch that `where` did not pick contributes 0.
    """
    return Fused(_Gradient(f, argnums, with_value=False))


def value_and_grad(f: Callable[..., Any], argnums: int | Sequence[int] = 0) -> Fused[..., Any]:
    """Like `grad`, but returns `(f(*args), gradient)`, computed in the same loops."""
    return Fused(_Gradient(f, argnums, with_value=True))

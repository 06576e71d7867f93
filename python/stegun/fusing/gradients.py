"""Gradients of traced functions, fused with the forward pass."""

import operator
from collections.abc import Callable, Sequence
from functools import update_wrapper
from typing import Any

import numpy as np

from stegun import _core
from stegun.fusing.fused import Fused
from stegun.fusing.swapping import swapped
from stegun.fusing.trace import Trace, running
from stegun.fusing.trees import leaves, rebuild


def _is_tree(value: Any) -> bool:
    """Whether a container holds several parameters. A list of numbers is one array."""
    if isinstance(value, list):
        return any(isinstance(item, np.ndarray | dict) for item in value)
    return isinstance(value, tuple | dict)


def _for_each_parameter(change: Callable[[Any], Any], value: Any) -> Any:
    if not _is_tree(value):
        return change(value)
    if isinstance(value, dict):
        return {name: _for_each_parameter(change, item) for name, item in value.items()}
    items = [_for_each_parameter(change, item) for item in value]
    return value._make(items) if hasattr(value, "_make") else type(value)(items)


class _Gradient:
    """The function that traces `function`, and then adds the nodes of its gradient."""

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
        trace = running.trace
        if trace is None:
            raise TypeError("a gradient takes NumPy arrays, lists and numbers")
        if not all(-len(args) <= position < len(args) for position in self._positions):
            raise TypeError(
                f"argnums names {self._positions}, but the call has {len(args)} positional arguments"
            )
        variables: list[tuple[_core.Expr, bool]] = []

        def number(value: Any) -> int:
            node = trace.expr(value).variable()
            if node.dtype.kind in "biuc":
                raise TypeError(
                    f"cannot differentiate in an argument of dtype {node.dtype}: it must be a real float"
                )
            variables.append((node, not isinstance(value, np.ndarray)))
            return len(variables) - 1

        positions = [position % len(args) for position in self._positions]
        # These keep the structure even if the function changes a container that it is given.
        numbered = {at: _for_each_parameter(number, args[at]) for at in positions}
        fresh = {
            at: rebuild(lambda index: trace.lazy(*variables[index]), tree) for at, tree in numbered.items()
        }
        trace.differentiating += 1
        try:
            value = swapped(self._function)(*(fresh.get(at, arg) for at, arg in enumerate(args)), **kwargs)
            outputs = [_output(trace, leaf) for leaf in leaves(value)]
        finally:
            trace.differentiating -= 1
        nodes = _core.gradients(outputs, [node for node, _ in variables])
        slopes = tuple(
            rebuild(lambda at: trace.lazy(nodes[at], variables[at][1]), numbered[it]) for it in positions
        )
        gradient = slopes[0] if self._is_single else slopes
        return (value, gradient) if self._with_value else gradient


def _output(trace: Trace, value: Any) -> _core.Expr:
    try:
        return trace.expr(value)
    except TypeError:
        raise TypeError(f"cannot differentiate a result of type {type(value).__name__}") from None


def grad(f: Callable[..., Any], argnums: int | Sequence[int] = 0) -> Fused[..., Any]:
    """The gradient of the sum of all the outputs of `f` in one argument, or a tuple of them for several.

    That is the usual gradient for a loss, and the derivative at each element for an element-wise function. It
    has the shape and dtype of its argument, which may also be a tuple or dict of arrays. Gradients nest.
    A step that cannot be differentiated raises; the branch that `where` did not pick contributes exactly 0.
    """
    return Fused(_Gradient(f, argnums, with_value=False))


def value_and_grad(f: Callable[..., Any], argnums: int | Sequence[int] = 0) -> Fused[..., Any]:
    """Like `grad`, but returns `(f(*args), gradient)`, computed in the same loops."""
    return Fused(_Gradient(f, argnums, with_value=True))

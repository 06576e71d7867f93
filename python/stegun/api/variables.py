"""Tracing a function so that derivatives can be taken in some of its arguments."""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import update_wrapper
from typing import Any, NamedTuple

import numpy as np

from stegun import _core
from stegun._core import Expr, StandinBase, Unsupported
from stegun.core import trees
from stegun.core.views import order_of
from stegun.fronts.numpy.layout import strided


def _is_tree(value: Any) -> bool:
    """Whether a container holds several arrays. A list of numbers is one."""
    if type(value) is list:
        return any(
            isinstance(item, np.ndarray | dict)
            or (type(item) is not list and trees.is_container(item) and not trees.is_numbers(item))
            for item in value
        )
    return trees.is_container(value)


def flatten(tree: Any, arrays: list[Any], is_tree: Callable[[Any], bool] = _is_tree) -> Any:
    """Appends the tree's arrays to a list, and gives a copy of it with their numbers in their places."""
    if not is_tree(tree):
        arrays.append(tree)
        return len(arrays) - 1
    return trees.with_branches(
        tree, {key: flatten(it, arrays, is_tree) for key, it in trees.branches(tree).items()}
    )


def unflatten(structure: Any, arrays: Sequence[Any] | Mapping[int, Any]) -> Any:
    return trees.rebuild(arrays.__getitem__, structure)


def matching(structure: Any, tree: Any, what: str) -> list[Any]:
    """The arrays of a tree that must have this structure, in the order of its numbers."""
    if not trees.is_container(structure):
        return [tree]
    wanted = trees.branches(structure)
    given = trees.branches(tree) if trees.is_container(tree) else None
    if given is None or given.keys() != wanted.keys():
        raise TypeError(f"{what} must have the structure of the values that they belong to")
    return [array for key in wanted for array in matching(wanted[key], given[key], what)]


def running_trace() -> Any:
    trace = _core.running()
    if not hasattr(trace, "exprs"):
        raise TypeError("a derivative takes NumPy arrays, lists and numbers")
    return trace


def node_of(trace: Any, value: Any, what: str) -> Expr:
    try:
        return trace.expr(value)
    except Unsupported:
        if getattr(value, "_chosen", None) is not None:
            trace.note_break("a selection by a mask that is not reduced", [value])
            return trace.expr(trace.real(value))
        raise TypeError(f"cannot differentiate {what} of type {type(value).__name__}") from None


def seed_for(trace: Any, value: Any, node: Expr, what: str) -> Expr:
    """A tangent or a cotangent, which has the shape of its node."""
    seed = node_of(trace, value, f"along {what}")
    if seed.shape != node.shape:
        raise ValueError(f"{what} has shape {seed.shape}, and its value has shape {node.shape}")
    if seed.dtype.kind == "c" and node.dtype.kind != "c":
        raise TypeError(f"{what} is complex, and its value is real")
    return seed.cast(node.dtype)


def or_zeros(found: Iterable[Expr | None], nodes: Iterable[Expr]) -> list[Expr]:
    return [
        it or Expr.number(0, node.dtype_name).broadcast_to(node.shape)
        for it, node in zip(found, nodes, strict=True)
    ]


def standing_for(trace: Any, node: Expr, value: Any) -> Any:
    """A stand-in for a node that is an array, a scalar or a Python float if the value is, with its order."""
    is_standin = isinstance(value, StandinBase)
    like = strided(value) if is_standin or type(value) is np.ndarray else None
    is_scalar = value._is_scalar if is_standin else like is None
    standin = trace.lazy(node, is_scalar, None if like is None else order_of(like.shape, like.strides))
    standin._is_weak = value._is_weak if is_standin else type(value) is float
    return standin


class Traced(NamedTuple):
    """A call's result, and the variables that it was computed from."""

    value: Any
    variables: list[Expr]
    are_scalars: list[bool]
    # For each argument that varies, a tree of the numbers of its variables.
    structures: tuple[Any, ...]

    def slopes(self, trace: Any, nodes: Sequence[Expr]) -> tuple[Any, ...]:
        """A tree like each of those arguments, with one node for each variable."""
        return unflatten(self.structures, list(map(trace.lazy, nodes, self.are_scalars)))


def trace_call(
    trace: Any,
    function: Callable[..., Any],
    args: Sequence[Any],
    kwargs: Mapping[str, Any],
    positions: Sequence[int],
) -> Traced:
    if not all(-len(args) <= position < len(args) for position in positions):
        raise TypeError(f"argnums names {list(positions)}, but the call has {len(args)} positional arguments")
    positions, values = [position % len(args) for position in positions], list[Any]()
    # These keep the structure even if the function changes a container that it is given.
    structures = {at: flatten(args[at], values) for at in dict.fromkeys(positions)}
    variables = [node_of(trace, value, "in an argument").variable() for value in values]
    for node in variables:
        if node.dtype.kind in "biu":
            raise TypeError(f"cannot differentiate in an argument of dtype {node.dtype}: it must be a float")
    with trace.scope(holds=True, derivatives=1):
        fresh = [standing_for(trace, *pair) for pair in zip(variables, values, strict=True)]
        are_scalars = [it._is_scalar for it in fresh]
        value = function(
            *(unflatten(structures[at], fresh) if at in structures else it for at, it in enumerate(args)),
            **kwargs,
        )
    return Traced(value, variables, are_scalars, tuple(structures[at] for at in positions))


class Derivative:
    """The function that traces `function`, and then adds the nodes of a derivative in some arguments."""

    needs_trace = True

    def __init__(self, function: Callable[..., Any], argnums: int | Sequence[int]) -> None:
        if not callable(function):
            raise TypeError(f"a derivative needs a function, not {type(function).__name__}")
        self._function, self._is_single = function, not isinstance(argnums, Sequence)
        self._positions = [
            operator.index(it) for it in (argnums if isinstance(argnums, Sequence) else [argnums])
        ]
        update_wrapper(self, function, ("__module__", "__name__", "__doc__"), ())  # type: ignore[arg-type]

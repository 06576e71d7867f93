"""Products with Jacobians, and whole Jacobians and Hessians."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from stegun import _core
from stegun._core import Expr, Program
from stegun.api.fused import Fused
from stegun.api.variables import (
    Derivative,
    Traced,
    flatten,
    matching,
    node_of,
    or_zeros,
    running_trace,
    seed_for,
    trace_call,
    unflatten,
)
from stegun.core import trees
from stegun.ops.arranging import diagonals, moved, sliced


def _outputs(trace: Any, traced: Traced) -> tuple[Any, list[Expr]]:
    """The structure of the result, and its nodes."""
    results: list[Any] = []
    structure = flatten(traced.value, results, trees.is_container)
    with trace.scope(holds=True):
        return structure, [node_of(trace, it, "a result") for it in results]


def _symbols(nodes: Sequence[Expr]) -> list[Expr]:
    return [Expr.symbol(node.dtype_name, node.shape) for node in nodes]


class _Jvp(Derivative):
    def __call__(self, primals: Sequence[Any], tangents: Sequence[Any]) -> Any:
        trace = running_trace()
        structure = tuple(flatten(it, []) for it in primals)
        # Before the call, which may write to them.
        given = [
            trace.lazy(node_of(trace, it, "along a tangent"))
            for it in matching(structure, tangents, "the tangents")
        ]
        traced = trace_call(trace, self._function, primals, {}, range(len(primals)))
        seeds = [seed_for(trace, *pair, "a tangent") for pair in zip(given, traced.variables, strict=True)]
        structure, outputs = _outputs(trace, traced)
        pushed = or_zeros(_core.push_forward(outputs, traced.variables, seeds), outputs)
        return traced.value, unflatten(structure, [trace.lazy(it, True) for it in pushed])


def jvp(f: Callable[..., Any], primals: Sequence[Any], tangents: Sequence[Any]) -> tuple[Any, Any]:
    """`f(*primals)`, and its derivative along `tangents`, which have the same structure and shapes."""
    if not (isinstance(primals, tuple | list) and isinstance(tangents, tuple | list)):
        raise TypeError(
            "the primals and the tangents must be tuples or lists, with an item for each argument"
        )
    return Fused(_Jvp(f, ()))(tuple(primals), tuple(tangents))


class _Pullback:
    """The function from the cotangents of a call's results to those of its arguments."""

    needs_trace = True

    def __init__(self, program: Program, structure: Any, traced: Traced) -> None:
        self._program, self._structure, self._traced = (
            program,
            structure,
            traced._replace(value=None, variables=[]),
        )
        # What the program reads of the call.
        self.residuals: Sequence[Any] = ()

    def __call__(self, cotangents: Any) -> Any:
        trace, given = running_trace(), matching(self._structure, cotangents, "the cotangents")
        slots = [Expr.symbol(*slot) for slot in self._program.inputs[: len(given)]]
        seeds = [seed_for(trace, *pair, "a cotangent") for pair in zip(given, slots, strict=True)]
        return self._traced.slopes(trace, self._program([*seeds, *map(trace.expr, self.residuals)]))


class _Vjp(Derivative):
    def __call__(self, *primals: Any) -> Any:
        trace = running_trace()
        traced = trace_call(trace, self._function, primals, {}, range(len(primals)))
        structure, outputs = _outputs(trace, traced)
        seeds = _symbols(outputs)
        pulled = or_zeros(_core.pull_back(outputs, seeds, traced.variables), traced.variables)
        program, residuals = Program.depending_on(pulled, seeds)
        return traced.value, _Pullback(program, structure, traced), list(map(trace.lazy, residuals))


def vjp(f: Callable[..., Any], *primals: Any) -> tuple[Any, Callable[[Any], tuple[Any, ...]]]:
    """`f(*primals)`, and a function from a cotangent of that result to a tuple with one for each argument.

    That function can be called many times, and does not run `f` again.
    """
    value, pullback, pullback.residuals = Fused(_Vjp(f, ()))(*primals)
    for array in pullback.residuals:
        if type(array) is np.ndarray:
            array.flags.writeable = False  # So that it is read with no copy.
    return value, Fused(pullback)


def _blocks(nodes: Sequence[Expr], linear: Callable[[list[Expr]], list[Expr]]) -> list[list[Expr]]:
    """For each node and each result of a linear map, the results for every element of that node alone.

    The node's axes come first.
    """
    ends = list(itertools.accumulate((node.size for node in nodes), initial=0))
    count = ends[-1]
    if count == 1:
        results = [
            it.reshape((1, *it.shape)) for it in linear([Expr.number(1, node.dtype_name) for node in nodes])
        ]
    else:
        bases = [
            Expr.apply("equal", diagonals(count, node.size), -start)
            .cast(node.dtype_name)
            .reshape((count, *node.shape))
            for node, start in zip(nodes, ends, strict=False)
        ]
        symbols = _symbols(nodes)
        results = _core.batch(linear(symbols), symbols, bases, count)
    return [
        [sliced(it, 0, start, end).reshape((*node.shape, *it.shape[1:])) for it in results]
        for node, (start, end) in zip(nodes, itertools.pairwise(ends), strict=True)
    ]


def _jacobians(outputs: list[Expr], variables: list[Expr]) -> list[list[Expr]]:
    """For each output and variable, the slopes. The mode is the one that needs fewer directions."""
    has_complex = [any(it.dtype.kind == "c" for it in nodes) for nodes in (outputs, variables)]
    if all(has_complex):
        raise TypeError("a Jacobian needs real arguments or real results: use `jvp` or `vjp`")
    is_narrow = sum(it.size for it in outputs) < sum(it.size for it in variables)
    if has_complex[1] or (is_narrow and not has_complex[0]):
        return _blocks(outputs, lambda seeds: or_zeros(_core.pull_back(outputs, seeds, variables), variables))
    columns = _blocks(
        variables, lambda seeds: or_zeros(_core.push_forward(outputs, variables, seeds), outputs)
    )

    def block(column: Expr, output: Expr, variable: Expr) -> Expr:
        return moved(column.reshape((variable.size, output.size)), 0, 1).reshape(
            (*output.shape, *variable.shape)
        )

    return [
        [block(column[at], output, variable) for column, variable in zip(columns, variables, strict=True)]
        for at, output in enumerate(outputs)
    ]


class _Jacobian(Derivative):
    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        trace = running_trace()
        traced = trace_call(trace, self._function, args, kwargs, self._positions)
        structure, outputs = _outputs(trace, traced)
        inner = traced.structures[0] if self._is_single else traced.structures
        rows = _jacobians(outputs, traced.variables)
        return unflatten(structure, [unflatten(inner, [trace.lazy(it, True) for it in row]) for row in rows])


def jacobian(f: Callable[..., Any], argnums: int | Sequence[int] = 0) -> Fused[..., Any]:
    """The slope of each element of the result in each element of an argument, with the result's axes first.

    It has the result's structure, and at each of its arrays the argument's, or a tuple for several.
    """
    return Fused(_Jacobian(f, argnums))


def hessian(f: Callable[..., Any], argnums: int | Sequence[int] = 0) -> Fused[..., Any]:
    """The Jacobian of the Jacobian: for a loss and a vector, the matrix of second derivatives."""
    return jacobian(jacobian(f, argnums), argnums)

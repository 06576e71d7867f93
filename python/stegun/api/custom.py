"""Derivatives that the user states, or cuts off."""

import inspect
import sys
from collections.abc import Callable
from functools import update_wrapper
from typing import Any

import numpy as np

from stegun import _core
from stegun._core import Expr, Program, StandinBase
from stegun.api.variables import flatten, matching, node_of, standing_for, unflatten
from stegun.core import trees
from stegun.core.trace import first_standin
from stegun.fronts.numpy.capture.reach import obstacle, survey


def _detached(value: Any) -> Any:
    if (torch := sys.modules.get("torch")) is not None and isinstance(value, torch.Tensor):
        return value.detach()
    if not (isinstance(value, StandinBase) and value._trace.derivatives):
        return value
    trace = value._trace
    if value._chosen is not None:
        return trace.selection(_detached(value._full), trace.copy(value._chosen))
    return standing_for(trace, trace.expr(value).detached(), value)


def stop_gradient(x: Any) -> Any:
    """The same values, as constants to every derivative. It takes an array, a number or a tree of them."""
    return trees.rebuild(_detached, x)


def _is_inexact(value: Any) -> bool:
    return isinstance(value, float | complex | np.ndarray | np.generic) and np.result_type(value).kind in "fc"


class custom_jvp:
    """Gives a function a rule for its derivatives, as a decorator. The function need not be traceable.

    The rule, which `defjvp` takes, maps tuples of the arguments and of their tangents to the result and its
    tangent. It must be traceable and linear in the tangents; that of an argument which is no float is None.
    It may call the function, and is then differentiated in turn for a higher derivative.
    """

    __wrapped__: Callable[..., Any]
    __qualname__: str

    def __init__(self, f: Callable[..., Any]) -> None:
        if not callable(f):
            raise TypeError(f"custom_jvp needs a function, not {type(f).__name__}")
        update_wrapper(self, f, updated=())
        self._rule: Callable[..., Any] | None = None

    def defjvp(self, rule: Callable[..., Any]) -> Callable[..., Any]:
        """Sets the rule, as a decorator."""
        self._rule = rule
        return rule

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        standin = first_standin(trees.leaves((args, kwargs))) if _core.running() is not None else None
        if standin is None:
            return self.__wrapped__(*args, **kwargs)
        if kwargs:
            bound = inspect.signature(self.__wrapped__).bind(*args, **kwargs)
            bound.apply_defaults()
            if bound.kwargs:
                raise TypeError("a function with a custom rule takes only arguments that can be positional")
            args = bound.args
        trace, values = standin._trace, list[Any]()
        structure = flatten(args, values, trees.is_container)
        nodes = {at: trace.expr(it) for at, it in enumerate(values) if _is_inexact(it)}
        if not any(node.varies for node in nodes.values()) or not trace.holding:
            return self._called(trace, args)
        if trace.derivatives:
            return self._by_rule(trace, structure, values, nodes)
        # The rule of the last derivative has asked for the value.
        value = self._called(
            trace,
            unflatten(
                structure,
                [
                    standing_for(trace, nodes[at].detached(), it) if at in nodes and nodes[at].varies else it
                    for at, it in enumerate(values)
                ],
            ),
        )
        results: list[Any] = []
        shape = flatten(value, results, trees.is_container)
        return unflatten(shape, [self._linked(trace, it, nodes, [], None) for it in results])

    def _called(self, trace: Any, args: Any) -> Any:
        """Code that reaches a library gets real arrays, if they can be had."""
        reach, values = survey([self.__wrapped__], 0), list(trees.leaves(args))
        is_symbolic = any(isinstance(it, StandinBase) and trace.expr(it).is_symbolic for it in values)
        if is_symbolic or not (reach.meets_library or obstacle(reach)):
            return self.__wrapped__(*args)
        is_weak = [getattr(it, "_is_weak", False) for it in values]

        def call(*reals: Any) -> Any:
            flags = iter(is_weak)
            return self.__wrapped__(*trees.rebuild(lambda it: float(it) if next(flags) else it, reals))

        return trace.fall_back(getattr(self, "__qualname__", "a function with a custom rule"), call, args, {})

    def _by_rule(self, trace: Any, structure: Any, values: list[Any], nodes: dict[int, Expr]) -> Any:
        if self._rule is None:
            raise TypeError("a function of `custom_jvp` has no rule: give it one with `defjvp`")
        symbols = {at: Expr.symbol(node.dtype_name, node.shape) for at, node in nodes.items()}
        primals = [
            standing_for(trace, nodes[at], it) if at in nodes and nodes[at].varies else it
            for at, it in enumerate(values)
        ]
        tangents = [
            standing_for(trace, symbols[at], it) if at in nodes else None for at, it in enumerate(values)
        ]
        with trace.scope(derivatives=-1):
            pair = self._rule(unflatten(structure, primals), unflatten(structure, tangents))
        if not (isinstance(pair, tuple | list) and len(pair) == 2):
            raise TypeError("a custom rule must return a result and its tangent")
        results: list[Any] = []
        shape = flatten(pair[0], results, trees.is_container)
        slopes = matching(shape, pair[1], "the tangents of a custom rule")
        return unflatten(
            shape,
            [
                self._linked(trace, it, nodes, list(symbols.values()), slope)
                for it, slope in zip(results, slopes, strict=True)
            ],
        )

    def _linked(
        self, trace: Any, result: Any, nodes: dict[int, Expr], symbols: list[Expr], tangent: Any
    ) -> Any:
        """A result whose only derivative is its tangent. With no symbols, asking for one raises."""
        if not _is_inexact(result):
            return result
        value = trace.expr(result)
        if any(it.varies for it in Program.depending_on([value], list(nodes.values()))[1]):
            raise trace.refuse(
                "cannot differentiate a function with a custom rule in a value that is not its argument"
            )
        total = (
            node_of(trace, tangent, "a tangent").cast(value.dtype).broadcast_to(value.shape)
            if symbols
            else None
        )
        value = value.detached()
        for at, node in enumerate(nodes.values()):
            if node.varies and total is None:
                value = _core.with_jvp(value, node, None)
            elif node.varies and total is not None:
                own = Expr.symbol(node.dtype_name, node.shape)
                if (term := _core.push_forward([total], [symbols[at]], [own])[0]) is not None:
                    if {it.id for it in symbols} & {
                        it.id for it in Program.capture([term], list(nodes.values()))[1]
                    }:
                        raise TypeError("a custom rule must be linear in its tangents")
                    value = _core.with_jvp(value, node, [own, term])
        return standing_for(trace, value, result)

    def __reduce__(self) -> Any:
        return self.__qualname__

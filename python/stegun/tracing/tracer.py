"""Running a function on stand-ins that have no data. They are those of `fuse`, with other type rules."""

import inspect
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NoReturn

import numpy as np

from stegun._core import Builder, Expr, StandinBase, Unsupported
from stegun.core import frames
from stegun.core.trace import Handler
from stegun.core.trees import leaves, rebuild
from stegun.fronts.numpy.capture.reach import survey
from stegun.fronts.numpy.rules import op_of, order_guard
from stegun.fronts.numpy.running import call_traced
from stegun.fronts.numpy.standin import name_of, subclasses
from stegun.fronts.numpy.trace import NumpyTrace
from stegun.tracing.graph import Graph
from stegun.tracing.values import Value, to_declaration

# These ufuncs share an op with one that keeps integers.
_GIVE_FLOATS = (np.fabs, np.float_power)


class _Methods:
    def _ufunc(self: Any, ufunc: np.ufunc, how: str, inputs: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if kwargs and how == "__call__":
            self._trace.note_break(f"{name_of(ufunc)} with {next(iter(kwargs))}=")
        return super()._ufunc(ufunc, how, inputs, kwargs)  # type: ignore[misc]

    def __repr__(self: Any) -> str:
        return f"<traced {self.dtype}{list(self.shape)}>" if self._chosen is None else "<traced selection>"

    __str__ = __repr__


_KINDS = subclasses(_Methods)


class _DeclaredTrace(NumpyTrace):
    has_host = False
    # In a circuit, a difference of unsigned values may be negative.
    dtypes_bound_integers = False

    def __init__(self, kinds: Any) -> None:
        self.has_data, self.builder = False, Builder()
        # Why the last handler declined, if that is the fault of an operand.
        self._objection: TypeError | None = None

    def are_row_major(self, values: Sequence[Any]) -> bool:
        return True

    def real(self, standin: Any) -> NoReturn:
        raise NotImplementedError("a traced value has no data: call its graph to compute it")

    def node(self, value: Any) -> Expr | None:
        if isinstance(value, StandinBase | bool):
            return super().node(value)
        if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biufc":
            return Builder.constant(np.asarray(value, value.dtype.newbyteorder("="), order="C"))
        if not isinstance(value, list | tuple | range | int | float | complex):
            self._objection = TypeError(
                f"an operand must be a number or an array of numbers, not {value!r:.60}"
            )
        return None

    def call(self, function: object, *values: Any) -> Any:
        op = op_of(function)
        if op is None or op.parts or len(op.params) != len(values) or not self.is_open:
            return None
        operands: list[Any] = [value if type(value) in (int, float) else self.node(value) for value in values]
        guard = order_guard(function, op)
        if None in operands or (guard and not guard(*values)):
            return None
        if function in _GIVE_FLOATS and isinstance(first := operands[0], Expr) and first.dtype.kind != "f":
            operands[0] = self.cast(first, float)
        try:
            return self.lazy(self.builder.apply(op.name, operands), True)
        except TypeError as error:
            self._objection = error
            raise

    def cast(self, node: Expr, dtype: Any) -> Expr:
        return self.builder.cast(node, dtype)

    def reduce(self, node: Expr, name: str, axes: Sequence[int], keep_axes: bool) -> Expr:
        return self.builder.reduce(node, name, axes, keep_axes)

    def dot(self, a: Expr, b: Expr) -> Expr:
        return self.builder.dot(a, b)

    def attempt(self, handler: Handler | None, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        self._objection = None
        return super().attempt(handler, args, kwargs)

    def flush(self, most: float = math.inf) -> None:
        """There is no data, so nothing is evaluated."""

    def note_break(self, name: str | None, needed: Iterable[Any] = (), need: str = "") -> NoReturn:
        raise self._objection or self.refuse(f"cannot trace {frames.describe(name, need)}")

    def check(self, standin: Any, need: str) -> NoReturn:
        self.note_break(None, need=need)


def _declare(recorder: _DeclaredTrace, name: str, value: Any) -> Any:
    if isinstance(value, Value):
        return recorder.lazy(recorder.builder.input(name, to_declaration(value)), True)
    example = np.asarray(value)
    if example.dtype.kind not in "biuf":
        raise TypeError(
            f"parameter {name!r} needs a declared type or an array of real numbers, not {value!r:.60}"
        )
    node = recorder.builder.example(name, example.dtype.newbyteorder("="), example.shape)
    return recorder.lazy(node, example is not value)


def _parameters(function: Callable[..., Any], given: Mapping[str, Any]) -> list[inspect.Parameter]:
    """The parameters that are given, in the order of the signature."""
    everything = inspect.signature(function).parameters.values()
    named = [it for it in everything if it.kind not in (it.VAR_POSITIONAL, it.VAR_KEYWORD)]
    missing = [it.name for it in named if it.default is it.empty and it.name not in given]
    unknown = [name for name in given if name not in (it.name for it in named)]
    if missing or unknown:
        raise ValueError(f"the parameters do not match the signature: missing {missing}, unknown {unknown}")
    return [it for it in named if it.name in given or it.kind is it.POSITIONAL_ONLY]


def trace(function: Callable[..., Any], parameters: Mapping[str, Any]) -> Graph:
    """The graph of a function, given a declared type or an example array for each parameter, by name.

    A parameter with a default may be left out. An example array gives a clear input of its dtype and shape.

    Raises `NotImplementedError` for a step that cannot be traced, `TypeError` for an operand that is not
    numeric, and `ValueError` for shapes that do not fit or parameters that do not match the signature.
    """
    wanted, recorder = _parameters(function, parameters), _DeclaredTrace(_KINDS)
    inputs = {
        it.name: _declare(recorder, it.name, parameters[it.name]) for it in wanted if it.name in parameters
    }
    keywords = dict(inputs)
    positional = [keywords.pop(it.name, it.default) for it in wanted if it.kind is it.POSITIONAL_ONLY]
    try:
        result = call_traced(recorder, survey([function], 0), function, tuple(positional), keywords)
        outputs = [_output(recorder, value) for value in leaves(result)]
    finally:
        recorder.is_open, recorder.refusal, recorder._objection = False, None, None
    return Graph(recorder.builder.finish(outputs), rebuild(lambda leaf: None, result))


def _output(recorder: _DeclaredTrace, value: Any) -> Expr:
    if isinstance(value, StandinBase) and value._chosen is not None:
        recorder.note_break("a selection by a mask that is returned")
    try:
        return recorder.expr(value)
    except Unsupported:
        raise TypeError(f"a traced function must return numbers or arrays, not {value!r:.60}") from None

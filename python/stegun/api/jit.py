"""Tracing a function once for each signature, and replaying its plan."""

import itertools
import sys
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, ParamSpec, TypeVar

import numpy as np

from stegun import _core
from stegun._core import Expr, Program, Replay, StandinBase, Unsupported
from stegun.api.fused import Fused
from stegun.api.variables import flatten, unflatten
from stegun.core import trees, views
from stegun.core.breaks import BreakError, Options
from stegun.core.host import NUMPY
from stegun.core.trace import Requirement, first_standin
from stegun.fronts import numpy as numpy_front
from stegun.fronts.numpy.capture.reach import adopt

P = ParamSpec("P")
R = TypeVar("R")

MAX_SIGNATURES = 64
_FLOATS = (float, np.inexact)


def _signature(value: Any, inputs: list[Any]) -> Any:
    """What a recording depends on. The arrays and floats are appended to the inputs."""
    kind = type(value)
    if kind is np.ndarray:
        inputs.append(value if value.dtype.isnative else value.astype(value.dtype.newbyteorder("=")))
        return value.dtype, value.shape
    if issubclass(kind, _FLOATS):
        inputs.append(value if issubclass(kind, float) else np.asarray(value))
        return kind
    if trees.is_container(value):
        return kind, *((key, _signature(it, inputs)) for key, it in trees.branches(value).items())
    if kind.__hash__ is None or (hasattr(kind, "__array__") and not issubclass(kind, np.generic)):
        raise TypeError(
            f"jit takes NumPy arrays, numbers, hashable values and trees of them, not {kind.__name__}"
        )
    return kind, value


def _is_input(value: Any) -> bool:
    return type(value) is np.ndarray or issubclass(type(value), _FLOATS)


def _frozen(trace: Any, outputs: Sequence[Expr], symbols: Sequence[Expr]) -> tuple[Program, list[np.ndarray]]:
    """The part of a graph that depends on the arguments, and the values of the rest."""
    program, fixed = Program.depending_on(outputs, symbols)
    sources = [it.source for it in fixed]
    return program, trace.compute(
        fixed, [None if it is None else views.order_of(it.shape, it.strides) for it in sources]
    )


class _Check(NamedTuple):
    """A requirement, with a program for its details."""

    object_to: Callable[..., None]
    step: str
    program: Program
    frozen: list[np.ndarray]

    def run(self, inputs: list[Any]) -> None:
        try:
            self.object_to(*Replay(self.program, inputs, self.frozen, [], NUMPY)(inputs))
        except Unsupported:
            raise BreakError(f"cannot jit {self.step}, for these arguments") from None


class _Recording:
    """What a function does for one signature. Calling it, in a trace, records that."""

    needs_trace = True

    def __init__(self, function: Callable[..., Any], arguments: Any, inputs: list[Any]) -> None:
        values: list[Any] = []
        structure = flatten(arguments, values, trees.is_container)
        # Only while it is recorded.
        self._call: Any = function, structure, values, inputs

    def __call__(self) -> None:
        (function, structure, values, inputs), trace = self._call, _core.running()
        symbols = [Expr.symbol(np.result_type(it), np.shape(it)) for it in inputs]
        requirements: list[Requirement] = []
        trace.requirements, remaining = requirements, iter(symbols)

        def stand_in(value: Any) -> Any:
            standin = trace.lazy(next(remaining), type(value) is not np.ndarray)
            standin._is_weak = type(value) is float
            return standin

        with trace.scope(holds=True):
            given = [stand_in(it) if _is_input(it) else it for it in values]
            args, kwargs = unflatten(structure, given)
            self._results: list[Any] = []
            self._structure = flatten(function(*args, **kwargs), self._results, trees.is_container)
            outputs, orders = self._take_arrays(trace)
            finals = [it._expr for it, value in zip(given, values, strict=True) if _is_input(value)]
            self._written = [at for at, node in enumerate(finals) if node.id != symbols[at].id]
            outputs += [*(finals[at] for at in self._written), *(it.flag for it in requirements)]
            self._checks = [
                _Check(it.object_to, it.step, *_frozen(trace, it.details, symbols)) for it in requirements
            ]
            program, frozen = _frozen(trace, outputs, symbols)
        self._replay = Replay(program, inputs, frozen, orders, NUMPY)
        self._call = None

    def _take_arrays(self, trace: Any) -> tuple[list[Expr], list[views.Order]]:
        """The nodes and orders of the arrays among the results. How to finish each takes its place."""
        nodes, orders = [], []
        self._finishes: list[tuple[int, Callable[[np.ndarray], Any]]] = []
        for at, result in enumerate(self._results):
            if (is_standin := isinstance(result, StandinBase)) or trace.can_hold(result):
                nodes.append(trace.expr(result))
                orders.append(result._order if is_standin else views.order_of(result.shape, result.strides))
                is_scalar = is_standin and result._is_scalar
                self._finishes.append(
                    (at, (float if result._is_weak else _scalar) if is_scalar else np.asarray)
                )
                self._results[at] = None
        return nodes, orders

    def replay(self, inputs: list[Any], arguments: Any) -> Any:
        arrays = self._replay(inputs)
        if self._checks:
            for check in itertools.compress(self._checks, arrays[-len(self._checks) :]):
                check.run(inputs)
        if self._written:
            _write_back(
                [it for it in trees.leaves(arguments) if _is_input(it)],
                self._written,
                arrays[len(self._finishes) :],
            )
        if type(self._structure) is int and self._finishes:
            return self._finishes[0][1](arrays[0])
        results = self._results.copy()
        for (at, finish), array in zip(self._finishes, arrays, strict=False):
            results[at] = finish(array)
        if type(self._structure) is int:
            return results[0]
        return (
            tuple(results)
            if self._structure == tuple(range(len(results))) and type(self._structure) is tuple
            else unflatten(self._structure, results)
        )


def _scalar(array: np.ndarray) -> Any:
    return array[()]


def _write_back(arguments: list[Any], written: list[int], values: list[np.ndarray]) -> None:
    for at in written:
        if not arguments[at].flags.writeable:
            raise ValueError("assignment destination is read-only")
        if any(np.may_share_memory(arguments[at], other) for other in arguments[:at] + arguments[at + 1 :]):
            raise BreakError("cannot jit a write to an argument that shares memory with another")
    for at, value in zip(written, values, strict=False):
        arguments[at][...] = value


class Jitted(Fused[P, R]):
    """A function that is traced once for each signature. See `jit`."""

    def __init__(self, function: Callable[P, R], strict: bool = True) -> None:
        super().__init__(function, strict)
        # Each use is one step for the interpreter, so threads need no lock that `fork` could leave held.
        self._recordings: OrderedDict[Hashable, _Recording] = OrderedDict()
        self._latest: _Recording | None = None

    def __call__(self, /, *args: P.args, **kwargs: P.kwargs) -> R:
        trace = _core.running()
        if trace is not None and (trace.holding or first_standin(trees.leaves((args, kwargs))) is not None):
            return self._run(args, kwargs, self._options)
        inputs: list[Any] = []
        signature = (*[_signature(it, inputs) for it in args], _signature(kwargs, inputs) if kwargs else None)
        recording = self._recordings.get(signature)
        if recording is None:
            recording = _Recording(self.__wrapped__, (args, kwargs), inputs)
            numpy_front.run(recording, (), {}, Options(needs_trace=True))
            self._recordings[signature] = recording
        if recording is not self._latest:
            self._latest = recording
            # Another thread may have dropped it meanwhile.
            with suppress(KeyError):
                self._recordings.move_to_end(signature)
                while len(self._recordings) > MAX_SIGNATURES:
                    self._recordings.popitem(last=False)
        return recording.replay(inputs, (args, kwargs))

    def __repr__(self) -> str:
        return f"<jitted {self.__wrapped__!r}>"


def jit(f: Callable[P, R]) -> Jitted[P, R]:
    """Traces `f` once for each signature, and then replays its plan with no Python: for many small calls.

    A signature is the structure, dtypes and shapes of the arrays, and the values of the other arguments.
    Floats are run-time values, as arrays are. What `f` reads from elsewhere is frozen when it is traced, and
    work on that alone is done once. A break or a Python branch on a run-time value raises `BreakError`. The
    results are new arrays.
    """
    adopt(f, sys._getframe(1).f_code.co_filename)
    return Jitted(f)

"""A trace in which disguised pandas, xarray and Dask objects stand beside NumPy's stand-ins."""

import weakref
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import cached_property
from numbers import Number
from typing import Any

import numpy as np

from stegun import _core
from stegun._core import Reach, StandinBase, Unsupported
from stegun.core.breaks import Options
from stegun.core.trace import Handler, is_evaluated, is_held
from stegun.core.trees import leaves, rebuild
from stegun.fronts.labelled import blocks
from stegun.fronts.labelled.disguise import State, become, disguise, state_of
from stegun.fronts.labelled.libraries import Pandas, is_dask, library_of
from stegun.fronts.numpy import creation, layout
from stegun.fronts.numpy.elementwise import nan_to_num
from stegun.fronts.numpy.handlers import ELEMENTWISE
from stegun.fronts.numpy.running import run_in
from stegun.fronts.numpy.standin import KINDS
from stegun.fronts.numpy.trace import NumpyTrace


class LabelledTrace(NumpyTrace):
    def __init__(self, kinds: Any) -> None:
        self._disguises: list[weakref.ref[Any]] = []

    @cached_property
    def _blocks(self) -> blocks.BlockTrace:
        return blocks.BlockTrace(KINDS)

    def size_of(self, value: Any) -> int | None:
        if is_dask(value):
            return 0
        return int(value.size) if library_of(value) else super().size_of(value)

    def hold_arguments(self, values: Sequence[Any], reach: Reach) -> list[Any]:
        held = []
        for value, plain in zip(values, super().hold_arguments(values, reach), strict=True):
            if state := self._adopt(value, reach):
                # The function may change an object that it has another name for, so that is read at each use.
                state.original, state.elements = value, None if reach.includes(value) else state.elements
            held.append(self._disguise(type(value), state) if state else plain)
        return held

    def _adopt(self, value: Any, reach: Reach | None = None) -> State | None:
        """The present state of a real object. Only an argument's memory is read in place."""
        if is_dask(value):
            return State(self, None, None, value.copy(), self._blocks.input(value))
        if (library := library_of(value)) is None:
            return None
        elements = library.elements(value)
        if inner := self._adopt(elements):
            elements = self._disguise(type(elements), inner)
        elif reach is not None:
            (elements,) = super().hold_arguments([elements], reach)
        else:
            self.expose(self.read(elements))
            elements = self.hold(elements)
        return State(self, library, library.labels(value), library.sample(value, elements.dtype), elements)

    def _disguise(self, kind: type, state: State) -> Any:
        disguised = disguise(kind, state)
        self._disguises.append(weakref.ref(disguised))
        return disguised

    def _present(self, value: Any) -> State | None:
        """The state of an operand, if it is disguised or is a real object that could be."""
        if (state := state_of(value)) is None:
            return self._adopt(value)
        if state.trace is not self or (state.elements is None and not (state := self._adopt(state.original))):
            raise Unsupported
        return state

    def traced(
        self, function: Any, handler: Handler | None, args: Sequence[Any], kwargs: Mapping[str, Any]
    ) -> Any:
        if not any(map(state_of, leaves((args, kwargs)))):
            return super().traced(function, handler, args, kwargs)
        if handler is None or not self.is_open or not {"out", "where"}.isdisjoint(kwargs):
            return NotImplemented
        writes = handler is nan_to_num and (len(args) > 1 or "copy" in kwargs)
        try:
            if handler is creation.asarray:
                return self._converted(function, args, kwargs)
            if handler is creation.array:
                return self.traced(
                    function, handler, (self._converted(np.asarray, args[:1], {}), *args[1:]), kwargs
                )
            if writes or handler not in ELEMENTWISE:
                raise Unsupported
            return self._step(function, handler, args, kwargs)
        except Unsupported:
            return NotImplemented

    def _converted(self, function: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        """A stand-in for `np.asarray` of an object: the library's own memory, which may be read-only."""
        state = state_of(args[0]) if args else None
        if state is None or state.trace is not self or state.library is None or state_of(state.elements):
            raise Unsupported
        if state.original is None:
            if self.holding and is_held(state.elements):
                raise Unsupported
            self.flush()
            state.original = state.library.build(self.real(state.elements), state.labels, state.sample)
            state.elements._is_own = False
        array = function(state.original, *args[1:], **kwargs)
        if not self.can_hold(array):
            raise Unsupported
        if state.elements is None:
            self.expose(self.read(array))
        return self.hold(array)

    def _step(self, function: Any, handler: Handler, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        """A call on the operands' elements, whose results must match the library's own for samples."""
        values = [*args, *kwargs.values()]
        states = list(map(self._present, values))
        lead = next(filter(None, states), None)
        if lead is None:
            raise Unsupported
        samples, operands = zip(
            *(self._operand(*pair, lead) for pair in zip(values, states, strict=True)), strict=True
        )

        def call(caller: Callable[..., Any], items: Sequence[Any]) -> Any:
            return caller(items[: len(args)], dict(zip(kwargs, items[len(args) :], strict=True)))

        if lead.library is not None and not call(lambda *it: lead.library.agrees(handler, *it), operands):
            raise Unsupported
        likes = _as_tuple(call(lambda positional, named: _ask(function, positional, named), samples))
        if lead.library is Pandas and type(likes[0]) is not np.ndarray and _mix_orders(operands):
            raise Unsupported
        trace = self._blocks if lead.library is None else self
        # pandas takes a NumPy scalar as it does a Python number.
        weakened = [it.item() if issubclass(type(it), np.generic) else it for it in operands]
        for given in [weakened, operands] if lead.library is Pandas else [operands]:
            result = call(lambda *it: trace.traced(function, handler, *it), given)
            results = () if result is NotImplemented else _as_tuple(result)
            if len(results) == len(likes) and all(map(self._matches, results, likes, [lead] * len(likes))):
                if any(it is operand for it in results for operand in operands):
                    raise Unsupported
                dressed = tuple(self._dress(*pair, lead) for pair in zip(results, likes, strict=True))
                return dressed if type(result) is tuple else dressed[0]
        raise Unsupported

    def _operand(self, value: Any, state: State | None, lead: State) -> tuple[Any, Any]:
        """What the library is asked about for one operand, and what is traced."""
        if state is not None:
            if type(state.sample) is not type(lead.sample):
                raise Unsupported
            if (
                state is not lead
                and lead.library is not None
                and not lead.library.are_same(state.labels, lead.labels)
            ):
                raise Unsupported
            return copy(state.sample), state.elements
        if not (isinstance(value, StandinBase) or type(value) is np.ndarray):
            if not issubclass(type(value), Number | np.bool_ | np.dtype | type | str | None) and not hasattr(
                value, "badvalue"
            ):
                raise Unsupported
            return value, value
        if isinstance(value, StandinBase) and (value._chosen is not None or value._is_weak):
            raise Unsupported
        if lead.library is None:
            if isinstance(value, StandinBase):
                if self.holding:
                    raise Unsupported
                value = self.check(value, "needs a value for Dask")
            return value, value
        if value.shape not in ((), lead.elements.shape):
            raise Unsupported
        sample = np.ones(lead.sample.shape if value.ndim else (), value.dtype)
        return sample[()] if getattr(value, "_is_scalar", False) else sample, value

    def _matches(self, result: Any, like: Any, lead: State) -> bool:
        if type(like) is type(lead.sample):
            elements = like if lead.library is None else lead.library.elements(like)
            return (
                elements.dtype == result.dtype
                and result.shape == (like if lead.library is None else lead.elements).shape
            )
        return (
            type(like) is np.ndarray
            and isinstance(result, StandinBase)
            and result._trace is self
            and like.dtype == result.dtype
        )

    def _dress(self, result: Any, like: Any, lead: State) -> Any:
        if type(like) is np.ndarray:
            return result
        return self._disguise(type(like), State(self, lead.library, lead.labels, like, result))

    def update(self, function: Any, handler: Handler | None, target: Any, other: Any, name: str) -> Any:
        """`+=` and the like. An object that is still pending, and that no other shares, takes a new value."""
        state = state_of(target)
        if state is not None and state.original is None and state.library is not None:
            result = state_of(self.traced(function, handler, (target, other), {}))
            if result is not None:
                state.sample, state.elements = result.sample, result.elements
                return target
        return self.fall_back(name, function, (target, other), {})

    def fall_back(self, name: str, function: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        given = list(leaves((args, kwargs)))
        if not any(map(state_of, given)):
            return super().fall_back(name, function, args, kwargs)
        self.note_break(name, [it for it in map(_innermost, given) if isinstance(it, StandinBase)])
        real_args, real_kwargs = rebuild(self._lend_any, (args, kwargs))
        outer = _core.set_running(None)
        try:
            return function(*real_args, **real_kwargs)
        finally:
            _core.set_running(outer)

    def unmask(self, disguised: Any, step: str) -> Any:
        """Breaks, and gives the real object."""
        self.note_break(step, [it for it in [_innermost(disguised)] if isinstance(it, StandinBase)])
        return self._lend_any(disguised)

    def _lend_any(self, value: Any) -> Any:
        if isinstance(value, StandinBase):
            return value._trace.lend(value)
        if (state := state_of(value)) is None:
            return value
        if state.trace is not self:
            return state.trace.unmask(value, "a value of an outer call")
        if state.original is not None:
            if isinstance(state.elements, StandinBase) and state.library is not None:
                self.lend(state.elements)
            state.elements = None
            return state.original
        if state.library is None:
            node = self._blocks.expr(state.elements)
            if self.report is not None:
                self.report.add_graph([node], [None])
            become(value, blocks.fused(node, state.sample))
        else:
            become(value, state.library.build(self._lend_any(state.elements), state.labels, state.sample))
        return value

    def _live_disguises(self) -> list[Any]:
        return [it for reference in self._disguises if state_of(it := reference())]

    def kept(self) -> list[Any]:
        return [*self._live_disguises(), *super().kept()]

    def replacement(self, value: Any) -> Any:
        state = state_of(value)
        return (
            self._lend_any(value)
            if state and state.trace is self and _is_ready(value)
            else super().replacement(value)
        )

    def release_kept(self) -> None:
        for disguised in filter(_is_ready, self._live_disguises()):
            if (real := self._lend_any(disguised)) is not disguised:
                become(disguised, real)
        super().release_kept()


def _as_tuple(value: Any) -> tuple[Any, ...]:
    return value if type(value) is tuple else (value,)


def _mix_orders(operands: Sequence[Any]) -> bool:
    """pandas works on transposes, so it settles a conflict of orders the other way from NumPy."""
    tables = [it for it in operands if getattr(it, "ndim", 0) == 2 and min(it.shape) > 1]
    return len({layout.is_dense(it, "F") for it in tables}) > 1


def _innermost(value: Any) -> Any:
    while (state := state_of(value)) is not None:
        value = state.elements
    return value


def _is_ready(disguised: Any) -> bool:
    """Whether it can be made real, as it cannot after an evaluation was interrupted."""
    elements = _innermost(disguised)
    return (
        not isinstance(elements, StandinBase)
        or type(elements._trace) is blocks.BlockTrace
        or is_evaluated(elements)
    )


def _ask(function: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
    """The library's own result. If it objects, it does so again in the break, with the real operands."""
    outer = _core.set_running(None)
    try:
        with np.errstate(all="ignore"):
            return function(*args, **kwargs)
    except (TypeError, ValueError, OverflowError, NotImplementedError):
        raise Unsupported from None
    finally:
        _core.set_running(outer)


def run(
    function: Callable[..., Any], args: tuple[Any, ...], kwargs: Mapping[str, Any], options: Options
) -> Any:
    return run_in(LabelledTrace(KINDS), function, args, kwargs, options)

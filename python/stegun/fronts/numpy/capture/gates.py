"""Gates on the functions that bypass NumPy's dispatch: `np.asarray`, `np.zeros`, SciPy's Python wrappers."""

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib import import_module
from types import FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np

from stegun import _core
from stegun._core import Gate, Reach, StandinBase
from stegun.core import frames, locks
from stegun.core.gates import gate_on
from stegun.core.origins import Owner
from stegun.core.trace import Handler, is_held
from stegun.core.trees import is_numbers, leaves
from stegun.fronts.numpy import distances, linalg, scipy, sequences, stats
from stegun.fronts.numpy.capture.callers import faces_compiled_code, gets_result, has_standin
from stegun.fronts.numpy.creation import CONSTRUCTORS, CONVERTERS, IMITATORS
from stegun.fronts.numpy.handlers import HANDLERS
from stegun.fronts.numpy.trace import NumpyTrace
from stegun.fronts.numpy.ufuncs import handler_of, method_handler


def trace_of(values: Iterable[Any]) -> Any:
    """The running trace of the first value that belongs to one."""
    for value in values:
        find = getattr(type(value), "_find_trace", None)
        trace = value._trace if isinstance(value, StandinBase) else find and find(value)
        if trace is not None and trace.is_open:
            return trace
    return None


def _construct(function: Any, handler: Handler, caller: FrameType, args: Any, kwargs: Any) -> Any:
    trace, owner = _core.running(), frames.owner(caller)
    if owner is Owner.STEGUN or getattr(trace, "memory_type", None) is not np.ndarray:
        return NotImplemented
    if faces_compiled_code(caller, in_numpy=not trace.is_delegating) or frames.called(caller) is not function:
        return NotImplemented
    if not (has_standin(caller) or (trace.holding and owner is Owner.USER)):
        return NotImplemented
    return trace.attempt(handler, args, kwargs)


def _imitate(function: Any, handler: Handler, caller: FrameType, args: Any, kwargs: Any) -> Any:
    trace = _core.running()
    if not (args and type(args[0]) is np.ndarray and trace is not None and trace.holding):
        return NotImplemented
    return _construct(
        function,
        lambda _, *args, **kwargs: trace.traced(function, handler, args, kwargs),
        caller,
        args,
        kwargs,
    )


def _convert(function: Any, handler: Handler, caller: FrameType, args: Any, kwargs: Any) -> Any:
    value = args[0] if args else kwargs.get("a", kwargs.get("object"))
    is_nested = type(value) in (list, tuple) and _core.running() is not None and not is_numbers(value)
    values = list(leaves(value)) if is_nested else [value]
    if (trace := trace_of(values)) is None or trace.memory_type is not np.ndarray:
        return NotImplemented
    # A break there would end a gradient or a tentative trace for certain, and compiled code only may.
    is_last_chance = trace.is_tentative or (
        trace.holding and any(isinstance(it, StandinBase) and is_held(it) for it in values)
    )
    if faces_compiled_code(caller, in_numpy=not trace.is_delegating, in_others=not is_last_chance):
        if isinstance(value, StandinBase):
            trace.surrender(value)
        return NotImplemented
    return (
        trace.dispatch(function, handler, args, kwargs) if gets_result(caller, function) else NotImplemented
    )


def _dispatch(function: Any, handler: Handler | None, caller: FrameType, args: Any, kwargs: Any) -> Any:
    given = (*args, *kwargs.values())
    trace = trace_of(given)
    if trace is None and _core.running() is not None:
        trace = trace_of(leaves([it for it in given if type(it) in (list, tuple) and not is_numbers(it)]))
    if trace is None:
        return NotImplemented
    return trace.dispatch(function, handler, args, kwargs)


def _on_lists(function: Any, args: Any, kwargs: Any) -> Any:
    """NumPy's dispatch does not look into a list, as in `np.exp([a, b])` or `np.sum([x, y], axis=0)`."""
    caller, trace, is_ufunc = sys._getframe(1), _core.running(), type(function) is np.ufunc
    if type(trace) is not NumpyTrace or frames.owner(caller) is Owner.STEGUN:
        return NotImplemented
    is_operator = is_ufunc and len(args) == 2 and not frames.is_at_call(caller)
    if not (is_operator or gets_result(caller, function)) or (is_ufunc and (kwargs or args[function.nin :])):
        return NotImplemented
    if faces_compiled_code(caller, in_numpy=not trace.is_delegating, in_others=not trace.holding):
        return NotImplemented
    if function not in _OF_SEQUENCES and args and type(args[0]) in (list, tuple):
        if (first := trace.attempt(NumpyTrace.standin, args[:1], {})) is NotImplemented:
            return NotImplemented
        args = (first, *args[1:])
    return trace.dispatch(function, handler_of(function) if is_ufunc else HANDLERS[function], args, kwargs)


def _reduce_list(ufunc: np.ufunc, args: Any, kwargs: Any) -> Any:
    """`np.logical_and.reduce((a, b))`, which is how SymPy writes a condition."""
    caller, trace = sys._getframe(1), _core.running()
    if type(trace) is not NumpyTrace or frames.owner(caller) is Owner.STEGUN:
        return NotImplemented
    if "reduce" not in frames.callee(caller)[-1:] or method_handler(ufunc, "reduce") is None:
        return NotImplemented
    if faces_compiled_code(caller, in_numpy=not trace.is_delegating, in_others=not trace.holding):
        return NotImplemented
    stacked = trace.attempt(NumpyTrace.standin, args[:1], {})
    return stacked if stacked is NotImplemented else ufunc.reduce(stacked, *args[1:], **kwargs)


def _ufuncs(module: ModuleType) -> set[np.ufunc]:
    return {it for it in vars(module).values() if type(it) is np.ufunc and handler_of(it)}


def _random_methods(random: ModuleType) -> Iterator[tuple[Any, None]]:
    """The samplers that write to an argument. They would shuffle a stand-in as if it were a list."""
    names = ("shuffle", "permuted", "random", "standard_normal", "standard_exponential", "standard_gamma")
    yield from ((getattr(random.Generator, name), None) for name in names)
    yield random.RandomState.shuffle, None


# The functions of each module that get a gate once it has been imported.
_LATER: dict[str, Callable[[ModuleType], Iterable[tuple[Any, Handler | None]]]] = {
    "numpy.random": _random_methods,
    "scipy.fft._basic_backend": lambda module: sequences.fourier_handlers(module).items(),
    "scipy.linalg": linalg.scipy_handlers,
    "scipy.spatial.distance": distances.handlers,
    "scipy.special": scipy.special_handlers,
    "scipy.stats": stats.stats_handlers,
}
# Those that cost nothing to open, and all. No list is changed, since a trace closes the one that it opened.
_cheap: list[Gate] = []
_all: list[Gate] = []
for _intercept, _functions in ((_construct, CONSTRUCTORS), (_imitate, IMITATORS), (_convert, CONVERTERS)):
    for _function, _handler in _functions.items():
        _all.append(gate_on(_function, partial(_intercept, _function, _handler)))
        if type(_function) is not FunctionType:
            _cheap.append(_all[-1])
_dispatchers = {it for it in HANDLERS if type(it) is type(np.sum)} - {*IMITATORS}
_OF_SEQUENCES = {np.concatenate, np.stack, np.select, np.linalg.multi_dot, np.hstack, np.vstack, np.dstack}
_OF_SEQUENCES |= {np.column_stack}
_cheap.append(Gate.on_lists([*_dispatchers, *_ufuncs(np)], _on_lists))
_cheap.append(Gate.on_method(np.add.reduce, _reduce_list))
_all += _cheap[-2:]
_adding = locks.across_fork()


def gates_for(reach: Reach) -> list[Gate]:
    """The gates that a function with this reach may need."""
    global _all, _cheap
    needs_all = reach.meets_gates or reach.meets_library
    if not (needs_all or ("scipy.special" in _LATER and "scipy.special" in sys.modules)):
        return _cheap
    if reach.meets_library and "numpy.random" in _LATER:
        import_module("numpy.random")  # NumPy puts that off until its first use.
    if not sys.modules.keys().isdisjoint(_LATER):
        with _adding:
            for name in list(_LATER):
                module = sys.modules.get(name)
                if module is not None and not getattr(module.__spec__, "_initializing", False):
                    found = dict(_LATER[name](module))
                    _all = [*_all, *(gate_on(it, partial(_dispatch, it, found[it])) for it in found)]
                    if name == "scipy.special":
                        gate = Gate.on_lists(list(_ufuncs(module) - _ufuncs(np)), _on_lists)
                        _all, _cheap = [*_all, gate], [*_cheap, gate]
                    del _LATER[name]
    return _all if needs_all else _cheap

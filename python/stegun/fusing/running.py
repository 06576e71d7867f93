"""Running a function on stand-ins, from wrapping its arguments to evaluating its results."""

import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from types import FunctionType
from typing import Any

import numpy as np

from stegun._core import StandinBase
from stegun.fusing.standin import Standin
from stegun.fusing.swapping import swapped
from stegun.fusing.trace import Report, Trace, running
from stegun.fusing.trees import leaves, make_real


def _wrap(trace: Trace, value: Any) -> Any:
    """A stand-in for an array, also inside a tuple. A list or dict must keep its identity."""
    if type(value) is tuple:
        return tuple([_wrap(trace, item) for item in value])
    if type(value) is not np.ndarray and not isinstance(value, StandinBase):
        holder = getattr(value, "__dict__", value)
        for held in holder.values() if type(holder) is dict else ():
            trace.note_captured(held)
    return trace.wrap(value._real() if isinstance(value, StandinBase) and not value._trace.is_open else value)


def run(
    function: Callable[..., Any],
    args: Sequence[Any],
    kwargs: Mapping[str, Any],
    is_strict: bool,
    report: Report | None,
) -> Any:
    """Calls the function in a new trace, and returns real values."""
    trace = Trace(Standin)
    trace.is_strict, trace.report = is_strict, report
    return run_in(trace, function, args, kwargs)


def run_in(trace: Trace, function: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
    # Each stand-in refers to the trace, so the count tells cheaply whether the function kept one.
    references = sys.getrefcount(trace)
    outer, running.trace = running.trace, trace
    trace.arguments = (*args, *kwargs.values()) if kwargs else args
    try:
        result = _finish(
            trace,
            swapped(function)(
                *(trace.wrap_plain(tuple(args)) or [_wrap(trace, value) for value in args]),
                **{name: _wrap(trace, value) for name, value in kwargs.items()} if kwargs else kwargs,
            ),
        )
    finally:
        running.trace, trace.is_open, trace.arguments = outer, False, ()
    if sys.getrefcount(trace) > references:
        _replace_kept(function, (*args, *kwargs.values(), *leaves(result)))
    return result


def _finish(trace: Trace, result: Any) -> Any:
    """Ends the trace, and gives the result with real arrays in place of stand-ins."""
    if trace.report is None and (real := trace.finish_plain(result)) is not None:
        return real
    for value in leaves(result):
        if isinstance(value, StandinBase) and value._chosen is not None:
            value._value("a selection by a mask that is returned")
    trace.is_open = False
    trace.flush()
    return make_real(result, set())


def _replace_kept(function: Any, holders: Sequence[Any]) -> None:
    """Puts real arrays in the usual places where a function keeps a value."""
    seen: set[int] = set()
    for holder in (*holders, getattr(function, "__self__", function)):
        make_real(getattr(holder, "__dict__", holder), seen)
    if type(function := getattr(function, "__func__", function)) is FunctionType:
        for name in function.__globals__.keys() & function.__code__.co_names:
            function.__globals__[name] = make_real(function.__globals__[name], seen)
        for cell in function.__closure__ or ():
            with suppress(ValueError):
                cell.cell_contents = make_real(cell.cell_contents, seen)


def join(
    trace: Trace,
    function: Callable[..., Any],
    args: Sequence[Any],
    kwargs: Mapping[str, Any],
    is_strict: bool,
) -> Any:
    """Calls the function as a part of a trace that is already running."""
    outer, was_strict = running.trace, trace.is_strict
    running.trace, trace.is_strict = trace, was_strict or is_strict
    try:
        return swapped(function)(*args, **kwargs)
    finally:
        running.trace, trace.is_strict = outer, was_strict

"""Running a function on stand-ins, from wrapping its arguments to evaluating its results."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from stegun._core import StandinBase
from stegun.fusing.standin import Standin
from stegun.fusing.swapping import swapped
from stegun.fusing.trace import Report, Trace, running
from stegun.fusing.trees import leaves, make_real


def _wrap(trace: Trace, value: Any) -> Any:
    """A stand-in for an array, also inside a tuple. Lists and dicts keep their identity, so are left alone."""
    if type(value) is tuple:
        return tuple([_wrap(trace, item) for item in value])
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
    outer, running.trace = running.trace, trace
    try:
        result = swapped(function)(
            *[_wrap(trace, value) for value in args],
            **{name: _wrap(trace, value) for name, value in kwargs.items()},
        )
        returned = 0
        for value in (result,) if isinstance(result, StandinBase) else leaves(result):
            if isinstance(value, StandinBase):
                returned += 1
                if value._mask is not None:
                    value._value("a selection by a mask that is returned")
    finally:
        running.trace, trace.is_open = outer, False
    has_survivors = len(trace.unevaluated()) > returned
    trace.flush()
    seen: set[int] = set()
    if has_survivors:
        # The function kept a value somewhere. The usual places get the real array in place of its stand-in.
        for holder in (*args, *kwargs.values(), getattr(function, "__self__", None)):
            make_real(getattr(holder, "__dict__", holder), seen)
    return make_real(result, seen)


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

"""Running a function on stand-ins, from wrapping its arguments to evaluating its results."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from stegun._core import Reach
from stegun.core.breaks import Options
from stegun.fronts.numpy.arguments import Arguments
from stegun.fronts.numpy.capture.gates import gates_for
from stegun.fronts.numpy.capture.reach import obstacle, survey
from stegun.fronts.numpy.results import realise, replace_kept
from stegun.fronts.numpy.standin import KINDS
from stegun.fronts.numpy.trace import NumpyTrace


def run(
    function: Callable[..., Any], args: tuple[Any, ...], kwargs: Mapping[str, Any], options: Options
) -> Any:
    """Calls the function in a new trace, and returns real values."""
    return run_in(NumpyTrace(KINDS), function, args, kwargs, options)


def run_in(
    trace: NumpyTrace,
    function: Callable[..., Any],
    args: tuple[Any, ...],
    kwargs: Mapping[str, Any],
    options: Options,
) -> Any:
    is_strict, report, needs_trace = options
    # A trace that keeps its class's values needs no dict of its own.
    if is_strict or report is not None:
        trace.is_strict, trace.report = is_strict, report
    arguments, largest = None, None if kwargs else trace.largest_plain(args)
    if largest is not None:
        trace.largest, reach = largest, survey((function,), largest)
    else:
        arguments = Arguments(trace, function, args, kwargs)
        reach = arguments.reach
    if not needs_trace and (arguments is not None or reach.notable):
        has_arrays = arguments is None or arguments.has_arrays
        reason = obstacle(reach, trace.gated_packages) if has_arrays else arguments.obstacle()  # type: ignore[union-attr]
        if reason is not None:
            trace.note_break(reason)
        if reason is not None or not has_arrays:
            return function(*args, **kwargs)

    try:
        if arguments is None:
            result = call_traced(trace, reach, function, args, kwargs, True)
        else:
            result = call_traced(trace, reach, function, *arguments.traced())
        real = None if arguments or report else trace.finish_plain(result)
        result = _finish(trace, arguments, result) if real is None else real
    except BaseException as error:
        trace.refusal = None
        _abandon(trace)
        _release(trace, arguments, [function, error])
        raise
    if arguments is not None or trace.kept():
        _release(trace, arguments, [function, result])
    return result


def call_traced(
    trace: NumpyTrace,
    reach: Reach,
    function: Callable[..., Any],
    args: tuple[Any, ...],
    kwargs: Mapping[str, Any],
    holds: bool = False,
) -> Any:
    """Calls the function with the gates open. A `BreakError` comes out, even if the function caught it."""
    if reach.meets_library:
        trace.reads_scalars = trace.has_host
    try:
        result = trace.call_open(function, args, kwargs, reach, gates_for(reach), holds)
    except Exception:
        if trace.refusal is None:
            raise
    if trace.refusal is not None:
        raise trace.refusal
    return result


def _replacing(trace: NumpyTrace, arguments: Arguments | None) -> Callable[[Any], Any]:
    originals = {id(copy): original for copy, original, _ in arguments.copies} if arguments else {}
    return lambda value: originals[id(value)] if id(value) in originals else trace.replacement(value)


def _finish(trace: NumpyTrace, arguments: Arguments | None, result: Any) -> Any:
    """Ends the trace, and gives the result with real arrays in place of stand-ins."""
    selections = [standin for standin in trace.live() if standin._chosen is not None]
    if selections and not trace.has_host:
        trace.note_break("a selection by a mask that outlives the call", selections)
    while selections and trace.has_host:
        trace.narrow(selections.pop())
    trace.is_open = False
    trace.flush()
    return realise(result, _replacing(trace, arguments), set())


def _abandon(trace: NumpyTrace) -> None:
    """Ends a call that raised. What it stored is evaluated, unless evaluating is what was stopped."""
    was_open, trace.is_open, trace.report = trace.is_open, False, None
    if was_open and not trace.is_computing:
        with suppress(MemoryError):
            trace.flush()


def _release(trace: NumpyTrace, arguments: Arguments | None, roots: list[Any]) -> None:
    """Leaves no stand-in behind, and no copy of a container."""
    replace = _replacing(trace, arguments)
    copies = []
    if arguments is not None:
        arguments.restore(lambda value: realise(value, replace, set()))
        roots += [*arguments.roots, *(original for _, original, _ in arguments.copies)]
        copies = [copy for copy, _, _ in arguments.copies]
    if copies or trace.kept():
        replace_kept(roots, [*trace.kept(), *copies], replace)
    if copies:
        del copies, replace
        arguments.copies.clear()  # type: ignore[union-attr]
    trace.release_kept()

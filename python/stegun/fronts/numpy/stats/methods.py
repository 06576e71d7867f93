"""The handlers of the public methods of distributions, and the programs that are kept for them."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from stegun._core import Expr, Program, Unsupported
from stegun.core.breaks import BreakError
from stegun.core.trace import Handler
from stegun.fronts.numpy.handlers import elementwise
from stegun.fronts.numpy.standin import KINDS
from stegun.fronts.numpy.stats.call import METHODS, Call
from stegun.fronts.numpy.stats.hooks import name_of, own_hooks
from stegun.fronts.numpy.trace import NumpyTrace
from stegun.ops import normal


def _node(trace: NumpyTrace, value: Any) -> Expr:
    """Of what `np.asarray` would give."""
    if type(value) is float:
        return Expr.number(value, "float64")
    if type(value) is int and abs(value) < 2**63:
        return Expr.number(value, "int64")
    if (node := trace.expr(value)).dtype_name.startswith("complex"):
        raise Unsupported
    return node


def _traced_method(stats: ModuleType, method: str, trace: NumpyTrace, family: Any, nodes: list[Expr]) -> Expr:
    """The nodes are the point, the location, the scale and the shapes."""
    name = name_of(family) if own_hooks(stats, family, method) else None
    # A release may rename a hook.
    with trace.tentatively(may_check=True), np.errstate(all="ignore"):
        x, loc, scale, *shapes = map(trace.lazy, nodes)
        if isinstance(family, stats.rv_continuous) and name:
            # A power of integers would need a check.
            shapes = [it.astype(float) if it.dtype.kind in "iu" else it for it in shapes]
        call = Call(stats, trace, family, name, shapes)
        if call.name == "norm" and (family.a, family.b) == (-np.inf, np.inf):
            return normal.normal(method, *(it.cast(float) for it in nodes))
        formula = call.discrete if isinstance(family, stats.rv_discrete) else call.continuous
        value = trace.expr(formula(method, x, loc, scale)).cast(float)
        return value.broadcast_to(np.broadcast_shapes(value.shape, *(it.shape for it in nodes)))


def _record(
    stats: ModuleType, method: str, family: Any, nodes: list[Expr], derivatives: int
) -> tuple[Program, list[Expr]] | None:
    """The program of a method for operands of these types, with its constants, unless it needs a check."""
    recorder, symbols = NumpyTrace(KINDS), [Expr.symbol(it.dtype_name, it.shape) for it in nodes]
    symbols = [it.variable() if it.dtype.kind == "f" else it for it in symbols]
    with suppress(BreakError), recorder.scope(holds=True, derivatives=derivatives), suppress(Unsupported):
        program, inputs = Program.capture([_traced_method(stats, method, recorder, family, symbols)], symbols)
        return program, inputs[len(symbols) :]
    return None


# SciPy's own formulas depend only on their key, and tracing one takes longer than running it, as a rule.
_recordings: dict[Any, Any] = {}
_MAX_RECORDINGS = 512


def _evaluate(
    stats: ModuleType, method: str, point: str, trace: NumpyTrace, family: Any, /, *args: Any, **kwargs: Any
) -> Any:
    try:
        x = args[0] if args else kwargs.pop(point)
        shapes, loc, scale = family._parse_args(*args[1:], **kwargs)
    except (AttributeError, KeyError, TypeError):
        raise Unsupported from None
    # One that is made from a table of values need not have whole ones.
    if family.badvalue == family.badvalue or hasattr(family, "xk"):
        raise Unsupported
    nodes = [_node(trace, it) for it in (x, loc, scale, *shapes)]
    recording: Any = None
    if trace.has_host and (hooks := own_hooks(stats, family, method)):
        types = [(it.dtype_name, it.shape) for it in nodes]
        key = hooks, family.a, family.b, trace.derivatives, *types
        if (recording := _recordings.get(key, ...)) is ...:
            if len(_recordings) >= _MAX_RECORDINGS:
                _recordings.clear()
            recording = _recordings[key] = _record(stats, method, family, nodes, trace.derivatives)
    if recording is None:
        return trace.lazy(_traced_method(stats, method, trace, family, nodes), True)
    return trace.lazy(recording[0](nodes + recording[1])[0], True)


def handlers(stats: ModuleType) -> Iterator[tuple[FunctionType, Handler]]:
    for method in METHODS:
        for kind, point in ((stats.rv_continuous, "x"), (stats.rv_discrete, "k")):
            if hasattr(kind, method):
                handler = partial(_evaluate, stats, method, "q" if method in normal.QUANTILES else point)
                yield getattr(kind, method), elementwise(handler)

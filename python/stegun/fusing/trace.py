"""One call of a fused function, and what happens when a step of it cannot be traced."""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Number
from typing import Any

import numpy as np

from stegun import _core
from stegun._core import Expr, StandinBase
from stegun.fusing.rules import find_rule
from stegun.fusing.trees import leaves, rebuild

# Traces a call, given the trace and then the call's own arguments. A TypeError means that it cannot.
Handler = Callable[..., Any]


class BreakError(NotImplementedError):
    """A step could not be traced, under `strict=True` or on the way to a gradient."""

    __module__ = "stegun"


class _Running(threading.local):
    trace: "Trace | None" = None


running = _Running()

_NUMBERS = (int, float, complex)
_LIBRARIES = ("stegun", "numpy", "scipy", "torch")
# Results that cannot hold on to the memory of an argument.
_INERT = (Number, str, bytes, np.generic, np.dtype, type(None))


def users_line() -> str:
    frame: Any = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] in _LIBRARIES:
        frame = frame.f_back
    return f"{os.path.basename(frame.f_code.co_filename)}, line {frame.f_lineno}, in {frame.f_code.co_name}"


def name_of(function: Any) -> str:
    module = getattr(function, "__module__", None) or ""
    public = ".".join(part for part in module.split(".") if not part.startswith("_"))
    return f"{public}.{function.__name__}".lstrip(".")


def first_standin(values: Iterable[Any]) -> Any:
    """The first stand-in of a call that is still running, or None."""
    for value in values:
        if isinstance(value, StandinBase) and value._trace.is_open:
            return value
    return None


class Report:
    """What `explain` shows."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.stages: list[str] = []
        self.breaks: list[str] = []


class Trace(_core.TraceBase):
    """The stand-ins of one call. Any that are pending are evaluated together, before a break or a write."""

    is_strict = False
    report: Report | None = None
    arguments: Sequence[Any] = ()
    rule = staticmethod(find_rule)
    # What the memory of a stand-in is, and how to view it.
    memory_type: Any = np.ndarray
    as_strided: Any = staticmethod(np.lib.stride_tricks.as_strided)

    def expr(self, value: Any) -> Expr:
        """The node for the present value of anything array-like."""
        node = self.node(value) or self.node(self._as_array(value))
        if node is None:
            raise TypeError(f"cannot trace a {type(value).__name__}")
        return node

    def standin(self, value: Any) -> Any:
        """The value itself if it is a stand-in, or else one for a copy of it."""
        return value if isinstance(value, StandinBase) else self.lazy(self.expr(value))

    def copy(self, standin: Any, is_scalar: bool = False) -> Any:
        """A stand-in for a copy. That of an array in the other byte order would keep it, and no node can."""
        if not standin.dtype.isnative:
            raise TypeError("left to NumPy")
        return self.lazy(self.expr(standin), is_scalar)

    def _as_array(self, value: Any) -> Any:
        """An array for a value that NumPy would simply convert; any other value as it is."""
        if isinstance(value, StandinBase):
            if self.node(value) is None:
                return value._value(
                    "a value from outside the trace" if value._trace is not self else "a mask"
                )
            return value
        return np.asarray(value) if type(value) in (list, tuple, range, *_NUMBERS) else value

    def op(self, function: Any, *values: Any) -> Any:
        """The stand-in for a ufunc or `AsOp` of the values."""
        result = self.call(function, *values)
        if result is None:
            plain = [value if type(value) in _NUMBERS else self._as_array(value) for value in values]
            if complex in map(type, plain):
                dtype = np.result_type(*(getattr(value, "dtype", value) for value in plain))
                plain = [dtype.type(value) if type(value) is complex else value for value in plain]
            result = self.call(function, *plain)
        if result is None:
            raise TypeError("no op takes these arguments")
        return result

    def cast(self, node: Expr, dtype: Any) -> Expr:
        return node.cast(dtype)

    def reduce(self, node: Expr, name: str, axes: Sequence[int], keep_axes: bool) -> Expr:
        """The "sum", "min" or "max" along axes, in NumPy's dtype."""
        if name == "sum" and (kind := node.dtype.kind) in "biu":
            node = node.cast(np.uint if kind == "u" else np.int_)
        return node.reduce(name, axes, keep_axes)

    def dot(self, a: Expr, b: Expr) -> Expr:
        dtype = np.result_type(a.dtype, b.dtype)
        return a.cast(dtype).dot(b.cast(dtype))

    def dispatch(
        self, function: Any, handler: Handler | None, args: Sequence[Any], kwargs: Mapping[str, Any]
    ) -> Any:
        """Traces a call with its handler, or else breaks."""
        result = self.attempt(handler, args, kwargs)
        return self.fall_back(name_of(function), function, args, kwargs) if result is None else result

    def attempt(self, handler: Handler | None, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        """The result of a handler, or None if it cannot trace the call."""
        if handler is None or not self.is_open:
            return None
        try:
            for value in args:
                if isinstance(value, StandinBase) and value._chosen is not None:
                    return value._through_mask(handler, args, kwargs)
            return handler(self, *args, **kwargs)
        except TypeError:
            return None

    def flush(self) -> None:
        """Evaluates every stand-in that is alive, so that none reads memory any more."""
        if self.report is not None:
            nodes = [standin._expr for standin in self.unevaluated() if standin._expr]
            if nodes := [node for node in nodes if not (self.differentiating and node.varies)]:
                graph, stages = _core.describe(nodes)
                self.report.lines += [graph, *stages]
                self.report.stages += stages
        self.settle()

    def note_captured(self, value: Any) -> None:
        """Stops reading arguments in place if the function has another way to write to one."""
        if type(value) is not np.ndarray or self.is_exposed:
            return
        if any(type(it) is np.ndarray and np.may_share_memory(it, value) for it in self.arguments):
            self.flush()
            self.is_exposed = True

    def note_break(self, name: str, needed: Iterable[Any] = ()) -> None:
        """Evaluates the stand-ins for a step that cannot be traced, unless that is an error."""
        if not self.is_open:
            return
        if self.differentiating and any(standin._varies() for standin in needed):
            raise BreakError(f"cannot differentiate through {name} at {users_line()}")
        if self.is_strict:
            raise BreakError(f"cannot fuse {name} at {users_line()}")
        self.flush()
        if self.report is not None:
            self.report.breaks.append(f"{name} at {users_line()}")
            self.report.lines.append(f"break: {self.report.breaks[-1]}")

    def fall_back(self, name: str, function: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        """Calls the function on real values, and carries on with stand-ins for its results."""
        given = list(leaves((args, kwargs)))
        standins = [value for value in given if isinstance(value, StandinBase)]
        traces = {standin._trace for standin in standins}
        for trace in traces:
            trace.note_break(name, [standin for standin in standins if standin._trace is trace])
        real = rebuild(lambda leaf: leaf._real() if isinstance(leaf, StandinBase) else leaf, (args, kwargs))
        outer, running.trace = running.trace, None
        try:
            result = function(*real[0], **real[1])
        finally:
            running.trace = outer
        if not self.is_open:
            return result
        owners = {id(standin._array): standin for standin in standins}
        others = [value for value in given if issubclass(type(value), self.memory_type)]
        others += [standin._array for standin in standins if standin._trace is not self]

        def resume(value: Any) -> Any:
            if isinstance(value, _INERT):
                return value
            if id(value) in owners:
                return owners[id(value)]
            is_own = type(value) is self.memory_type and not any(
                np.may_share_memory(value, it) for it in others
            )
            if is_own and (standin := self.wrap(value)) is not value:
                return standin
            for trace in traces:
                trace.is_exposed = True
            return value

        return rebuild(resume, result)

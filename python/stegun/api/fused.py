"""The decorator."""

import sys
from collections.abc import Callable
from functools import cached_property, partial, reduce, update_wrapper
from types import FunctionType, MethodType
from typing import Any, Generic, ParamSpec, TypeVar, overload

import numpy as np

from stegun import _core
from stegun.core.breaks import Options, Report
from stegun.core.trace import first_standin
from stegun.core.trees import is_numbers, leaves, rebuild
from stegun.fronts import numpy as numpy_front
from stegun.fronts import runner_for, wrapper_for
from stegun.fronts.numpy.capture.reach import adopt
from stegun.fronts.numpy.running import run_in
from stegun.fronts.numpy.standin import KINDS
from stegun.fronts.numpy.trace import NumpyTrace

P = ParamSpec("P")
R = TypeVar("R")

_PLAIN = frozenset((np.ndarray, np.float64, float, int, bool))


class Explanation(str):
    """The graphs, stages, checks and breaks of one call, in the order that they ran."""

    stages: list[str]
    breaks: list[str]
    checks: list[str]

    def __repr__(self) -> str:
        return str(self)


class Fused(Generic[P, R]):
    """A function that is traced and run as fused loops at each call. See `fuse`."""

    __wrapped__: Callable[P, R]
    __qualname__: str

    def __init__(self, function: Callable[P, R], strict: bool = False) -> None:
        if not callable(function):
            raise TypeError(f"fuse needs a function, not {type(function).__name__}")
        update_wrapper(self, function, updated=())
        self._is_strict = strict
        self._options = Options(strict, None, getattr(type(function), "needs_trace", False))

    def __call__(self, /, *args: P.args, **kwargs: P.kwargs) -> R:
        if not kwargs and _PLAIN.issuperset(map(type, args)) and _core.running() is None:
            return run_in(NumpyTrace(KINDS), self.__wrapped__, args, kwargs, self._options)
        return self._run(args, kwargs, self._options)

    def explain(self, /, *args: P.args, **kwargs: P.kwargs) -> Explanation:
        """Makes the call, and shows its graph, its stages and its breaks. A break is no error here."""
        report = Report()
        self._run(args, kwargs, self._options._replace(is_strict=False, report=report))
        summary = f"stages: {len(report.stages)}, breaks: {len(report.breaks)}"
        explanation = Explanation("\n".join([*(report.lines or ["nothing was fused"]), summary]))
        explanation.stages, explanation.breaks, explanation.checks = (
            report.stages,
            report.breaks,
            report.checks,
        )
        return explanation

    def _run(self, args: tuple[Any, ...], kwargs: dict[str, Any], options: Options) -> Any:
        function, runner, standin = self.__wrapped__, None, None
        if kwargs or not _PLAIN.issuperset(map(type, args)):
            torch = sys.modules.get("torch")
            if torch is not None and torch.compiler.is_dynamo_compiling():
                return function(*args, **kwargs)  # PyTorch's compiler cannot trace a tracer.
            values = list(leaves([value for value in (*args, *kwargs.values()) if not is_numbers(value)]))
            standin, runner = first_standin(values), runner_for(values)
        trace = _core.running() if standin is None else standin._trace
        if trace is not None and (standin is not None or trace.holding or trace.joins(runner)):
            with trace.scope(is_strict=options.is_strict):
                result = function(*args, **kwargs)
            return rebuild(trace.deliver, result) if trace.reads_scalars else result
        return (runner or numpy_front.run)(function, args, kwargs, options)

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        return self if instance is None else _Method(self, instance)

    def __repr__(self) -> str:
        return f"<fused {self.__wrapped__!r}>"

    def __reduce__(self) -> Any:
        path = getattr(self, "__qualname__", "").split(".")
        found = reduce(lambda owner, name: getattr(owner, name, None), path, sys.modules.get(self.__module__))
        if found is self and type(self.__wrapped__) is FunctionType:
            return (
                (type(self), (self._twin, self._is_strict))
                if self.__module__ == "__main__"
                else self.__qualname__
            )
        return type(self), (self.__wrapped__, self._is_strict)

    @cached_property
    def _twin(self) -> Any:
        """A copy of the function that pickle can find by name, and that cloudpickle can send by value."""
        f: Any = self.__wrapped__
        twin = update_wrapper(FunctionType(f.__code__, f.__globals__, None, f.__defaults__, f.__closure__), f)
        twin.__kwdefaults__, twin.__qualname__ = f.__kwdefaults__, f"{f.__qualname__}._twin"  # type: ignore[attr-defined]
        del twin.__wrapped__
        return twin


class _Method:
    """A fused function bound to an instance."""

    def __init__(self, fused: Fused[..., Any], instance: Any) -> None:
        self.__func__, self.__self__ = fused, instance

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.__func__(self.__self__, *args, **kwargs)

    def explain(self, /, *args: Any, **kwargs: Any) -> Explanation:
        return self.__func__.explain(self.__self__, *args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        if name == "__wrapped__":
            return MethodType(self.__func__.__wrapped__, self.__self__)
        # `torch.export` reads the code of `forward`.
        return getattr(self.__func__.__wrapped__ if name == "__code__" else self.__func__, name)

    def __reduce__(self) -> Any:
        return _Method, (self.__func__, self.__self__)


@overload
def fuse(f: Callable[P, R], *, strict: bool = False) -> Fused[P, R]: ...
@overload
def fuse(*, strict: bool = False) -> Callable[[Callable[P, R]], Fused[P, R]]: ...
def fuse(f: Callable[..., Any] | None = None, *, strict: bool = False) -> Any:
    """Makes a NumPy and SciPy function run as a few vectorised loops, with no temporary arrays.

    The result equals that of `f` in structure, type, dtype and shape, and in value up to rounding. `f` itself
    runs at every call, on lazy stand-ins, so it sees changed globals and takes its own branches.

    A step that cannot be traced is a *break*: its operands are evaluated, NumPy does it, and fusing resumes.
    With `strict`, a break raises `BreakError`. `fused.explain(*args)` shows the graph, stages and breaks.
    """
    if f is None:
        return partial(fuse, strict=strict)
    if (wrap := wrapper_for(f)) is not None:
        return wrap(f, Fused, strict)
    adopt(f, sys._getframe(1).f_code.co_filename)
    return Fused(f, strict)

"""The decorator."""

import sys
from collections.abc import Callable
from functools import cached_property, lru_cache, partial, reduce, update_wrapper
from importlib import import_module
from types import FunctionType, MethodType
from typing import Any, Generic, ParamSpec, TypeVar, overload

import numpy as np

from stegun._core import StandinBase
from stegun.fusing.running import join, run
from stegun.fusing.trace import Report, first_standin, running
from stegun.fusing.trees import leaves

P = ParamSpec("P")
R = TypeVar("R")

# The module whose `run` takes over when an argument comes from one of these packages.
FRONTS = dict.fromkeys(("pandas", "xarray", "dask"), "stegun.fusing.labelled")
FRONTS["cupy"] = "stegun.fusing.cupy_front"
FRONTS["torch"] = "stegun.torch._tracer"


@lru_cache(maxsize=256)
def _front(kind: Any) -> Callable[..., Any] | None:
    packages = (str(base.__module__).partition(".")[0] for base in kind.__mro__ if hasattr(base, "__array__"))
    return next((import_module(FRONTS[package]).run for package in packages if package in FRONTS), None)


class Explanation(str):
    """The graphs, stages and breaks of one call, in the order that they ran."""

    stages: list[str]
    breaks: list[str]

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

    def __call__(self, /, *args: P.args, **kwargs: P.kwargs) -> R:
        return self._run(args, kwargs, None)

    def explain(self, /, *args: P.args, **kwargs: P.kwargs) -> Explanation:
        """Makes the call, and shows its graph, its stages and its breaks. A break is no error here."""
        report = Report()
        self._run(args, kwargs, report)
        summary = f"stages: {len(report.stages)}, breaks: {len(report.breaks)}"
        explanation = Explanation("\n".join([*report.lines, summary]))
        explanation.stages, explanation.breaks = report.stages, report.breaks
        return explanation

    def _run(self, args: tuple[Any, ...], kwargs: dict[str, Any], report: Report | None) -> Any:
        function, is_strict, runner = self.__wrapped__, self._is_strict and report is None, run
        outer = running.trace
        if outer is not None and (outer.differentiating or first_standin(leaves((args, kwargs))) is not None):
            return join(outer, function, args, kwargs, is_strict)
        for value in (*args, *kwargs.values()) if kwargs else args:
            if type(value) is not np.ndarray:
                if isinstance(value, StandinBase) and value._trace.is_open:
                    return join(value._trace, function, args, kwargs, is_strict)
                kind: Any = type(value)
                if hasattr(kind, "__torch_function__") and sys.modules["torch"].compiler.is_compiling():
                    return function(*args, **kwargs)  # PyTorch's compiler cannot trace a tracer.
                runner = _front(kind) or runner
        return runner(function, args, kwargs, is_strict, report)

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        return self if instance is None else _Method(self, instance)

    def __repr__(self) -> str:
        return f"<fused {self.__wrapped__!r}>"

    def __reduce__(self) -> Any:
        path = getattr(self, "__qualname__", "").split(".")
        found = reduce(lambda owner, name: getattr(owner, name, None), path, sys.modules.get(self.__module__))
        if found is self and type(self.__wrapped__) is FunctionType:
            return (
                (Fused, (self._twin, self._is_strict)) if self.__module__ == "__main__" else self.__qualname__
            )
        return Fused, (self.__wrapped__, self._is_strict)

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
        return (
            MethodType(self.__func__.__wrapped__, self.__self__)
            if name == "__wrapped__"
            else getattr(self.__func__, name)
        )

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
    return partial(Fused, strict=strict) if f is None else Fused(f, strict)

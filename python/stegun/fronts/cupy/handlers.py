"""Which of NumPy's handlers serve CuPy, whose plans can gather, accumulate and scan, but have no host."""

from typing import Any

import cupy
import numpy as np

import stegun.fronts.numpy  # noqa: F401
from stegun._core import StandinBase, Unsupported
from stegun.core.trace import Handler
from stegun.core.trees import leaves
from stegun.fronts.numpy.creation import CONVERTERS
from stegun.fronts.numpy.handlers import HANDLERS

# Their handlers need a host on a CPU, and none here.
_WHOLE = """append bincount concatenate cumprod cumsum diag diagflat diff kron meshgrid nancumprod nancumsum
nanmax nanmin nanprod outer prod stack take take_along_axis trace trapezoid tril triu vdot"""
# The same, if every argument but the first is on the host.
_WITH_OPTIONS = "argmax argmin pad repeat roll tile"
# CuPy's code for these would break.
_DIRECT = """around broadcast_to clip dot empty_like expand_dims full_like mean moveaxis
nan_to_num nanmean nanstd nansum nanvar ones_like reshape round sum zeros_like"""
# CuPy's code for these calls only what is traced, and it is traced in place of NumPy's.
_COMPOSED = "column_stack dstack hstack vstack"


def _on_device(name: str) -> Handler:
    handler, has_options = HANDLERS[getattr(np, name)], name in _WITH_OPTIONS.split()

    def on_device(trace: Any, *args: Any, **kwargs: Any) -> Any:
        options = leaves((args[1:], kwargs)) if has_options else ()
        if any(isinstance(it, StandinBase | cupy.ndarray) for it in options):
            raise Unsupported
        if name.startswith("arg") and len(args) > 2:
            raise Unsupported  # CuPy has `dtype` where NumPy has `out`.
        return trace.attempt(handler, args, kwargs)

    return on_device


def _through(name: str) -> Handler:
    return lambda trace, *args, **kwargs: getattr(cupy, name)(*args, **kwargs)


def _converting(handler: Handler) -> Handler:
    def converting(trace: Any, a: Any, *args: Any, **kwargs: Any) -> Any:
        if not isinstance(a, StandinBase):
            raise Unsupported
        return trace.attempt(handler, (a, *args), kwargs)

    return converting


_TRACED = f"{_WHOLE} {_WITH_OPTIONS}".split()

# What takes the place of a handler of NumPy's.
ON_DEVICE: dict[Handler | None, Handler] = {
    **{HANDLERS[getattr(np, name)]: _on_device(name) for name in _TRACED},
    **{HANDLERS[getattr(np, name)]: _through(name) for name in _COMPOSED.split()},
}

# The handler of each Python function of CuPy's that needs a gate.
GATED: dict[Any, Handler] = {
    **{
        getattr(cupy, name): HANDLERS[getattr(np, name)]
        for name in (*_TRACED, *_DIRECT.split())
        if hasattr(cupy, name)
    },
    **{
        getattr(cupy, name): _converting(CONVERTERS[getattr(np, name)])
        for name in ("array", "asanyarray", "asarray", "ascontiguousarray")
    },
}

"""Each library's names, signatures and promotion, mapped to ops, and the host of its arrays' memory."""

import sys
from collections.abc import Callable, Iterable
from functools import lru_cache
from importlib import import_module
from typing import Any

# The module whose `run(function, args, kwargs, options)` makes a call with arrays of one of these packages.
_FRONTS = {
    **dict.fromkeys(("pandas", "xarray", "dask"), "stegun.fronts.labelled"),
    "cupy": "stegun.fronts.cupy",
    "torch": "stegun.fronts.torch",
}


@lru_cache(maxsize=256)
def _runner(kind: Any) -> Callable[..., Any] | None:
    packages = (str(base.__module__).partition(".")[0] for base in kind.__mro__ if hasattr(base, "__array__"))
    return next((import_module(_FRONTS[package]).run for package in packages if package in _FRONTS), None)


def runner_for(values: Iterable[Any]) -> Callable[..., Any] | None:
    """The `run` of the first value's front that is not NumPy's."""
    return next(filter(None, map(_runner, map(type, values))), None)


def wrapper_for(function: Any) -> Callable[..., Any] | None:
    """For a callable that is more than a function, the `wrap(function, fuse, strict)` that keeps it so."""
    if isinstance(function, getattr(sys.modules.get("torch.nn"), "Module", ())):
        return import_module("stegun.fronts.torch.modules").fuse_module
    return None

"""CuPy's ufuncs as ops. Their dtypes are not always NumPy's or SciPy's, so each is asked."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import cupy
import cupyx.scipy.special
import numpy as np

from stegun import _core
from stegun._core import Unsupported
from stegun.core.trace import Handler
from stegun.fronts.numpy.handlers import ELEMENTWISE
from stegun.fronts.numpy.rules import OPS, as_op
from stegun.fronts.numpy.trace import promotable
from stegun.fronts.numpy.writes import write


def _ufuncs(module: Any) -> dict[Any, str]:
    return {it: name for name, it in vars(module).items() if isinstance(it, cupy.ufunc)}


_NUMPY = {it: getattr(np, name) for it, name in _ufuncs(cupy).items() if name in vars(np)}
# An op that may give NaN where the library has a value is left to it.
_SCIPY = {
    name: op
    for op in _core.ops()
    for name in op.scipy
    if not any(OPS[it].declines for it in (op.name, *op.parts))
}
_SPECIAL = {it: _SCIPY[name] for it, name in _ufuncs(cupyx.scipy.special).items() if name in _SCIPY}


def ask_dtype(kernel: Any, kinds: tuple[Any, ...]) -> np.dtype:
    """The dtype of a ufunc's first result, for arrays of some dtypes and for Python's types of number."""
    result = kernel(*(kind(1) if isinstance(kind, type) else cupy.empty(0, kind) for kind in kinds))
    return (result[0] if type(result) is tuple else result).dtype


@cache
def _result_dtype(kernel: Any, kinds: tuple[Any, ...]) -> np.dtype | None:
    try:
        return ask_dtype(kernel, kinds)
    except TypeError:
        return None


def _kinds(values: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(it if isinstance(it, np.dtype) else type(it) for it in map(promotable, values))


@cache
def _on_samples(kernel: Any) -> Callable[..., Any]:
    def on_samples(*samples: Any) -> Any:
        if (dtype := _result_dtype(kernel, _kinds(samples))) is None:
            raise TypeError
        return np.empty(0, dtype)

    return on_samples


def _results(kernel: Any, trace: Any, inputs: tuple[Any, ...]) -> Any:
    if not all(hasattr(it, "dtype") or type(it) in (bool, int, float, complex) for it in inputs):
        raise Unsupported
    if (op := _SPECIAL.get(kernel)) is not None:
        results = tuple(trace.op(as_op(_on_samples(kernel), name), *inputs) for name in op.parts or [op.name])
        return results if op.parts else results[0]
    result = (np.where if kernel.name == "cupy_where" else _NUMPY[kernel])(*inputs)
    if (result[0] if type(result) is tuple else result).dtype != _result_dtype(kernel, _kinds(inputs)):
        raise Unsupported
    return result


def _call(kernel: Any, trace: Any, *args: Any, out: Any = None) -> Any:
    inputs, outs = args[: kernel.nin], [it for it in (*args[kernel.nin :], out) if it is not None]
    if len(inputs) < kernel.nin or len(outs) > (kernel.nout == 1):
        raise Unsupported
    result = _results(kernel, trace, inputs)
    if not outs:
        return result
    if result.shape != getattr(outs[0], "shape", None) or not np.can_cast(
        result.dtype, outs[0].dtype, "same_kind"
    ):
        raise Unsupported
    return write(trace, outs[0], result)


@cache
def handler_of(kernel: Any) -> Handler | None:
    """The handler of one of CuPy's element-wise kernels, if it computes an op."""
    if kernel not in _SPECIAL and kernel not in _NUMPY and kernel.name != "cupy_where":
        return None
    ELEMENTWISE.add(handler := partial(_call, kernel))
    return handler

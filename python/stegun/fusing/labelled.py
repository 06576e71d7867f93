"""pandas, xarray and Dask arguments: fused if the function is purely element-wise and their labels agree."""

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn

import numpy as np

from stegun._core import StandinBase
from stegun.fusing import running
from stegun.fusing.elementwise import call_ufunc_into
from stegun.fusing.handlers import ELEMENTWISE, HANDLERS
from stegun.fusing.standin import Standin
from stegun.fusing.trace import Handler, Report, Trace
from stegun.fusing.trace import running as current
from stegun.fusing.trees import leaves, rebuild


class _NeedsLabels(BaseException):
    """The function does more than work element by element. A user's `except Exception` must not catch this."""


class _Elements(Standin):
    """A stand-in with no shape, no index and no attributes but its dtype."""

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise _NeedsLabels

    __getattr__ = __getitem__ = __setitem__ = __len__ = __iter__ = _refuse


def _hidden_from_users(name: str) -> property:
    def get(self: _Elements) -> Any:
        if not sys._getframe(1).f_globals.get("__name__", "").startswith("stegun."):
            raise _NeedsLabels
        return getattr(Standin, name).fget(self)

    return property(get)


for _name in ("shape", "size"):
    setattr(_Elements, _name, _hidden_from_users(_name))


class _ElementwiseTrace(Trace):
    def attempt(self, handler: Handler | None, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        is_own_update = (
            handler is call_ufunc_into and isinstance(args[0], StandinBase) and args[0]._array is None
        )
        is_polynomial = handler is HANDLERS[np.polyval] and not isinstance(args[0], StandinBase)
        if self.is_open and not (handler in ELEMENTWISE or is_own_update or is_polynomial):
            raise _NeedsLabels
        return super().attempt(handler, args, kwargs)

    def note_break(self, name: str, needed: Any = ()) -> None:
        if self.is_open:
            raise _NeedsLabels


def _is(value: Any, package: str, name: str) -> bool:
    return type(value) is getattr(sys.modules.get(package), name, None)


def _is_labelled(value: Any) -> bool:
    return hasattr(value, "__array__") and not isinstance(value, np.ndarray | np.generic)


class _Call:
    """A call in which some arguments are replaced by plain arrays of their elements."""

    def __init__(
        self, function: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any], keys: list[Any]
    ) -> None:
        self.function, self.count, self.keys = function, len(args), keys
        self.others = {key: value for key, value in (*enumerate(args), *kwargs.items()) if key not in keys}

    def run(self, arrays: Sequence[np.ndarray], report: Report | None = None) -> Any:
        given = self.others | dict(zip(self.keys, arrays, strict=True))
        args = [given.pop(position) for position in range(self.count)]
        trace = _ElementwiseTrace(_Elements)
        trace.report = report
        result = running.run_in(trace, self.function, args, given)
        shape = np.broadcast_shapes(*(array.shape for array in arrays))
        if not all(type(leaf) is np.ndarray and leaf.shape == shape for leaf in leaves(result)):
            raise _NeedsLabels
        return result

    def __call__(self, *blocks: np.ndarray) -> Any:
        try:
            outputs = tuple(leaves(self.run([np.asarray(block) for block in blocks])))
        except _NeedsLabels:
            raise RuntimeError("the function was element-wise when it was called, and is not now") from None
        return outputs if len(outputs) > 1 else outputs[0]


def _run_arrays(call: _Call, arrays: list[Any], report: Report | None) -> Any:
    """Runs on NumPy arrays at once, or on Dask arrays block by block and lazily."""
    if not all(type(it) is np.ndarray or _is(it, "dask.array", "Array") for it in arrays):
        raise _NeedsLabels
    if any(array.dtype.kind not in "biufc" for array in arrays):
        raise _NeedsLabels
    if all(type(array) is np.ndarray for array in arrays):
        return call.run(arrays, report)
    blocks = [getattr(array, "_meta", array) for array in arrays]
    if len({array.shape for array in arrays if array.ndim}) > 1 or any(
        type(it) is not np.ndarray for it in blocks
    ):
        raise _NeedsLabels
    # Any other array with more than one element shows in the shape of the result.
    sample = call.run([np.ones((1,) * array.ndim, array.dtype) for array in arrays], report)
    metas = tuple(np.empty((0,) * leaf.ndim, leaf.dtype) for leaf in leaves(sample))
    dask = sys.modules["dask.array"]
    axes = [tuple(range(array.ndim)) for array in arrays]
    _, arrays = dask.unify_chunks(
        *(it for pair in zip(map(dask.asarray, arrays), axes, strict=True) for it in pair)
    )
    signature = "->".join(",".join(["()"] * len(side)) for side in (arrays, metas))
    lazy = dask.apply_gufunc(call, signature, *arrays, meta=metas if len(metas) > 1 else metas[0])
    outputs = iter(lazy if len(metas) > 1 else [lazy])
    return rebuild(lambda leaf: next(outputs), sample)


def _unlabel(values: list[Any]) -> tuple[list[Any], Callable[[Any], Any]]:
    """The arrays inside values that have identical labels, and the way to put those on a result."""
    labelled = [value for value in values if _is_labelled(value)]
    first, kind = labelled[0], type(labelled[0])
    if any(type(value) is not kind for value in labelled):
        raise _NeedsLabels
    if _is(first, "dask.array", "Array"):
        return values, lambda array: array
    if any(type(value) is np.ndarray and value.shape not in ((), first.shape) for value in values):
        raise _NeedsLabels
    if _is(first, "xarray", "DataArray"):
        same = all(
            it.dims == first.dims and it.shape == first.shape and it.coords.identical(first.coords)
            for it in labelled
        )
        labels = {"coords": first.coords, "dims": first.dims, "name": _common_name(labelled)}
        same = same and not any(it.attrs != first.attrs for it in labelled)
        arrays, labels["attrs"] = [it.data if type(it) is kind else it for it in values], first.attrs
    elif _is(first, "pandas", "Series") or _is(first, "pandas", "DataFrame"):
        same = all(a.identical(b) for it in labelled for a, b in zip(it.axes, first.axes, strict=True))
        dtypes = [{it.dtype} if it.ndim == 1 else set(it.dtypes) for it in labelled]
        same = same and all(len(each) == 1 and isinstance(each.pop(), np.dtype) for each in dtypes)
        labels = {"index": first.index, "copy": False}
        labels |= {"name": _common_name(labelled)} if first.ndim == 1 else {"columns": first.columns}
        arrays = [it.to_numpy() if type(it) is kind else it for it in values] if same else []
    else:
        same = False
    if not same:
        raise _NeedsLabels
    return arrays, lambda array: kind(array, **labels)


def _common_name(values: list[Any]) -> Any:
    return values[0].name if all(value.name == values[0].name for value in values) else None


def run(
    function: Callable[..., Any],
    args: Sequence[Any],
    kwargs: Mapping[str, Any],
    is_strict: bool,
    report: Report | None,
) -> Any:
    """Fuses the call if that cannot change its meaning. Otherwise the function runs as it is, as a break."""
    given = dict((*enumerate(args), *kwargs.items()))
    keys = [key for key, value in given.items() if _is_labelled(value) or type(value) is np.ndarray]
    try:
        arrays, relabel = _unlabel([given[key] for key in keys])
        result = _run_arrays(_Call(function, args, kwargs, keys), arrays, report)
        return rebuild(lambda leaf: _relabel(relabel, leaf, arrays), result)
    except _NeedsLabels:
        pass
    trace = Trace(Standin)
    trace.is_strict, trace.report = is_strict, report
    trace.note_break(
        "labelled or chunked arguments that differ in their labels or are not used element by element"
    )
    outer, current.trace = current.trace, None
    try:
        return function(*args, **kwargs)
    finally:
        current.trace = outer


def _relabel(relabel: Callable[[Any], Any], result: Any, arguments: list[Any]) -> Any:
    return relabel(result.copy() if any(result is argument for argument in arguments) else result)

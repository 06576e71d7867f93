"""pandas, xarray and Dask arguments: fused if the function is purely element-wise and their labels agree."""

import sys
from collections.abc import Callable, Mapping, Sequence
from itertools import repeat
from typing import Any, NoReturn

import numpy as np

from stegun._core import StandinBase
from stegun.fusing import running
from stegun.fusing.elementwise import call_ufunc_into
from stegun.fusing.handlers import ELEMENTWISE, HANDLERS
from stegun.fusing.shapes import CONVERTERS
from stegun.fusing.standin import Standin
from stegun.fusing.trace import Handler, Report, Trace
from stegun.fusing.trace import running as current
from stegun.fusing.trees import leaves, rebuild


class _NeedsLabels(BaseException):
    """The function does more than work element by element. `except Exception` must not catch this."""


class _Elements(Standin):
    """A stand-in with no shape, no index and no attributes but its dtype."""

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise _NeedsLabels

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        return self._trace.dispatch(function, HANDLERS.get(function), args, kwargs)

    __getattr__ = __getitem__ = __setitem__ = __len__ = __iter__ = _refuse


def _hidden_from_users(name: str) -> property:
    def get(self: _Elements) -> Any:
        if not sys._getframe(1).f_globals.get("__name__", "").startswith("stegun."):
            raise _NeedsLabels
        return getattr(Standin, name).fget(self)

    return property(get)


for _attribute in ("shape", "size"):
    setattr(_Elements, _attribute, _hidden_from_users(_attribute))


class _ElementwiseTrace(Trace):
    # A ufunc keeps labels. Other functions, such as `np.where`, may drop them.
    has_only_ufuncs = True

    def attempt(self, handler: Handler | None, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        is_own_update = (
            handler is call_ufunc_into and isinstance(args[0], StandinBase) and args[0]._array is None
        )
        is_polynomial = handler is HANDLERS[np.polyval] and not isinstance(args[0], StandinBase)
        is_conversion = handler in CONVERTERS.values()
        if self.is_open and not (handler in ELEMENTWISE or is_own_update or is_polynomial or is_conversion):
            raise _NeedsLabels
        self.has_only_ufuncs &= is_own_update
        return super().attempt(handler, args, kwargs)

    def note_break(self, name: str, needed: Any = ()) -> None:
        if self.is_open:
            raise _NeedsLabels


def _is(value: Any, package: str, name: str) -> bool:
    return type(value) is getattr(sys.modules.get(package), name, None)


def _is_labelled(value: Any) -> bool:
    return hasattr(value, "__array__") and not isinstance(value, np.ndarray | np.generic)


def _emptied(value: Any) -> Any:
    """A value of the same kind, dtype and name, with no elements."""
    if _is(value, "xarray", "DataArray"):
        return type(value)(
            np.empty((0,) * value.ndim, value.dtype), None, value.dims, value.name, value.attrs
        )
    return getattr(value, "iloc", value)[(slice(0),) * value.ndim] if value.ndim else value


def _run_plain(function: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
    outer, current.trace = current.trace, None
    try:
        return function(*args, **kwargs)
    finally:
        current.trace = outer


class _Call:
    """A call in which some arguments are replaced by plain arrays of their elements."""

    def __init__(
        self, function: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any], keys: list[Any]
    ) -> None:
        self.function, self.count, self.keys, self.has_only_ufuncs = function, len(args), keys, True
        self.others = {key: value for key, value in (*enumerate(args), *kwargs.items()) if key not in keys}

    def _arguments(self, values: Sequence[Any]) -> tuple[list[Any], dict[str, Any]]:
        given: dict[Any, Any] = self.others | dict(zip(self.keys, values, strict=True))
        return [given.pop(position) for position in range(self.count)], given

    def labels(self, values: Sequence[Any]) -> list[Any]:
        """What the function itself returns for empty arguments, which shows the labels of each result."""
        args, kwargs = self._arguments([_emptied(value) for value in values])
        try:
            return list(leaves(_run_plain(self.function, args, kwargs)))
        except ValueError:
            # It also reads an array of the full length that is not an argument.
            raise _NeedsLabels from None

    def run(self, arrays: Sequence[np.ndarray], report: Report | None = None) -> Any:
        trace = _ElementwiseTrace(_Elements)
        trace.report = report
        result = running.run_in(trace, self.function, *self._arguments(arrays))
        self.has_only_ufuncs = trace.has_only_ufuncs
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


def _unlabel(values: list[Any]) -> tuple[list[Any], list[Any]]:
    """The arrays inside the values, and those values that have labels, which must be identical."""
    labelled = [value for value in values if _is_labelled(value)]
    first, kind = labelled[0], type(labelled[0])
    if any(type(value) is not kind for value in labelled):
        raise _NeedsLabels
    if _is(first, "dask.array", "Array"):
        return values, []
    if any(type(value) is np.ndarray and value.shape not in ((), first.shape) for value in values):
        raise _NeedsLabels
    if _is(first, "xarray", "DataArray"):
        if all(
            (it.dims, it.shape) == (first.dims, first.shape) and it.coords.identical(first.coords)
            for it in labelled
        ):
            return [it.data if type(it) is kind else it for it in values], labelled
    elif _is(first, "pandas", "Series") or _is(first, "pandas", "DataFrame"):
        same = all(a.identical(b) for it in labelled for a, b in zip(it.axes, first.axes, strict=True))
        dtypes = [{it.dtype} if it.ndim == 1 else set(it.dtypes) for it in labelled]
        if same and all(len(each) == 1 and isinstance(each.pop(), np.dtype) for each in dtypes):
            return [it.to_numpy() if type(it) is kind else it for it in values], labelled
    raise _NeedsLabels


def _name(value: Any) -> Any:
    return None if _is(value, "pandas", "DataFrame") else value.name


def _relabel(array: Any, first: Any, like: Any) -> Any:
    """The array with the axes of `first`, and the kind, name and attributes of `like`."""
    if type(like) is not type(first):
        return np.asarray(array)
    if _is(first, "xarray", "DataArray"):
        result = type(first)(array, first.coords, first.dims)
    else:
        result = type(first)(array, *first.axes, copy=False)
    result.attrs = like.attrs
    if not _is(first, "pandas", "DataFrame"):
        result.name = like.name
    return result


def _run_fused(call: _Call, values: list[Any], report: Report | None) -> Any:
    arrays, labelled = _unlabel(values)
    result = _run_arrays(call, arrays, report)
    if not labelled:
        return result
    first = labelled[0]
    is_plain = call.has_only_ufuncs and len(labelled) == len(values)
    is_plain = is_plain and all(_name(it) == _name(first) and not it.attrs for it in labelled)
    likes = repeat(first) if is_plain else iter(call.labels(values))
    originals = {id(array): value for array, value in zip(arrays, values, strict=True)}

    def relabel(leaf: Any) -> Any:
        like = next(likes)
        is_argument = id(leaf) in originals and type(like) is type(originals[id(leaf)])
        return originals[id(leaf)] if is_argument else _relabel(leaf, first, like)

    return rebuild(relabel, result)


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
        return _run_fused(_Call(function, args, kwargs, keys), [given[key] for key in keys], report)
    except _NeedsLabels:
        pass
    trace = Trace(Standin)
    trace.is_strict, trace.report = is_strict, report
    trace.note_break(
        "labelled or chunked arguments that differ in their labels or are not used element by element"
    )
    return _run_plain(function, args, kwargs)

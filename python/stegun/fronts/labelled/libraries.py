"""What each library's objects are made of, and which steps mean the same there as in NumPy."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from stegun.core.trace import Handler
from stegun.fronts.numpy.elementwise import astype, clip, clip_method, round_to
from stegun.fronts.numpy.ufuncs import handler_of


def _is(value: Any, module: str, name: str) -> bool:
    return type(value) is getattr(sys.modules.get(module), name, None)


def _is_numeric(dtype: Any) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "biuf" and dtype.isnative and dtype.itemsize <= 8


def is_dask(value: Any) -> bool:
    """Whether the value is a Dask array of NumPy's numeric blocks, with axes of known lengths."""
    if not (
        _is(value, "dask.array", "Array") and type(value._meta) is np.ndarray and _is_numeric(value.dtype)
    ):
        return False
    return value.ndim > 0 and not np.isnan(value.shape).any()


class Pandas:
    # pandas fills in a division by zero, and has its own logic for whatever is not bool.
    _DIVISIONS = tuple(map(handler_of, (np.floor_divide, np.remainder, np.divmod)))
    _BITWISE = tuple(map(handler_of, (np.bitwise_and, np.bitwise_or, np.bitwise_xor)))

    @staticmethod
    def takes(value: Any) -> bool:
        if _is(value, "pandas", "Series"):
            return _is_numeric(value.dtype)
        return (
            _is(value, "pandas", "DataFrame")
            and len(dtypes := set(value.dtypes)) == 1
            and _is_numeric(*dtypes)
        )

    @staticmethod
    def elements(value: Any) -> np.ndarray:
        return value.to_numpy()

    @staticmethod
    def labels(value: Any) -> Any:
        return value.axes

    @staticmethod
    def are_same(a: Any, b: Any) -> bool:
        return all(x is y or x.identical(y) for x, y in zip(a, b, strict=True))

    @staticmethod
    def build(elements: np.ndarray, labels: Any, like: Any) -> Any:
        built = type(like)(
            elements, *(axis.view() if axis is not None else None for axis in labels), copy=False
        )
        if built.ndim == 2 and like._mgr.nblocks > 1:
            # The `values` of a frame with several blocks are a copy, which may be written to.
            built = sys.modules["pandas"].concat([built.iloc[:, :1], built.iloc[:, 1:]], axis=1)
        built.attrs, built.flags.allows_duplicate_labels = like.attrs, like.flags.allows_duplicate_labels
        if built.ndim == 1:
            built.name = like.name
        return built

    @classmethod
    def sample(cls, value: Any, dtype: np.dtype) -> Any:
        return cls.build(np.ones((1, 2)[: value.ndim], dtype), (), value)

    @classmethod
    def agrees(cls, handler: Handler, operands: Sequence[Any], kwargs: Mapping[str, Any]) -> bool:
        """Whether the step has NumPy's meaning. The operands are the elements."""
        first, *others = operands
        if handler in cls._BITWISE:
            return all(type(it) is bool or getattr(it, "dtype", None) == np.bool_ for it in operands)
        if handler in (clip, clip_method):
            # pandas ignores a missing bound, swaps those out of order, and widens a dtype as it needs.
            bounds = [it for it in others if it is not None]
            is_plain = all(type(it) in (int, float) and it == it for it in bounds) and bounds == sorted(
                bounds
            )
            return first.dtype == np.float64 and is_plain and not kwargs
        if handler is astype:
            # It refuses to make an integer of NaN, or an unsigned one of a negative number.
            target = others[0] if len(others) == 1 and not kwargs else None
            return isinstance(target, str | type | np.dtype) and _converts_quietly(first.dtype, target)
        if handler in cls._DIVISIONS:
            return type(others[0]) in (int, float) and others[0] != 0
        return handler is not round_to or first.dtype.kind == "f"


def _converts_quietly(source: np.dtype, target: Any) -> bool:
    try:
        dtype = np.dtype(target)
    except TypeError:
        return False  # It is one of pandas' own.
    return _is_numeric(dtype) and (dtype.kind in "bf" or np.can_cast(source, dtype))


class Xarray:
    @staticmethod
    def takes(value: Any) -> bool:
        if not (_is(value, "xarray", "DataArray") and value.ndim and _is_numeric(value.dtype)):
            return False
        # Asking for the data would load any that is still on disk.
        return type(value.variable._data) is np.ndarray or is_dask(value.variable._data)

    @staticmethod
    def elements(value: Any) -> Any:
        return value.data

    @staticmethod
    def labels(value: Any) -> Any:
        return value.copy(deep=False)

    @staticmethod
    def are_same(a: Any, b: Any) -> bool:
        return a is b or ((a.dims, a.shape) == (b.dims, b.shape) and a.coords.identical(b.coords))

    @staticmethod
    def build(elements: Any, labels: Any, like: Any) -> Any:
        built = labels.copy(deep=False, data=elements)
        built.name, built.attrs, built.encoding = like.name, like.attrs, like.encoding
        return built

    @staticmethod
    def sample(value: Any, dtype: np.dtype) -> Any:
        sample = type(value)(np.ones((1,) * value.ndim, dtype), None, value.dims, attrs=value.attrs)
        sample.name, sample.encoding = value.name, value.encoding
        return sample

    @staticmethod
    def agrees(handler: Handler, operands: Sequence[Any], kwargs: Mapping[str, Any]) -> bool:
        return True


def library_of(value: Any) -> Any:
    """`Pandas` or `Xarray`, if the value is one of theirs whose elements a graph can read."""
    return next((library for library in (Pandas, Xarray) if library.takes(value)), None)

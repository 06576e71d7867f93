"""The lazy stand-in for an array or a NumPy scalar. Its operators, the hot path, are in Rust."""

import math
import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from stegun._core import Expr, StandinBase
from stegun.fusing import masks, shapes, views
from stegun.fusing.elementwise import (
    SELECT,
    astype,
    call_ufunc,
    call_ufunc_in_dtype,
    call_ufunc_into,
    same_kind_copy,
)
from stegun.fusing.handlers import HANDLERS
from stegun.fusing.trace import name_of

_ARITHMETIC = {
    np.add: "add",
    np.subtract: "sub",
    np.multiply: "mul",
    np.divide: "truediv",
    np.floor_divide: "floordiv",
    np.remainder: "mod",
    np.power: "pow",
    np.matmul: "matmul",
    np.left_shift: "lshift",
    np.right_shift: "rshift",
    np.bitwise_and: "and",
    np.bitwise_or: "or",
    np.bitwise_xor: "xor",
}

# The methods that are NumPy's functions of the same names.
_METHODS = "all any clip dot max mean min ravel round squeeze std sum swapaxes var"

# An operator does more than its ufunc when the other operand is foreign: it lets that operand decide.
_OPERATORS: dict[Any, Callable[..., Any]] = {
    **{ufunc: getattr(operator, f"__{name}__") for ufunc, name in _ARITHMETIC.items()},
    np.divmod: divmod,
    np.less: operator.lt,
    np.less_equal: operator.le,
    np.equal: operator.eq,
    np.not_equal: operator.ne,
    np.greater: operator.gt,
    np.greater_equal: operator.ge,
}


class Standin(StandinBase):
    """An array in one of four states.

    Pending: `_expr` alone. Evaluated: `_array`, which `_expr` reads. A view of a pending array: `_base` and
    `_phantom`. A selection by a mask: `_full` and `_chosen`.
    """

    _base: Any = None
    _phantom: Any = None

    _through_mask = masks.through_mask

    def _derive(self) -> Expr | None:
        """The node of a view. A selection has none."""
        if self._chosen is not None:
            return None
        return views.view_node(self) if views.memory(self) is None else self._trace.node(self)

    def _varies(self) -> bool:
        for owner in (self._base, self._full):
            if owner is not None:
                return bool(owner._varies())
        return self._expr is not None and self._expr.varies

    def _real(self) -> Any:
        """The array or NumPy scalar, after a flush."""
        array = self._array
        if array is None:
            if self._chosen is not None:
                self._array = self._full._real()[self._chosen._real()]
                self._expr = self._trace.wrap(self._array)._expr
                self._full = self._chosen = None
            if (array := views.memory(self)) is None:
                raise RuntimeError(
                    "this value was never computed: the fused call that made it did not finish"
                )
        return array[()] if self._is_scalar else array

    def _value(self, need: str) -> Any:
        """The array or NumPy scalar, for a step that cannot be traced."""
        self._trace.note_break(need, [self])
        return self._real()

    def _operate(self, ufunc: np.ufunc, operands: tuple[Any, ...]) -> Any:
        result = self._attempt(ufunc, operands)
        if result is None:
            return self._trace.fall_back(name_of(ufunc), _OPERATORS.get(ufunc, ufunc), operands, {})
        return result

    def _attempt(self, ufunc: np.ufunc, inputs: tuple[Any, ...]) -> Any:
        if ufunc in HANDLERS:
            return self._trace.attempt(HANDLERS[ufunc], inputs, {})
        return self._trace.attempt(call_ufunc, (ufunc, *inputs), {})

    def _ufunc(self, ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if method != "__call__":
            return self._trace.fall_back(f"{name_of(ufunc)}.{method}", getattr(ufunc, method), inputs, kwargs)
        result = None
        if not kwargs:
            result = self._attempt(ufunc, inputs)
        elif "out" in kwargs and ufunc.nout == 1:
            others = {name: value for name, value in kwargs.items() if name != "out"}
            result = self._trace.attempt(call_ufunc_into, (*kwargs["out"], ufunc, *inputs), others)
        elif ufunc.nout == 1:
            result = self._trace.attempt(call_ufunc_in_dtype, (ufunc, *inputs), kwargs)
        return self._trace.fall_back(name_of(ufunc), ufunc, inputs, kwargs) if result is None else result

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        if (
            function is np.where
            and len(args) == 3
            and (result := self._trace.call(SELECT, *args)) is not None
        ):
            result._is_scalar = False
            return result
        return self._trace.dispatch(function, HANDLERS.get(function), args, kwargs)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        array = np.asarray(self._value("a conversion to an array"), dtype, copy=copy)
        if array is self._array:
            self._trace.is_exposed = True
        return array

    def __array_namespace__(self, *, api_version: str | None = None) -> Any:
        return np.empty(0).__array_namespace__(api_version=api_version)  # type: ignore[arg-type]

    def __getattr__(self, name: str) -> Any:
        # NumPy would take the raw memory through `__array_interface__`, and bypass `__array__`.
        if name.startswith(("__array_", "__cuda")) or not hasattr(self.__class__, name):
            raise AttributeError(f"'numpy.{self.__class__.__name__}' object has no attribute {name!r}")
        if callable(getattr(self.__class__, name)):
            return lambda *args, **kwargs: self._call(name, None, *args, **kwargs)
        return self._trace.fall_back(f"ndarray.{name}", getattr, (self, name), {})

    def _call(self, name: str, handler: Any, /, *args: Any, **kwargs: Any) -> Any:
        """Traces a method with a handler, or else breaks."""
        result = self._trace.attempt(handler, (self, *args), kwargs)
        if result is not None:
            return result

        def method(array: Any, /, *args: Any, **kwargs: Any) -> Any:
            return getattr(array, name)(*args, **kwargs)

        return self._trace.fall_back(f"ndarray.{name}", method, (self, *args), kwargs)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return self.dtype.type if self._is_scalar else np.ndarray

    @property
    def dtype(self) -> np.dtype:
        if self._array is not None:
            return self._array.dtype
        return self._expr.dtype if self._expr else (self._full if self._base is None else self._base).dtype

    @property
    def shape(self) -> tuple[int, ...]:
        if self._array is not None:
            return self._array.shape
        if self._chosen is not None:
            return self._value("the size of a selection by a mask").shape
        return (self._expr or self._phantom).shape

    @property
    def ndim(self) -> int:
        return len(self.shape) if self._chosen is None else 1

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def itemsize(self) -> int:
        return self.dtype.itemsize

    @property
    def real(self) -> Any:
        return np.real(self)

    @property
    def T(self) -> Any:
        return self if self._is_scalar else self.transpose()

    def transpose(self, *axes: Any) -> Any:
        return self._call("transpose", HANDLERS[np.transpose], *([axes] if len(axes) > 1 else axes))

    def reshape(self, *shape: Any, **kwargs: Any) -> Any:
        result = self._call("reshape", shapes.reshape, *([shape] if len(shape) > 1 else shape), **kwargs)
        return self if self._is_scalar and not result.ndim else result

    def flatten(self, order: str = "C") -> Any:
        return self.copy().ravel() if order == "C" else self._call("flatten", None, order)

    def copy(self, order: str = "C") -> Any:
        return self._call("copy", same_kind_copy) if order == "C" else self._call("copy", None, order)

    def fill(self, value: Any) -> None:
        if not self._is_scalar:
            self[...] = value

    def __copy__(self, memo: Any = None) -> Any:
        return self.copy()

    __deepcopy__ = __copy__

    def __len__(self) -> int:
        if not self.ndim:
            raise TypeError("len() of unsized object")
        return self.shape[0]

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def __getitem__(self, key: Any) -> Any:
        if type(key) is Standin and (selection := self._get_selection(key)) is not None:
            return selection
        index = views.basic_index(key)
        if index is None or self._chosen is not None or not self._trace.is_open:
            return self._call("__getitem__", masks.get, key)
        if self._array is not None and not self._is_scalar:
            return self._trace.wrap(self._array[key])
        result = views.view(self, lambda array: array[index])
        is_element = not result.ndim and len(index) > (len(key) if type(key) is tuple else 1)
        return self._trace.lazy(self._trace.expr(result), True) if is_element else result

    def __setitem__(self, key: Any, value: Any) -> None:
        if self._is_scalar:
            raise TypeError(f"'numpy.{self.__class__.__name__}' object does not support item assignment")
        if type(key) is Standin and self._put_selection(key, value):
            return
        self._call("__setitem__", masks.put if views.basic_index(key) is None else _put_basic, key, value)

    def __index__(self) -> int:
        if self.ndim or self.dtype.kind not in "iu":
            raise TypeError("only an integer scalar can be an index")
        return operator.index(self._value("a conversion to an index"))

    def __hash__(self) -> int:
        if not self._is_scalar:
            raise TypeError("unhashable type: 'numpy.ndarray'")
        return hash(self._value("hash()"))

    def __reduce_ex__(self, protocol: Any) -> Any:
        return operator.getitem, ([self._value("pickling")], 0)


def _put_basic(trace: Any, array: Any, key: Any, value: Any) -> Any:
    is_whole = key is ... or (type(key) is slice and key == slice(None) and array.ndim > 0)
    return views.write(
        trace, array if is_whole else views.view(array, lambda it: it[views.basic_index(key)]), value
    )


def _in_place(ufunc: np.ufunc, name: str) -> Callable[[Any, Any], Any]:
    def in_place(self: Any, other: Any) -> Any:
        if self._is_scalar:
            return NotImplemented
        try:
            result = self._trace.call(ufunc, self, other) if self._array is None else None
            if result is not None and self._absorb(result):
                return self
        except ValueError:
            pass  # The longer way finds NumPy's own error.
        if self._trace.attempt(call_ufunc_into, (self, ufunc, self, other), {}) is None:
            self._trace.fall_back(name_of(ufunc), getattr(operator, name), (self, other), {})
        return self

    return in_place


def _traced(name: str, handler: Any) -> Callable[..., Any]:
    return lambda self, *args, **kwargs: self._call(name, handler, *args, **kwargs)


def _breaking(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda self, *args: function(self._value(f"{function.__name__}()"), *args)


def _assignable(name: str) -> property:
    def assign(self: Any, value: Any) -> None:
        self._trace.fall_back(f"an assignment to ndarray.{name}", setattr, (self, name, value), {})
        self._expr = self._trace.wrap(self._array)._expr

    return vars(Standin).get(name, property(lambda self: self.__getattr__(name))).setter(assign)


for _name in ("dtype", "flat", "imag", "real", "shape", "strides"):
    setattr(Standin, _name, _assignable(_name))
for _ufunc, _name in _ARITHMETIC.items():
    setattr(Standin, f"__i{_name}__", _in_place(_ufunc, f"__i{_name}__"))
for _name in _METHODS.split():
    setattr(Standin, _name, _traced(_name, HANDLERS[getattr(np, _name)]))
Standin.astype = _traced("astype", astype)  # type: ignore[attr-defined]
for _function in (bool, int, float, complex, str, repr, format, round, math.trunc, operator.contains):
    setattr(Standin, f"__{_function.__name__}__", _breaking(_function))

"""What makes a stand-in pass for NumPy's array or scalar. Its operators, the hot path, are in Rust."""

import math
import operator
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from stegun._core import ArrayStandin, IntegerStandin, ScalarStandin, StandinBase, Unsupported
from stegun.core import frames, views
from stegun.core.breaks import BreakError
from stegun.core.trace import Handler
from stegun.fronts.numpy import masks, shapes
from stegun.fronts.numpy.capture.callers import faces_compiled_code
from stegun.fronts.numpy.complexes import PARTS, conjugate_method
from stegun.fronts.numpy.elementwise import SELECT, astype, clip_method, copy_method
from stegun.fronts.numpy.handlers import HANDLERS, LARGE, arranging, whole
from stegun.fronts.numpy.trace import NumpyTrace
from stegun.fronts.numpy.ufuncs import handler_of, method_handler
from stegun.fronts.numpy.writes import write

ARITHMETIC = {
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
COMPARISONS = {
    np.less: "lt",
    np.less_equal: "le",
    np.equal: "eq",
    np.not_equal: "ne",
    np.greater: "gt",
    np.greater_equal: "ge",
}

# An operator does more than its ufunc when the other operand is foreign: it lets that operand decide.
_OPERATORS: dict[Any, Callable[..., Any]] = {
    **{ufunc: getattr(operator, f"__{name}__") for ufunc, name in (ARITHMETIC | COMPARISONS).items()},
    np.divmod: divmod,
}

# The methods that are traced. Most are NumPy's functions of the same names.
_SAME_AS_FUNCTIONS = """all any argmax argmin argsort cumprod cumsum diagonal dot max mean min nonzero prod
ravel repeat round searchsorted squeeze std sum swapaxes take trace var"""
_METHODS: dict[str, Handler] = {
    "astype": astype,
    "clip": clip_method,
    "conj": conjugate_method,
    "conjugate": conjugate_method,
    "copy": copy_method,
    "flatten": shapes.flatten,
    "view": shapes.view_method,
    **{name: HANDLERS[getattr(np, name)] for name in _SAME_AS_FUNCTIONS.split()},
}


def method(name: str) -> Callable[..., Any]:
    """A function that calls the named method of its first argument."""
    return lambda array, /, *args, **kwargs: getattr(array, name)(*args, **kwargs)


class _Subclass(np.ndarray):
    """`isinstance` ignores a `__class__` that is the object's type, even if it was not when it began."""


class _Common:
    """The methods of arrays and scalars alike."""

    _through_mask = masks.through_mask

    def _value(self: Any, need: str) -> Any:
        """The array or NumPy scalar, for a step that cannot be traced and will not keep it."""
        self._trace.note_break(None, [self], need)
        return self._trace.real(self)

    def _call(self: Any, name: str, handler: Handler | None, /, *args: Any, **kwargs: Any) -> Any:
        return self._trace.dispatch(method(name), handler, (self, *args), kwargs, f"ndarray.{name}")

    def _operate(self: Any, ufunc: np.ufunc, operands: tuple[Any, ...]) -> Any:
        if ufunc is np.multiply and self._is_scalar and {list, tuple, str, bytes} & set(map(type, operands)):
            return NotImplemented  # Python repeats the sequence.
        return self._trace.dispatch(
            _OPERATORS.get(ufunc, ufunc), handler_of(ufunc), operands, {}, name_of(ufunc)
        )

    def _ufunc(self: Any, ufunc: np.ufunc, how: str, inputs: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if how != "__call__":
            function = getattr(ufunc, how)
            return self._trace.dispatch(
                function, method_handler(ufunc, how), inputs, kwargs, f"{name_of(ufunc)}.{how}"
            )
        return self._trace.dispatch(ufunc, handler_of(ufunc), inputs, kwargs, name_of(ufunc))

    def __array_function__(self: Any, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        if function is np.where and len(args) == 3:
            result = self._trace.call(SELECT, *args)
            if result is not None and not result._is_scalar:
                return result
        if (
            function is np.sum
            and len(args) == 1
            and not kwargs
            and (total := self._noted_total()) is not None
        ):
            return total
        handler = HANDLERS.get(np.nonzero if function is np.where and len(args) == 1 else function)
        return self._trace.dispatch(function, handler, args, kwargs)

    def __array__(self: Any, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        try:
            self._trace.note_break(None, [self], "needs a real array")
        except (BreakError, Unsupported):
            # NumPy 2.2's `nditer` crashes if an operand raises. The trace raises this again when it ends.
            if np.__version__.startswith("2.2.") and frames.called(sys._getframe(1)) is np.nditer:
                return np.full(self.shape, np.nan if self.dtype.kind in "fc" else 1, self.dtype)
            raise
        return np.asarray(self._trace.lend(self), dtype, copy=copy)

    def __array_namespace__(self, *, api_version: str | None = None) -> Any:
        caller = sys._getframe(1)
        if "array_api_compat" in caller.f_code.co_filename and caller.f_code.co_name == "array_namespace":
            # It tells NumPy's arrays by their type, and has a namespace of its own for them.
            ask, use_compat = caller.f_globals["array_namespace"], caller.f_locals.get("use_compat")
            return ask(np.empty(0), api_version=api_version, use_compat=use_compat)
        return np.empty(0).__array_namespace__(api_version=api_version)  # type: ignore[arg-type]

    def _real_class(self: Any) -> type:
        return float if self._is_weak else self.dtype.type if self._is_scalar else np.ndarray

    def _apparent_class(self: Any) -> type:
        """`__class__`. Code that is about to call compiled code, having asked, gets the real thing."""
        kind, caller = self._real_class(), sys._getframe(1)
        if self._trace.holding or self._trace.is_tentative or not faces_compiled_code(caller, in_numpy=False):
            return kind
        self._trace.surrender(self)
        return _Subclass if type(self) is np.ndarray and frames.called(caller) is isinstance else kind

    def __getattr__(self: Any, name: str) -> Any:
        kind = self._real_class()
        # NumPy would take a raw pointer to memory that nothing keeps alive.
        if name == "__array_struct__" or not hasattr(kind, name):
            raise AttributeError(f"'numpy.{kind.__name__}' object has no attribute {name!r}")
        if name == "__array_priority__":
            return getattr(np.empty(0) if kind is np.ndarray else kind(0), name)
        if callable(getattr(kind, name)):
            return lambda *args, **kwargs: self._call(name, None, *args, **kwargs)
        if name == "__array_interface__":
            return self.__array__().__array_interface__
        return self._trace.fall_back(f"ndarray.{name}", getattr, (self, name), {})

    @property
    def dtype(self: Any) -> np.dtype:
        if (dtype := self._noted_dtype) is not None:
            return dtype
        owner = views.base_of(self if self._full is None else self._full)
        dtype = (owner._expr if owner._array is None else owner._array).dtype
        return np.finfo(dtype).dtype if dtype.kind == "c" and views.part_of(self) else dtype

    @property
    def shape(self: Any) -> tuple[int, ...]:
        if self._array is not None:
            return self._array.shape
        if self._chosen is not None and not self._trace.resolve(self):
            return self._value("needs the size of a selection by a mask").shape
        return self._noted_shape or (self._expr or self._phantom).shape

    @property
    def ndim(self: Any) -> int:
        return len(self.shape) if self._chosen is None else 1

    @property
    def size(self: Any) -> int:
        return math.prod(self.shape)

    @property
    def itemsize(self: Any) -> int:
        return self.dtype.itemsize

    @property
    def real(self: Any) -> Any:
        return self._part("real") if self.dtype.kind == "c" else self

    @property
    def imag(self: Any) -> Any:
        return self._part("imag")

    def _part(self: Any, name: str) -> Any:
        return self._trace.dispatch(operator.attrgetter(name), PARTS[name], (self,), {}, f"ndarray.{name}")

    device = "cpu"

    @property
    def nbytes(self: Any) -> int:
        return self.size * self.itemsize

    def to_device(self: Any, device: Any, /, *, stream: Any = None) -> Any:
        np.empty(0).to_device(device, stream=stream)
        return self

    @property
    def T(self: Any) -> Any:
        return self.transpose()

    @property
    def mT(self: Any) -> Any:
        return np.matrix_transpose(self)

    def transpose(self: Any, *axes: Any) -> Any:
        if self._is_scalar and not axes:
            return self
        return self._call("transpose", HANDLERS[np.transpose], *([axes] if len(axes) > 1 else axes))

    def reshape(self: Any, *shape: Any, **kwargs: Any) -> Any:
        return self._call("reshape", shapes.reshape, *([shape] if len(shape) > 1 else shape), **kwargs)

    def __copy__(self: Any, memo: Any = None) -> Any:
        return self.copy("K")

    __deepcopy__ = __copy__

    def _index(self: Any, key: Any) -> Any:
        """`__getitem__`."""
        if type(key) is int and type(array := self._array) is np.ndarray and array.ndim == 1:
            return array[key]
        if isinstance(key, StandinBase) and (selection := self._get_selection(key)) is not None:
            return selection
        trace, index = self._trace, shapes.basic_index(key)
        if index is None or not trace.is_open or not (self._chosen is None or trace.resolve(self)):
            return self._call("__getitem__", masks.get, key)
        result = shapes.view(trace, self, lambda array: array[index])
        if result.ndim or len(index) == (len(key) if type(key) is tuple else 1):
            return result
        trace.count_read()
        if type(array := views.memory(result)) is np.ndarray:
            return array[()]
        element = trace.lazy(trace.expr(result), True)
        return trace.deliver(element) if trace.reads_scalars else element

    def __bool__(self: Any) -> bool:
        return bool(self._trace.check(self, "needs a bool"))

    def __reduce_ex__(self: Any, protocol: Any) -> Any:
        return operator.getitem, ([self._value("needs a value to pickle")], 0)


class _Scalar:
    def __hash__(self: Any) -> int:
        return hash(self._value("needs a hash"))


class _Index:
    def __index__(self: Any) -> int:
        if self._chosen is None and self.ndim > 1 and self.dtype == bool and not self.size:
            # NumPy asks this of an index that is not its own array, and then takes an empty one for integers.
            self._trace.surrender(self)
        if self.ndim or self.dtype.kind not in "iu":
            raise TypeError("only integer scalar arrays can be converted to a scalar index")
        # NumPy's own code keeps shapes in arrays.
        read = self._trace.check if self._trace.is_delegating else type(self)._value
        return operator.index(read(self, "needs an index"))


class _Array:
    __hash__: Any = None
    # Unlike the extension's own, this makes it a sequence to compiled code.
    __getitem__ = StandinBase._get_item
    __setitem__ = StandinBase._set_item

    def __len__(self: Any) -> int:
        if not (shape := self.shape):
            raise TypeError("len() of unsized object")
        return shape[0]

    def __iter__(self: Any) -> Iterator[Any]:
        return map(self._get_item, range(len(self)))

    def _assign(self: Any, key: Any, value: Any) -> None:
        if not (isinstance(key, StandinBase) and self._put_selection(key, value)):
            self._call(
                "__setitem__", masks.put if shapes.basic_index(key) is None else _put_basic, key, value
            )

    def fill(self: Any, value: Any) -> None:
        self._call("fill", _fill, value)

    def sort(self: Any, *args: Any, **kwargs: Any) -> None:
        self._call("sort", _sort, *args, **kwargs)

    def resize(self: Any, *args: Any, **kwargs: Any) -> None:
        self._trace.note_break("ndarray.resize", [self])
        self._trace.lend(self)
        self._trace.settle_views()
        # NumPy counts the references to the array, to be sure that nothing reads it, and would count ours.
        self._expr, self._is_own, alone = None, False, [object()]
        if sys.getrefcount(self._array) == sys.getrefcount(alone[0]):
            kwargs["refcheck"] = False
        self._array.resize(*args, **kwargs)


@arranging
def _put_basic(trace: NumpyTrace, array: Any, key: Any, value: Any) -> None:
    index = shapes.basic_index(key) or ()
    is_whole = key is ... or (type(key) is slice and key == slice(None) and array.ndim > 0)
    target = array if is_whole else shapes.view(trace, array, lambda it: it[index])
    is_element = not target.ndim and len(index) > (len(key) if type(key) is tuple else 1)
    if is_element and np.ndim(value):
        raise Unsupported
    write(trace, target, value)


@arranging
def _fill(trace: NumpyTrace, array: Any, value: Any) -> None:
    if not np.isscalar(value):
        raise Unsupported
    write(trace, array, value)


@whole
@arranging
def _sort(trace: NumpyTrace, array: Any, axis: int = -1, *args: Any, **kwargs: Any) -> None:
    write(trace, array, HANDLERS[np.sort](trace, array, operator.index(axis), *args, **kwargs))


def name_of(ufunc: np.ufunc) -> str:
    name = ufunc.__name__
    is_scipys = getattr(sys.modules.get("scipy.special._ufuncs"), name, None) is ufunc
    return f"scipy.special.{name}" if is_scipys else frames.name_of(ufunc)


def _in_place(ufunc: np.ufunc, name: str) -> Callable[[Any, Any], Any]:
    def in_place(self: Any, other: Any) -> Any:
        trace = self._trace
        try:
            result = trace.call(ufunc, self, other) if self._array is None else None
            if result is not None and self._absorb(result):
                return self
        except ValueError:
            pass  # The longer way finds NumPy's own error.
        result = trace.traced(ufunc, handler_of(ufunc), (self, other), {"out": (self,)})
        if result is NotImplemented:
            return trace.fall_back(name_of(ufunc), getattr(operator, name), (self, other), {})
        return result

    return in_place


def _traced(name: str, handler: Handler) -> Callable[..., Any]:
    own, label = method(name), f"ndarray.{name}"
    return lambda self, /, *args, **kwargs: self._trace.dispatch(own, handler, (self, *args), kwargs, label)


def _of_all(name: str, traced: Callable[..., Any]) -> Callable[..., Any]:
    """A method that can take NumPy less time than `dispatch` takes to hand it over."""
    own = getattr(np.ndarray, name)

    def of_all(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        is_bare = not (args or kwargs or self._trace.report or self._trace.reads_scalars)
        result = self._on_memory(own, LARGE) if is_bare else None
        return traced(self, *args, **kwargs) if result is None else result

    return of_all


def _sum(self: Any, /, *args: Any, **kwargs: Any) -> Any:
    total = None if args or kwargs else self._noted_total()
    return _COMMON["sum"](self, *args, **kwargs) if total is None else total


def _breaking(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda self, *args: function(self._value(f"needs {function.__name__}()"), *args)


def _as_text(function: Callable[..., str]) -> Callable[..., str]:
    """A check, so that a library can word its complaint about a value."""

    def as_text(self: Any, *args: Any) -> str:
        value = self._trace.check(self, "needs text")
        return function(float(value) if self._is_weak else value, *args)

    return as_text


def _assignable(name: str) -> property:
    def assign(self: Any, value: Any) -> None:
        self._trace.note_break(f"an assignment to ndarray.{name}", [self, *filter(_is_standin, [value])])
        self._trace.lend(self)
        self._trace.settle_views()
        self._is_own = False
        setattr(self._trace.real(self), name, value._trace.real(value) if _is_standin(value) else value)

    return vars(_Common).get(name, property(lambda self: self.__getattr__(name))).setter(assign)


def _is_standin(value: Any) -> bool:
    return isinstance(value, StandinBase)


def _conversions(*functions: Callable[..., Any]) -> dict[str, Any]:
    return {f"__{function.__name__}__": _breaking(function) for function in functions}


def _members(methods: type) -> dict[str, Any]:
    return {
        name: it
        for name, it in vars(methods).items()
        if hasattr(it, "__get__") or name in ("__hash__", "device")
    }


def _install(kind: type, members: dict[str, Any]) -> None:
    for name, member in members.items():
        if name not in ("__dict__", "__weakref__"):
            setattr(kind, name, member)


_COMMON = _members(_Common) | _conversions(int, float, complex)
_COMMON |= {f"__{it.__name__}__": _as_text(it) for it in (str, repr, format)}
_COMMON |= {name: _traced(name, handler) for name, handler in _METHODS.items()}
_SCALAR = _COMMON | _members(_Scalar) | _conversions(round, math.trunc)
_ARRAY = _COMMON | _members(_Array) | _members(_Index) | _conversions(operator.contains) | {"sum": _sum}
_ARRAY |= {name: _of_all(name, _COMMON[name]) for name in ("all", "any", "argmax", "argmin", "max", "min")}
_ARRAY |= {name: _assignable(name) for name in ("dtype", "flat", "imag", "real", "shape", "strides")}
_ARRAY |= {f"__i{name}__": _in_place(ufunc, f"__i{name}__") for ufunc, name in ARITHMETIC.items()}

KINDS = (ArrayStandin, ScalarStandin, IntegerStandin)
for _kind, _added in zip(KINDS, (_ARRAY, _SCALAR, _SCALAR | _members(_Index)), strict=True):
    _install(_kind, _added)


def subclasses(methods: type) -> tuple[type, ...]:
    """Classes like `KINDS`, for another front, with some methods of its own."""
    return tuple(type(kind.__name__, (methods, kind), {"__module__": methods.__module__}) for kind in KINDS)

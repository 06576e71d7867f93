"""How each function of PyTorch's is traced."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import torch
from torch import Tensor
from torch.nn import functional

from stegun import _core
from stegun._core import Expr
from stegun.torch import _operator
from stegun.torch._calling import check_order
from stegun.torch._launch import cast, name_of
from stegun.torch._promotion import OPS, floating, promote, widened
from stegun.torch._trace import Pending, Trace, Value

Handler = Callable[..., Any]
Function = TypeVar("Function", bound=Callable[..., Tensor])

# Each takes the trace and then the call's own arguments. TypeError or ValueError means a break.
HANDLERS: dict[Any, Handler] = {}
# Each does what its key does, by calls that are traced in turn.
SPELLED_OUT: dict[Any, Callable[..., Any]] = {}


def named(names: str) -> list[Any]:
    """Every function and method of PyTorch's with one of these names."""
    spaces = (torch, Tensor, torch.special, functional)
    return [
        found for name in names.split() for space in spaces if callable(found := getattr(space, name, None))
    ]


# These need no data.
METADATA = {
    *named("dim size numel is_floating_point is_complex result_type broadcast_shapes __len__ __hash__"),
    *(getattr(Tensor, name).__get__ for name in ("shape", "dtype", "device", "ndim", "layout")),
    *(getattr(Tensor, f"is_{name}").__get__ for name in ("cpu", "cuda", "meta", "nested")),
}


def handles(names: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        HANDLERS.update(dict.fromkeys(named(names), handler))
        return handler

    return register


def spells_out(names: str) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        SPELLED_OUT.update(dict.fromkeys(named(names), function))
        return function

    return register


def _plain_op(name: str, trace: Trace, *operands: Any) -> Pending:
    if (order := OPS[name].order) is not None and order < len(operands):
        check_order(name, operands[order])
    return trace.op(name, *operands)


def _float_op(name: str, trace: Trace, *operands: Any) -> Pending:
    """An op whose integer form differs from PyTorch's, which raises on a division by zero."""
    if not promote(operands).is_floating_point:
        raise TypeError("integers")
    return trace.op(name, *operands)


# The table's names are PyTorch's too, but for the further ones here and the handlers below.
_OTHER_NAMES = {
    "absolute": "abs __abs__",
    "negative": "neg __neg__",
    "multiply": "mul",
    "equal": "eq __eq__",
    "not_equal": "ne __ne__",
    "less": "lt __lt__",
    "less_equal": "le __le__",
    "greater": "gt __gt__",
    "greater_equal": "ge __ge__",
    "bitwise_and": "__and__ __rand__",
    "bitwise_or": "__or__ __ror__",
    "bitwise_xor": "__xor__ __rxor__",
    "invert": "bitwise_not __invert__",
    "trunc": "fix",
    "gammaln": "lgamma",
    "multigammaln": "mvlgamma",
    "gammainc": "igamma",
    "gammaincc": "igammac",
    "arctan2": "atan2",
    **{f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
}
# PyTorch means something else by these.
_FALSE_FRIENDS = {"equal", "select", "positive", "clamp", "logit"}
for _name, _op in OPS.items():
    _own = "" if _name in _FALSE_FRIENDS else _name
    _is_division = _name in ("floor_divide", "remainder", "fmod")
    handles(f"{_own} {_OTHER_NAMES.get(_name, '')}")(
        partial(_float_op if _is_division else _plain_op, _op.name)
    )
handles("__floordiv__")(partial(_float_op, "floor_divide"))
handles("__mod__")(partial(_float_op, "remainder"))
handles("__rdiv__ __rtruediv__")(lambda trace, a, b: trace.op("divide", b, a))
handles("__rsub__ rsub")(lambda trace, a, b: trace.op("subtract", b, a))
handles("__rpow__")(lambda trace, a, b: _power(trace, b, a))
handles("rsqrt")(lambda trace, x: trace.op("reciprocal", trace.op("sqrt", x)))
handles("reciprocal")(lambda trace, x: trace.op("reciprocal", _convert(trace, x, floating(x.dtype))))
handles("sign")(lambda trace, x: trace.op("select", trace.op("isnan", x), 0, trace.op("sign", x)))
handles("logsigmoid")(lambda trace, x: trace.op("log_expit", x))
HANDLERS[Tensor.polygamma] = lambda trace, x, n: _plain_op("polygamma", trace, n, x)


def _requires_grad(trace: Trace, input: Tensor) -> bool:
    return input.value.node.varies if type(input) is Pending else input.requires_grad


HANDLERS[Tensor.requires_grad.__get__] = _requires_grad  # type: ignore[attr-defined]


def _apply(trace: Trace, name: str, tensors: list[Tensor], dtype: torch.dtype, path: list[int]) -> Pending:
    if path:
        raise TypeError("a backward pass is running")
    return trace.emit(lambda *nodes: _operator.build(name, nodes, dtype, path), tensors, dtype)


HANDLERS[_operator.operator] = _apply


def _scaled(name: str, trace: Trace, input: Tensor, other: Any, *, alpha: float = 1) -> Pending:
    if alpha != 1:
        other = trace.op("multiply", other, alpha) if isinstance(other, Tensor) else other * alpha
    return trace.op(name, input, other)


handles("add")(partial(_scaled, "add"))
handles("sub subtract")(partial(_scaled, "subtract"))


@handles("div divide true_divide __truediv__")
def _divide(trace: Trace, input: Tensor, other: Any, *, rounding_mode: str | None = None) -> Pending:
    if rounding_mode is not None:
        raise TypeError("rounding")
    return trace.op("divide", input, other)


@handles("pow __pow__")
def _power(trace: Trace, input: Any, exponent: Any) -> Pending:
    if type(exponent) in (int, float) and isinstance(input, Tensor):
        x = _convert(trace, input, promote([input, exponent]))
        if exponent in (2, 3):
            square = trace.op("square", x)
            return square if exponent == 2 else trace.op("multiply", square, x)
        if exponent == 0.5:
            return trace.op("sqrt", x)
    return _float_op("power", trace, input, exponent)


@handles("where")
def _where(trace: Trace, condition: Tensor, input: Any, other: Any) -> Pending:
    if getattr(condition, "dtype", None) != torch.bool:
        raise TypeError("the condition is not bool")
    return trace.op("select", condition, input, other)


HANDLERS[Tensor.where] = lambda trace, input, condition, other: _where(trace, condition, input, other)


@handles("masked_fill")
def _masked_fill(trace: Trace, input: Tensor, mask: Tensor, value: Any) -> Pending:
    result = _where(trace, mask, value, input)
    if result.dtype != input.dtype or getattr(value, "ndim", 0):
        raise TypeError("the value does not fit")
    return result


@handles("nan_to_num")
def _nan_to_num(
    trace: Trace,
    input: Tensor,
    nan: float | None = None,
    posinf: float | None = None,
    neginf: float | None = None,
) -> Pending:
    limits = torch.finfo(input.dtype)
    result = trace.op("select", trace.op("isnan", input), float(nan or 0), input)
    for infinity, value, default in ((math.inf, posinf, limits.max), (-math.inf, neginf, limits.min)):
        is_replaced = trace.op("equal", input, infinity)
        result = trace.op("select", is_replaced, default if value is None else float(value), result)
    return result


@handles("relu")
def _relu(trace: Trace, input: Tensor, inplace: bool = False) -> Pending:
    if inplace:
        raise TypeError("in place")
    return trace.op("select", trace.op("less_equal", input, 0), 0, input)


@handles("silu")
def _silu(trace: Trace, input: Tensor, inplace: bool = False) -> Pending:
    if inplace:
        raise TypeError("in place")
    return _float_op("multiply", trace, input, trace.op("expit", input))


@handles("gelu")
def _gelu(trace: Trace, input: Tensor, approximate: str = "none") -> Pending:
    if approximate != "none":
        raise TypeError("approximate")
    return trace.op("multiply", input, _float_op("ndtr", trace, input))


@handles("softplus")
def _softplus(trace: Trace, input: Tensor, beta: float = 1.0, threshold: float = 20.0) -> Pending:
    scaled = trace.op("multiply", input, -beta)
    smooth = trace.op("divide", _float_op("log_expit", trace, scaled), -beta)
    return trace.op("select", trace.op("less", scaled, -threshold), input, smooth)


def _convert(trace: Trace, input: Tensor, dtype: torch.dtype) -> Tensor:
    return input if input.dtype == dtype else trace.emit(lambda node: cast(node, dtype), [input], dtype)


@handles("to")
def _to(trace: Trace, input: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    dtype = input.dtype
    for value in (*args, *kwargs.values()):
        if isinstance(value, torch.dtype):
            dtype = value
        elif isinstance(value, Tensor) and value.device == input.device:
            dtype = value.dtype
        elif not isinstance(value, str | torch.device) or torch.device(value) != input.device:
            raise TypeError("not only a dtype")
    return _convert(trace, input, dtype)


handles("type_as")(_to)
handles("clone")(lambda trace, input: trace.emit(lambda node: node, [input], input.dtype))
for _name in ("half", "bfloat16", "float", "double", "int", "long", "bool"):
    handles(_name)(partial(_convert, dtype=getattr(torch, _name)))


@handles("full_like")
def _full_like(
    trace: Trace, input: Tensor, fill_value: float, *, dtype: torch.dtype | None = None
) -> Pending:
    if not isinstance(fill_value, int | float):
        raise TypeError("not a number")
    dtype = dtype or input.dtype
    node = _core.tensor_constant(fill_value, name_of(dtype)).broadcast_to(input.shape)
    return trace.emit(lambda _: node, [input], dtype)


handles("zeros_like")(partial(_full_like, fill_value=0))
handles("ones_like")(partial(_full_like, fill_value=1))


def _axes(input: Tensor, dim: Any) -> list[int]:
    rank = input.dim()
    axes = list(dim or range(rank)) if isinstance(dim, Sequence | None) else [dim]
    if not all(type(axis) is int and -rank <= axis < rank for axis in axes):
        raise ValueError("no such axis")
    return [axis % rank for axis in axes]


def _reduce(name: str, trace: Trace, input: Tensor, dim: Any = None, keepdim: bool = False) -> Pending:
    axes = _axes(input, dim)
    return trace.emit(lambda node: node.reduce(name, axes, keepdim), [input], input.dtype)


@handles("sum")
def _sum(
    trace: Trace, input: Tensor, dim: Any = None, keepdim: bool = False, *, dtype: Any = None
) -> Pending:
    dtype = dtype or (input.dtype if input.is_floating_point() else torch.int64)
    return _reduce("sum", trace, _convert(trace, input, dtype), dim, keepdim)


@handles("mean")
def _mean(
    trace: Trace, input: Tensor, dim: Any = None, keepdim: bool = False, *, correction: float = 0
) -> Tensor:
    if not input.is_floating_point():
        raise TypeError("integers")
    count = max(0, math.prod(input.shape[axis] for axis in _axes(input, dim)) - correction)
    total = _sum(trace, input, dim, keepdim, dtype=torch.float64)
    return _convert(trace, trace.op("divide", total, count), input.dtype)


@handles("dot matmul __matmul__")
def _dot(trace: Trace, input: Tensor, other: Tensor) -> Tensor:
    if not (isinstance(other, Tensor) and input.dim() == 1):
        raise TypeError("not two vectors")
    if (input.shape, input.dtype) != (other.shape, other.dtype) or input.dtype == torch.bool:
        raise TypeError("the vectors differ")
    wide = _convert(trace, input, widened(input.dtype))
    return _convert(trace, _reduce("sum", trace, trace.op("multiply", wide, other)), input.dtype)


@handles("var")
def _var(
    trace: Trace,
    input: Tensor,
    dim: Any = None,
    unbiased: bool = True,
    keepdim: bool = False,
    *,
    correction: float | None = None,
) -> Tensor:
    correction = int(unbiased) if correction is None else correction
    wide = _convert(trace, input, torch.float64 if input.is_floating_point() else input.dtype)
    squares = trace.op("square", trace.op("subtract", wide, _mean(trace, wide, dim, True)))
    return _convert(trace, _mean(trace, squares, dim, keepdim, correction=correction), input.dtype)


def _extreme(name: str, trace: Trace, input: Tensor, other: Any = None) -> Pending:
    if other is not None and not isinstance(other, Tensor):
        raise TypeError("indices are wanted")
    return _reduce(name, trace, input) if other is None else trace.op(f"{name}imum", input, other)


def _truth(name: str, trace: Trace, input: Tensor, dim: Any = None, keepdim: bool = False) -> Pending:
    if input.dtype != torch.bool or dim == ():
        raise TypeError("not bool")
    return _reduce(name, trace, input, dim, keepdim)


handles("std")(lambda trace, *args, **kwargs: trace.op("sqrt", _var(trace, *args, **kwargs)))
for _name, _logical in (("min", "all"), ("max", "any")):
    handles(f"a{_name}")(partial(_reduce, _name))
    handles(_name)(partial(_extreme, _name))
    handles(_logical)(partial(_truth, _name))


def _is_basic(index: Any) -> bool:
    parts = index if type(index) is tuple else (index,)
    ends = [
        end
        for part in parts
        for end in ((part.start, part.stop, part.step) if type(part) is slice else (part,))
    ]
    return all(end is None or end is ... or type(end) is int for end in ends)


def _view(function: Callable[..., Tensor], trace: Trace, input: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    """A view of a plain tensor is simply taken. One of a pending tensor is taken again later."""
    is_advanced = function is Tensor.__getitem__ and not _is_basic(*args)
    if is_advanced or any(isinstance(it, torch.dtype) for it in (*args, *kwargs.values())):
        raise TypeError("not a view of the same elements")
    if type(input) is not Pending:
        return function(input, *args, **kwargs)
    phantom = function(torch.empty(input.shape, device="meta"), *args, **kwargs)
    shape, strides = phantom.shape, phantom.stride()
    distinct = [
        min(length, 1) if stride == 0 else length for length, stride in zip(shape, strides, strict=True)
    ]

    def build(node: Expr) -> Expr:
        return node.view(distinct, phantom.storage_offset(), strides).broadcast_to(shape)

    is_detach = function.__name__ == "detach"
    with torch.set_grad_enabled(torch.is_grad_enabled() and not is_detach):
        view = trace.emit((lambda node: node) if is_detach else build, [input], input.dtype)
    # The base may not be laid out as PyTorch would have done it.
    again = Tensor.reshape if function is Tensor.view else function
    view.replay, input.is_viewed = lambda: again(input, *args, **kwargs), True
    return view


for _function in (
    *named("broadcast_to swapaxes unflatten"),
    *named("__getitem__ detach expand flatten movedim permute reshape squeeze t transpose unsqueeze view"),
    Tensor.T.__get__,  # type: ignore[attr-defined]
    Tensor.mT.__get__,  # type: ignore[attr-defined]
):
    HANDLERS[_function] = partial(_view, _function)
for _name in ("expand", "reshape", "view"):
    spells_out(f"{_name}_as")(lambda input, other, name=_name: getattr(input, name)(other.shape))


def _overwrite(handler: Handler, trace: Trace, target: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    """Gives a pending tensor a new value, if no other tensor would have to change with it."""
    if type(target) is not Pending or target.is_viewed or target.replay is not None:
        raise TypeError("it has memory, or shares it")
    if target.value.node.varies and not torch.is_grad_enabled():
        raise TypeError("it keeps its history")
    result = handler(trace, target, *args, **kwargs)
    if (
        result.shape != target.shape
        or result.device != target.device
        or not torch.can_cast(result.dtype, target.dtype)
    ):
        raise ValueError("the result does not fit")
    value: Value = _convert(trace, result, target.dtype).value  # type: ignore[attr-defined]
    target.value = value
    return target


for _function, _handler in list(HANDLERS.items()):
    _name = getattr(_function, "__name__", "")
    if _function is getattr(Tensor, _name, None) and getattr(_handler, "func", None) is not _view:
        handles(f"{_name}_")(partial(_overwrite, _handler))


def _assign(trace: Trace, input: Tensor, mask: Tensor, value: Any) -> Pending:
    if getattr(mask, "shape", None) != input.shape:
        raise TypeError("not a whole mask")
    return _masked_fill(trace, input, mask, value)


handles("__setitem__")(partial(_overwrite, _assign))

"""`torch.ops.stegun.apply`: every element-wise op, and every derivative of one, as a single PyTorch operator.

`apply(name, tensors, dtype, path)` with an empty path is the op. Each index added to the path takes one more
tensor, and gives that tensor times the derivative of the previous function in the tensor with that index. The
result is element-wise again, so the same operator serves backward and forward mode, at every order.
"""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad

from stegun import _core
from stegun._core import Expr
from stegun.torch._launch import cast, launch, name_of, read
from stegun.torch._promotion import OPS, common_device, widened
from stegun.torch._state import is_eager, is_transforming, needs_gradient

op = Expr.apply


def _limited_logit(x: Expr, low: Expr, high: Expr) -> Expr:
    # This is not `clamp`: when eps is above 1/2, an x below it stays at eps.
    return op("logit", op("select", op("less", x, low), low, op("select", op("greater", x, high), high, x)))


# Functions that are several ops, but one launch and one rounding.
_FORMULAS: dict[str, Callable[..., Expr]] = {
    "limited_logit": _limited_logit,
    "round_to_fraction": lambda x, scale: op("divide", op("rint", op("multiply", x, scale)), scale),
    "round_to_multiple": lambda x, scale: op("multiply", op("rint", op("divide", x, scale)), scale),
}


def build(name: str, operands: Sequence[Expr], dtype: torch.dtype, path: Sequence[int]) -> Expr:
    """The node of the operator's result."""
    order = None if name in _FORMULAS else OPS[name].order
    nodes = [node if index == order else cast(node, widened(dtype)) for index, node in enumerate(operands)]
    nodes = [node.variable() if index in path else node for index, node in enumerate(nodes)]
    arity = len(nodes) - len(path)
    result = _FORMULAS[name](*nodes[:arity]) if name in _FORMULAS else op(name, *nodes[:arity])
    for index, factor in zip(path, nodes[arity:], strict=True):
        (result,) = _core.gradients([op("multiply", factor, result)], [nodes[index]])
    return cast(result, dtype)


def broadcast_shape(tensors: Sequence[Tensor]) -> torch.Size:
    first, *others = [tensor.shape for tensor in tensors if tensor.dim()] or [torch.Size()]
    return torch.broadcast_shapes(first, *others) if others else first


def _allocate(name: str, tensors: Sequence[Tensor], dtype: torch.dtype, path: Sequence[int]) -> Tensor:
    """The result's tensor, laid out like the first input that has its shape."""
    if any(tensor.layout != torch.strided for tensor in tensors):
        raise TypeError(f"{name} does not take sparse tensors: convert them with .to_dense()")
    shape, device = broadcast_shape(tensors), common_device(tensors)
    for tensor in tensors:
        if tensor.shape == shape:
            return torch.empty_like(tensor, dtype=dtype, device=device)
    return torch.empty(shape, dtype=dtype, device=device)


def _layout(tensor: Tensor) -> tuple[int, str, Sequence[int], Sequence[int]]:
    return tensor.data_ptr(), name_of(tensor.dtype), tensor.shape, tensor.stride()


def compute_into(
    out: Tensor, name: str, tensors: Sequence[Tensor], dtype: torch.dtype, path: Sequence[int]
) -> None:
    """Runs the operator into a dense tensor of its shape, which overlaps no input."""
    if out.is_cpu and name in OPS and not path and out.dtype == dtype and out.dim() <= _core.MAX_RANK:
        _core.out_kernel(name, name_of(dtype), [_layout(tensor) for tensor in tensors], _layout(out))
        return
    if not out.is_contiguous():
        axes = out.dim_order()
        tensors = [tensor.expand_as(out).permute(axes) if tensor.dim() else tensor for tensor in tensors]
        out = out.permute(axes)
    nodes = [
        read(slot, tensor).broadcast_to(out.shape if path else tensor.shape)
        for slot, tensor in enumerate(tensors)
    ]
    launch([cast(build(name, nodes, dtype, path), out.dtype)], dict(enumerate(tensors)), out.device, out)


def _compute(name: str, tensors: Sequence[Tensor], dtype: torch.dtype, path: Sequence[int]) -> Tensor:
    out = _allocate(name, tensors, dtype, path)
    compute_into(out, name, tensors, dtype, path)
    return out


def _batch_first(tensors: Sequence[Tensor], axes: Sequence[int | None]) -> list[Tensor]:
    """The tensors with their batch axis first, and ahead of every axis that broadcasts."""
    pairs = list(zip(tensors, axes, strict=True))
    rank = max(tensor.dim() - (axis is not None) for tensor, axis in pairs)
    return [
        tensor
        if axis is None
        else tensor.movedim(axis, 0)[(slice(None), *[None] * (rank + 1 - tensor.dim()))]
        for tensor, axis in pairs
    ]


def _vmap(_: Any, axes: Any, name: str, tensors: list[Tensor], dtype: torch.dtype, path: list[int]) -> Any:
    return operator(name, _batch_first(tensors, axes[1]), dtype, path), 0


def _remember(ctx: Any, inputs: Any, output: Tensor) -> None:
    ctx.operation, tensors, ctx.dtype, ctx.path = inputs
    ctx.save_for_backward(*tensors)


def _times_slope(ctx: Any, tensors: Sequence[Tensor], index: int, factor: Tensor) -> Tensor:
    if ctx.dtype.is_complex:
        raise NotImplementedError(f"stegun cannot differentiate {ctx.operation} of a complex argument")
    if torch._C._functorch.is_legacy_batchedtensor(factor):
        # The batching of `is_grads_batched` cannot reach into a list of tensors.
        slope = _times_slope(ctx, tensors, index, torch.ones((), device="cpu"))
        return factor * torch.where((factor == 0) & ~slope.isfinite(), 0, slope)
    return apply(ctx.operation, [*tensors, factor], ctx.dtype, [*ctx.path, index])


def _pull_back(ctx: Any, cotangent: Tensor, needed: Sequence[bool]) -> list[Tensor | None]:
    tensors = ctx.saved_tensors
    return [
        _times_slope(ctx, tensors, index, cotangent).sum_to_size(tensor.shape).to(tensor.dtype)
        if is_needed
        else None
        for index, (tensor, is_needed) in enumerate(zip(tensors, needed, strict=True))
    ]


def _backward(ctx: Any, cotangent: Tensor) -> Any:
    # PyTorch takes an empty list for one of tensors, and wants a list of gradients back.
    return None, _pull_back(ctx, cotangent, ctx.needs_input_grad[1]), None, None if ctx.path else []


_library = torch.library.Library("stegun", "FRAGMENT")
_library.define(
    "apply(str name, Tensor[] tensors, ScalarType dtype, int[] path) -> Tensor",
    tags=[torch.Tag.pt2_compliant_tag],
)
operator = torch.ops.stegun.apply.default
# `register_kernel` would import the compiler, which takes seconds, at the first call.
_library.impl("apply", _compute, "CompositeExplicitAutograd")
torch.library.register_fake(operator, _allocate, lib=_library)
torch.library.register_vmap(operator, _vmap, lib=_library)
torch.library.register_autograd(operator, _backward, setup_context=_remember, lib=_library)


class _Transformable(torch.autograd.Function):
    """The operator for forward mode and `torch.func`, whose rules an operator cannot carry itself."""

    @staticmethod
    def forward(name: str, dtype: torch.dtype, path: str, *tensors: Tensor) -> Tensor:
        return operator(name, tensors, dtype, [ord(index) for index in path])

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Tensor) -> None:
        name, dtype, path, *tensors = inputs
        _remember(ctx, (name, tensors, dtype, [ord(index) for index in path]), output)
        ctx.save_for_forward(*tensors)
        ctx.set_materialize_grads(False)

    @staticmethod
    def backward(ctx: Any, cotangent: Tensor | None) -> Any:
        needed = [is_needed and cotangent is not None for is_needed in ctx.needs_input_grad[3:]]
        return None, None, None, *_pull_back(ctx, cotangent, needed)  # type: ignore[arg-type]

    @staticmethod
    def vmap(_: Any, axes: Any, name: str, dtype: torch.dtype, path: str, *tensors: Tensor) -> Any:
        return _Transformable.apply(name, dtype, path, *_batch_first(tensors, axes[3:])), 0

    @staticmethod
    def jvp(ctx: Any, *tangents: Tensor | None) -> Any:
        # Forward mode is off in here, which would make an outer `jvp` of this one silently zero.
        with forward_ad._set_fwd_grad_enabled(True):
            primals = [forward_ad.unpack_dual(tensor).primal for tensor in ctx.saved_tensors]
            first, *others = (
                _times_slope(ctx, primals, index, tangent)
                for index, tangent in enumerate(tangents[3:])
                if tangent is not None
            )
            return sum(others, first)


class _Eager(torch.autograd.Function):
    """The operator for plain backward mode, at a fraction of the dispatcher's cost."""

    @staticmethod
    def forward(ctx: Any, name: str, dtype: torch.dtype, path: Sequence[int], *tensors: Tensor) -> Tensor:
        output = _compute(name, tensors, dtype, path)
        _remember(ctx, (name, tensors, dtype, path), output)
        return output

    backward = staticmethod(_Transformable.backward)


def apply(name: str, tensors: Sequence[Tensor], dtype: torch.dtype, path: Sequence[int] = ()) -> Tensor:
    """The operator, under any of PyTorch's transforms."""
    if is_eager(tensors):
        if needs_gradient(tensors):
            return _Eager.apply(name, dtype, path, *tensors)
        return _compute(name, tensors, dtype, path)
    # The compiler refuses a Function that has a `jvp`.
    if not torch.compiler.is_compiling() and is_transforming():
        # `torch.func` would take a list of indices apart, but leaves a string whole.
        return _Transformable.apply(name, dtype, "".join(map(chr, path)), *tensors)
    return operator(name, tensors, dtype, path)

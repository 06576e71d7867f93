"""`torch.ops.stegun.apply`: every element-wise op, and every derivative of one, as a single PyTorch operator.

`apply(name, tensors, dtype, path)` with an empty path is the op. Each index added to the path takes one more
tensor, and gives that tensor times the derivative of the previous function in the tensor with that index. The
result is element-wise again, so the same operator serves backward and forward mode, at every order.
"""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch._functorch.utils import enable_single_level_autograd_function
from torch.autograd import forward_ad
from torch.autograd.function import _SingleLevelFunction
from torch.overrides import handle_torch_function

from stegun import _core
from stegun._core import Expr, Unsupported
from stegun.fronts.torch.handlers import HANDLERS
from stegun.fronts.torch.handlers.elementwise import limited_logit
from stegun.fronts.torch.launch import NAMES, cast, launch_into, read
from stegun.fronts.torch.promotion import KINDS, OPS, common_device, widened
from stegun.fronts.torch.state import is_eager, is_intercepted, needs_gradient
from stegun.fronts.torch.trace import TorchTrace, broadcasting

op = Expr.apply

# Functions that are several ops, but one launch and one rounding.
_FORMULAS: dict[str, Callable[..., Expr]] = {
    "limited_logit": limited_logit,
    "round_to_fraction": lambda x, scale: op("rint", x * scale) / scale,
    "round_to_multiple": lambda x, scale: op("rint", x / scale) * scale,
}


def build(name: str, operands: Sequence[Expr], dtype: torch.dtype, path: Sequence[int]) -> Expr:
    """The node of the operator's result."""
    kinds, wide = dict(enumerate(KINDS.get(name, ()))), widened(dtype)
    nodes = [
        node
        if kinds.get(index) == "order"
        else cast(node, wide.to_real() if kinds.get(index) == "real" else wide)
        for index, node in enumerate(operands)
    ]
    nodes = [node.variable() if index in path else node for index, node in enumerate(nodes)]
    arity = len(nodes) - len(path)
    result = _FORMULAS[name](*nodes[:arity]) if name in _FORMULAS else op(name, *nodes[:arity])
    for index, factor in zip(path, nodes[arity:], strict=True):
        if dtype.is_complex:
            (slope,) = _core.push_forward([result], [nodes[index]], [Expr.number(1, NAMES[wide])])
            result = op("chain", cast(factor, wide), slope or Expr.number(0, NAMES[wide]))
        else:
            (result,) = _core.gradients([op("multiply", factor, result)], [nodes[index]])
    return cast(result, dtype)


def broadcast_shape(tensors: Sequence[Tensor]) -> torch.Size:
    first, *others = [tensor.shape for tensor in tensors if tensor.dim()] or [torch.Size()]
    return torch.broadcast_shapes(first, *others) if others else first


def _is_surely_equal(a: int | torch.SymInt, b: int | torch.SymInt) -> bool:
    if isinstance(is_equal := a == b, bool):
        return is_equal
    from torch.fx.experimental.symbolic_shapes import statically_known_true  # It is slow to import.

    return statically_known_true(is_equal)


def _allocate(name: str, tensors: Sequence[Tensor], dtype: torch.dtype, path: Sequence[int]) -> Tensor:
    """The result's tensor, laid out like the first input that has its shape."""
    if any(tensor.layout != torch.strided for tensor in tensors):
        raise TypeError(f"{name} does not take sparse tensors: convert them with .to_dense()")
    shape, device = broadcast_shape(tensors), common_device(tensors)
    for tensor in tensors:
        # Comparing sizes that are symbolic would tie an exported program to the answer.
        if tensor.dim() == len(shape) and all(map(_is_surely_equal, tensor.shape, shape)):
            return torch.empty_like(tensor, dtype=dtype, device=device)
    return torch.empty(shape, dtype=dtype, device=device)


def _layout(tensor: Tensor) -> tuple[int, str, Sequence[int], Sequence[int]]:
    return tensor.data_ptr(), NAMES[tensor.dtype], tensor.shape, tensor.stride()


def compute_into(
    out: Tensor, name: str, tensors: Sequence[Tensor], dtype: torch.dtype, path: Sequence[int]
) -> None:
    """Runs the operator into a dense tensor of its shape, which overlaps no input."""
    if out.is_cpu and name in OPS and not path and out.dtype == dtype and out.dim() <= _core.MAX_RANK:
        _core.out_kernel(name, NAMES[dtype], [_layout(tensor) for tensor in tensors], _layout(out))
        return
    if not out.is_contiguous():
        axes = out.dim_order()
        tensors = [tensor.expand_as(out).permute(axes) if tensor.dim() else tensor for tensor in tensors]
        out = out.permute(axes)
    nodes = [read(tensor).broadcast_to(out.shape if path else tensor.shape) for tensor in tensors]
    launch_into([out], [cast(build(name, nodes, dtype, path), out.dtype)], [None])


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


def _remember(
    ctx: Any, name: str, tensors: Sequence[Tensor], dtype: torch.dtype, path: Sequence[int]
) -> None:
    ctx.operation, ctx.dtype, ctx.path = name, dtype, path
    ctx.save_for_backward(*tensors)
    ctx.set_materialize_grads(False)


def _times_slope(ctx: Any, tensors: Sequence[Tensor], index: int, factor: Tensor) -> Tensor:
    if torch._C._functorch.is_legacy_batchedtensor(factor):
        # The batching of `is_grads_batched` cannot reach into a list of tensors.
        slope = _times_slope(ctx, tensors, index, torch.ones((), device="cpu"))
        return factor * torch.where((factor == 0) & ~slope.isfinite(), 0, slope)
    return apply(ctx.operation, [*tensors, factor], ctx.dtype, [*ctx.path, index])


def _backward(ctx: Any, cotangent: Tensor | None) -> Any:
    """For a Function whose first argument is not a tensor, and whose others are the operator's."""
    tensors = ctx.saved_tensors

    def share(index: int, cotangent: Tensor) -> Tensor:
        if not ctx.dtype.is_complex:
            return _times_slope(ctx, tensors, index, cotangent)
        # PyTorch's gradient has the conjugate of the slope.
        product = _times_slope(ctx, tensors, index, cotangent.conj().resolve_conj()).conj()
        return product if tensors[index].is_complex() else product.real

    return None, *(
        share(index, cotangent).sum_to_size(tensor.shape).to(tensor.dtype)
        if is_needed and cotangent is not None
        else None
        for index, (tensor, is_needed) in enumerate(zip(tensors, ctx.needs_input_grad[1:], strict=True))
    )


class Eager(torch.autograd.Function):
    """The operator for plain backward mode, at a fraction of the dispatcher's cost."""

    @staticmethod
    def forward(ctx: Any, call: tuple[str, torch.dtype, Sequence[int]], *tensors: Tensor) -> Tensor:
        name, dtype, path = call
        _remember(ctx, name, tensors, dtype, path)
        return _compute(name, tensors, dtype, path)

    backward = staticmethod(_backward)


class _Dispatched(_SingleLevelFunction):
    """The operator's rules in both modes, at one level of `torch.func`. The dispatcher has the rest."""

    @staticmethod
    def forward(ctx: Any, call: Any, *tensors: Tensor) -> Tensor:
        name, dtype, path, keys, (is_backward_on, is_forward_on) = call
        _remember(ctx, name, tensors, dtype, path)
        ctx.save_for_forward(*tensors)
        # Both modes are off in here, which would make an outer derivative silently zero.
        with torch.set_grad_enabled(is_backward_on), forward_ad._set_fwd_grad_enabled(is_forward_on):
            return _below_autograd(keys, name, tensors, dtype, path)

    backward = staticmethod(_backward)

    @staticmethod
    def jvp(ctx: Any, _: None, *tangents: Tensor | None) -> Any:
        with forward_ad._set_fwd_grad_enabled(True):
            primals = [forward_ad.unpack_dual(tensor, level=0).primal for tensor in ctx.saved_tensors]
            first, *others = (
                _times_slope(ctx, primals, index, tangent)
                for index, tangent in enumerate(tangents)
                if tangent is not None
            )
            return sum(others, first)


def _below_autograd(keys: Any, *args: Any) -> Tensor:
    with torch._C._AutoDispatchBelowAutograd():
        return operator.redispatch(keys & torch._C._after_autograd_keyset, *args)


def _autograd(keys: Any, name: str, tensors: list[Tensor], dtype: torch.dtype, path: list[int]) -> Tensor:
    """`register_autograd` has no forward mode, and would give zeros for it."""
    modes = torch.is_grad_enabled(), torch._C._is_fwd_grad_enabled()
    with enable_single_level_autograd_function():
        return _Dispatched.apply((name, dtype, path, keys, modes), *tensors)  # type: ignore[attr-defined]


def _trace(trace: TorchTrace, name: str, tensors: list[Tensor], dtype: torch.dtype, path: list[int]) -> Expr:
    if path:
        raise Unsupported  # A backward pass is running.
    return broadcasting(build, name, list(map(trace.expr, tensors)), dtype, path)


_library = torch.library.Library("stegun", "FRAGMENT")
_library.define(
    "apply(str name, Tensor[] tensors, ScalarType dtype, int[] path) -> Tensor",
    tags=[torch.Tag.pt2_compliant_tag],
)
operator = torch.ops.stegun.apply.default
# `register_kernel` would import the compiler, which takes seconds, at the first call.
_library.impl("apply", _compute, "CompositeExplicitAutograd")
_library.impl("apply", _autograd, "Autograd", with_keyset=True)
torch.library.register_fake(operator, _allocate, lib=_library)
torch.library.register_vmap(operator, _vmap, lib=_library)


def apply(name: str, tensors: Sequence[Tensor], dtype: torch.dtype, path: Sequence[int] = ()) -> Tensor:
    """The operator, under any of PyTorch's transforms."""
    if is_eager(tensors):
        if needs_gradient(tensors):
            return Eager.apply((name, dtype, path), *tensors)
        return _compute(name, tensors, dtype, path)
    trace = None if is_intercepted() else _core.running()
    if isinstance(trace, TorchTrace) and trace.is_listening and torch._C._is_torch_function_mode_enabled():
        return handle_torch_function(apply, tensors, name, tensors, dtype, path)
    return operator(name, tensors, dtype, path)


# Not the operator itself, whose result a compiled kernel may read at once.
HANDLERS[apply] = _trace

"""Computed values as nodes of autograd, whose backward is a fused graph too.

Values that were computed together still get a node each, with edges to the nearest others and to the inputs.
So hooks see whole gradients, and each value can be sent backward alone.
"""

from collections.abc import Container, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import torch
from torch import Tensor

from stegun import _core
from stegun._core import Expr, Program
from stegun.core.views import dense_strides, order_of
from stegun.fronts.torch.launch import launch, read, read_memory
from stegun.fronts.torch.state import is_plain


def source(tensor: Tensor, device: torch.device) -> Expr:
    """The node of a tensor, which varies if the tensor needs a gradient."""
    if not tensor.requires_grad:
        return read(tensor)
    if tensor.device != device:
        with torch.enable_grad():
            tensor = tensor.to(device)
    return read_memory(tensor).variable()


class _Adjoint(NamedTuple):
    """The gradients of a program, and the slot of each of their inputs. The cotangent's is the last."""

    program: Program
    slots: list[int]


@lru_cache(maxsize=256)
def _adjoint(program: Program, wanted: tuple[bool, ...]) -> _Adjoint | str:
    """The adjoint, or why there is none. That is an error only if backward is called."""

    def placeholder(slot: int, dtype: str, shape: Sequence[int]) -> Expr:
        return Expr.reading_at(slot, 0, dtype, shape, dense_strides(tuple(shape)))

    inputs = [placeholder(slot, *kind) for slot, kind in enumerate(program.inputs)]
    (output,) = program(inputs)
    variables = [node for node, is_wanted in zip(inputs, wanted, strict=True) if is_wanted]
    try:
        found = _core.pull_back([output], [placeholder(-1, output.dtype_name, output.shape)], variables)
    except NotImplementedError as error:
        return str(error)
    # Through a flat function, such as `floor`, PyTorch's gradient is 0 and not None.
    slopes = [
        slope or Expr.number(0, node.dtype_name).broadcast_to(node.shape)
        for slope, node in zip(found, variables, strict=True)
    ]
    backward, used = Program.capture(slopes, [])
    return _Adjoint(backward, [node.source for node in used])


class _Unexpanded(torch.autograd.Function):
    """A copy of an expanded tensor, with no more memory than that has."""

    @staticmethod
    def forward(ctx: Any, tensor: Tensor) -> Tensor:
        once = tuple(slice(None if stride else 1) for stride in tensor.stride())
        return tensor[once].clone().expand_as(tensor)

    @staticmethod
    def backward(ctx: Any, cotangent: Tensor) -> Tensor:
        return cotangent


class Fused(torch.autograd.Function):
    """One value. Its backward computes again what it needs of the forward pass, in its own loops."""

    @staticmethod
    def forward(ctx: Any, known: tuple[Tensor, _Adjoint | str, list[Tensor]], *edges: Tensor) -> Tensor:
        value, ctx.adjoint, saved = known
        ctx.orders = [None if it.is_contiguous() else order_of(it.shape, it.stride()) for it in edges]
        ctx.device, ctx.has_saved = value.device, bool(saved)
        ctx.save_for_backward(*saved)
        ctx.set_materialize_grads(False)
        return value

    @staticmethod
    def backward(ctx: Any, cotangent: Tensor | None) -> Any:
        if cotangent is None:
            return None, *(None for _ in ctx.orders)
        if isinstance(ctx.adjoint, str):
            raise NotImplementedError(ctx.adjoint)
        # With nothing saved, it can run again, as PyTorch's own nodes can.
        saved = ctx.saved_tensors if ctx.has_saved else ()
        if not torch._C._functorch.is_legacy_batchedtensor(cotangent):
            return None, *_slopes(ctx, saved, cotangent)
        # The batch of `is_grads_batched` goes a row at a time.
        torch._C._vmapmode_increment_nesting()
        level = torch._C._vmapmode_decrement_nesting()
        rows = [_slopes(ctx, saved, row) for row in torch._remove_batch_dim(cotangent, level, 1, 0)]
        return None, *(torch._add_batch_dim(torch.stack(it), 0, level) for it in zip(*rows, strict=True))


def _slopes(ctx: Any, saved: Sequence[Tensor], cotangent: Tensor) -> Sequence[Tensor]:
    remaining, (program, slots) = iter(saved), ctx.adjoint
    tensors = [_readable(cotangent if slot < 0 else next(remaining)) for slot in slots]
    if not torch.is_grad_enabled():
        return launch(program(list(map(read, tensors))), ctx.orders, ctx.device)
    nodes = [node.variable() for node in program([source(it, ctx.device) for it in tensors])]
    slopes = launch(nodes, ctx.orders, ctx.device)
    return list(map(Linker().link, slopes, Program.split(nodes, slopes)))


def _readable(tensor: Tensor) -> Tensor:
    """A gradient, or what a hook has unpacked, in memory that a graph can read."""
    if tensor.layout == torch.strided and not torch._C._has_storage(tensor):
        raise NotImplementedError("`vmap` cannot batch the backward of a fused call: use `is_grads_batched`")
    return tensor if is_plain(tensor) else tensor.to_dense().clone()


class Linker:
    """Gives computed values their history. Gradients must be on.

    Backward reads copies of the inputs. PyTorch might have saved only a value made from one, which leaves its
    owner free to update it, even in ways that no version counter sees. `saved_by_pytorch` has the ids of
    those that it is known to save themselves.
    """

    def __init__(self, saved_by_pytorch: Container[int] = ()) -> None:
        self._saved_by_pytorch = saved_by_pytorch
        self._copies: dict[int, tuple[Tensor, Tensor]] = {}

    def _kept(self, tensor: Tensor) -> Tensor:
        if id(tensor) in self._saved_by_pytorch:
            return tensor
        if id(tensor) not in self._copies:
            self._copies[id(tensor)] = (
                tensor,
                (_Unexpanded.apply if 0 in tensor.stride() else torch.clone)(tensor),
            )
        return self._copies[id(tensor)][1]

    def link(self, value: Tensor, piece: tuple[Program, list[Tensor], list[bool]]) -> Tensor:
        """The value, with a node for the program that gives it. Its inputs must have their history."""
        program, inputs, flows = piece
        wanted = tuple(flow and tensor.requires_grad for tensor, flow in zip(inputs, flows, strict=True))
        if not any(wanted):
            return value
        adjoint = _adjoint(program, wanted)
        slots = () if isinstance(adjoint, str) else adjoint.slots
        saved = [self._kept(inputs[slot]) for slot in slots if slot >= 0]
        edges = [tensor for tensor, is_wanted in zip(inputs, wanted, strict=True) if is_wanted]
        return Fused.apply((value, adjoint, saved), *edges)

"""A whole graph as one node of autograd, whose backward is a graph too."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from stegun import _core
from stegun._core import Expr
from stegun.torch._launch import launch, read
from stegun.torch._state import is_plain


@dataclass(frozen=True)
class Program:
    """Outputs, and for each input its slot and the node to differentiate in."""

    outputs: Sequence[Expr]
    slots: Sequence[int]
    variables: Sequence[Expr]
    device: torch.device


class FusedFunction(torch.autograd.Function):
    """Saves only the inputs: backward computes again what it needs of the forward pass, in its own loops."""

    @staticmethod
    def forward(ctx: Any, program: Program, *inputs: Tensor) -> tuple[Tensor, ...]:
        outputs = launch(program.outputs, dict(zip(program.slots, inputs, strict=True)), program.device)
        ctx.program = program
        ctx.save_for_backward(*inputs)
        ctx.set_materialize_grads(False)
        ctx.mark_non_differentiable(
            *(it for it, node in zip(outputs, program.outputs, strict=True) if not node.varies)
        )
        return tuple(outputs)

    @staticmethod
    def backward(ctx: Any, *cotangents: Tensor | None) -> Any:
        program, inputs = ctx.program, list(ctx.saved_tensors)
        slots, variables, products = list(program.slots), list(program.variables), []
        for output, cotangent in zip(program.outputs, cotangents, strict=True):
            if cotangent is not None:
                slots.append(max(slots) + 1)
                inputs.append(cotangent if is_plain(cotangent) else cotangent.to_dense().clone())
                node = read(slots[-1], inputs[-1])
                variables.append(node.variable() if cotangent.requires_grad else node)
                products.append(Expr.apply("multiply", variables[-1], output))
        needed = ctx.needs_input_grad[1:]
        slopes = _core.gradients(
            products, [variables[at] for at, is_needed in enumerate(needed) if is_needed]
        )
        results = iter(FusedFunction.apply(Program(slopes, slots, variables, program.device), *inputs))
        return None, *(next(results) if is_needed else None for is_needed in needed)

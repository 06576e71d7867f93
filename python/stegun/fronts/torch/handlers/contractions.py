"""Products of vectors, matrices and tensors, and the routines that PyTorch runs itself."""

import math
from functools import partial
from typing import Any

import torch
from torch import Tensor

from stegun._core import Expr, Unsupported
from stegun.fronts.torch.handlers.registry import HANDLERS, axis_of, handles, named, on_cpu, whole
from stegun.fronts.torch.trace import TorchTrace, broadcasting
from stegun.ops import contractions
from stegun.ops.arranging import along, moved

# Backward would compute a larger product of matrices again, where PyTorch saves it.
_MOST_MULTIPLICATIONS = 1 << 16
# Up to this many elements, a loop multiplies a matrix and a vector before PyTorch's routine could start.
_LONGEST_LOOP = 1 << 15

_OF_LINALG = "cholesky cholesky_ex det eigh eigvalsh inv matmul slogdet solve solve_triangular"
# PyTorch makes these calls on computed operands, with its own errors and derivatives. That is no break.
HOSTED = {
    *named("matmul __matmul__ mm bmm einsum tensordot inner sort argsort"),
    *named("cholesky_solve cholesky_inverse inverse det logdet slogdet"),
    *(getattr(torch.linalg, name) for name in _OF_LINALG.split()),
    *(getattr(torch.fft, name + end) for name in ("fft", "ifft", "rfft", "irfft") for end in ("", "2", "n")),
}


def alike(trace: TorchTrace, *tensors: Any) -> list[Expr]:
    """The nodes of tensors that must have one dtype, which is not bool."""
    nodes = [trace.expr(it) for it in tensors if isinstance(it, Tensor)]
    if (
        len(nodes) < len(tensors)
        or len({it.dtype_name for it in nodes}) != 1
        or nodes[0].dtype_name == "bool"
    ):
        raise Unsupported
    return nodes


def _small(nodes: list[Expr], result: Expr) -> Expr:
    """The result, if it takes few multiplications. For two matrices, this root is their number."""
    if math.sqrt(math.prod(it.size for it in (*nodes, result))) > _MOST_MULTIPLICATIONS:
        raise Unsupported
    return result


@handles("matmul __matmul__")
def _product(trace: TorchTrace, input: Tensor, other: Tensor) -> Any:
    left, right = alike(trace, input, other)
    has_vector = 1 in (input.dim(), other.dim())
    if torch._C._is_any_autocast_enabled() or not (has_vector or trace.has_host):
        raise Unsupported
    is_short = has_vector and max(input.dim(), other.dim()) == 2 and left.size + right.size <= _LONGEST_LOOP
    product = broadcasting(Expr.dot if is_short or not trace.has_host else contractions.matmul, left, right)
    product = product if has_vector else _small([left, right], product)
    for tensor, partner in ((input, right), (other, left)):
        # A stack of matrices may be copied into one, and the copy saved.
        if partner.varies and max(input.dim(), other.dim()) <= 2:
            trace.note_saved(tensor)
    return product if has_vector else trace.tensor(product)


def _of_ranks(ranks: tuple[int, int], trace: TorchTrace, input: Tensor, other: Tensor) -> Any:
    left, right = alike(trace, input, other)
    if (len(left.shape), len(right.shape)) != ranks or left.shape[:-2] != right.shape[:-2]:
        raise Unsupported
    return _product(trace, input, other)


for _name, _ranks in {"dot": (1, 1), "mv": (2, 1), "mm": (2, 2), "bmm": (3, 3)}.items():
    handles(_name)(partial(_of_ranks, _ranks))


@handles("outer")
def _outer(trace: TorchTrace, input: Tensor, vec2: Tensor) -> Expr:
    left, right = alike(trace, input, vec2)
    if (input.dim(), vec2.dim()) != (1, 1):
        raise Unsupported
    return along(left, 0, 2) * right


@handles("inner")
@whole
def _inner(trace: TorchTrace, input: Tensor, other: Tensor) -> Tensor:
    return _tensordot(trace, input, other, ([-1], [-1]))


@handles("tensordot")
def _tensordot(trace: TorchTrace, a: Tensor, b: Tensor, dims: Any = 2) -> Tensor:
    nodes, pair = (
        alike(trace, a, b),
        (range(-dims, 0), range(dims)) if type(dims) is int and dims >= 0 else dims,
    )
    if not (
        trace.has_host
        and type(pair) in (tuple, list)
        and all(type(it) in (tuple, list, range) for it in pair)
    ):
        raise Unsupported
    of_a, of_b = (
        [axis_of(tensor.dim(), it) for it in axes] for tensor, axes in zip((a, b), pair, strict=True)
    )
    return trace.tensor(_small(nodes, broadcasting(contractions.tensordot, *nodes, of_a, of_b)))


@handles("einsum")
@on_cpu
def _einsum(trace: TorchTrace, equation: Any, *operands: Any) -> Tensor:
    nodes = alike(
        trace, *(operands[0] if len(operands) == 1 and type(operands[0]) in (list, tuple) else operands)
    )
    if type(equation) is not str or len(nodes) < 2:
        raise Unsupported  # That of one operand may be a view.
    result = _small(nodes, contractions.einsum(equation, nodes, sums_ellipsis=True))
    if len(result.shape) > 1:
        raise Unsupported  # Its layout follows PyTorch's own order of work.
    return trace.tensor(result)


def _cross(trace: TorchTrace, input: Tensor, other: Tensor, dim: int = -1) -> Tensor:
    nodes, axis, last = alike(trace, input, other), axis_of(input.dim(), dim), input.dim() - 1
    if input.shape != other.shape or not (input.is_contiguous() and other.is_contiguous()):
        raise Unsupported
    return trace.tensor(moved(contractions.cross(*(moved(it, axis, last) for it in nodes)), last, axis))


HANDLERS[torch.linalg.cross] = whole(_cross)

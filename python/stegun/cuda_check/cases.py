"""Every op of the table as a graph, with inputs for it."""

import os
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from stegun import _core
from stegun._core import Expr, Unsupported
from stegun.fronts.torch.launch import NAMES, launch, read

INTEGERS = [getattr(torch, f"{sign}int{bits}") for sign in ("", "u") for bits in (8, 16, 32, 64)]
FLOATS = [torch.float16, torch.bfloat16, torch.float32, torch.float64]
COMPLEX = [torch.complex32, torch.complex64, torch.complex128]
DTYPES = [torch.bool, *INTEGERS, *FLOATS, *COMPLEX]

# Between them they use every kind of number and every driver.
_SAMPLE = {
    "betaincinv",
    "boxcox_curvature_x_lmbda",
    "elliprd_slope_x",
    "hyp0f1",
    "kv",
    "owens_t",
    "power",
    "wofz",
}
_EDGES = [0, 1, 2, 0.5, 3, 7, 63, 64, 2.0**31, 2.0**63, 2.0**64, 1e-40, 1e-310, torch.inf, torch.nan]


def operand_dtypes(op: _core.Op, dtype: torch.dtype) -> list[str] | None:
    """The dtypes of the op's operands, if it computes at this dtype."""
    if op.parts:  # a kernel calls them singly
        return None
    try:
        *operands, _ = _core.tensor_signature(op.name, NAMES[dtype], "float32")
    except Unsupported:
        return None
    promoted = [name for kind, name in zip(op.kinds, operands, strict=True) if kind in ("real", "complex")]
    return operands if (NAMES[dtype] in promoted if op.has_real else dtype.is_complex) else None


def is_checked(op: _core.Op, dtype: torch.dtype) -> bool:
    """Routines are slow to compile, so unless `STEGUN_CUDA_CHECK` is "all", a few stand for the rest."""
    if not (op.is_routine or (dtype.is_complex and op.family not in ("arithmetic", "logistic"))):
        return True
    return dtype.to_real() == torch.float64 and (
        op.name in _SAMPLE or os.environ.get("STEGUN_CUDA_CHECK") == "all"
    )


def sample(dtype: torch.dtype, count: int, seed: int) -> Tensor:
    """A mixture of random bits, everyday numbers and edge cases."""
    generator = torch.Generator().manual_seed(seed)
    if dtype == torch.bool:
        return torch.rand(count, generator=generator) < 0.5
    if dtype.is_complex:
        return sample(dtype.to_real(), 2 * count, seed).view(dtype)
    edges = torch.tensor([sign * edge for edge in _EDGES for sign in (1.0, -1.0)], dtype=torch.float64)
    normal = torch.randn(count, generator=generator, dtype=torch.float64)
    pools = [
        normal,
        normal.abs(),
        30 * normal,
        edges[torch.randint(len(edges), (count,), generator=generator)],
    ]
    if not dtype.is_floating_point:
        pools = [pool.nan_to_num().clamp(-(2.0**63), 2.0**62).long() for pool in pools]
    rows = [pool.to(dtype).view(torch.uint8).view(count, -1) for pool in pools]
    rows.append(torch.randint(256, rows[0].shape, generator=generator, dtype=torch.uint8))
    picks = torch.randint(len(rows), (count,), generator=generator)
    return torch.stack(rows)[picks, torch.arange(count)].view(dtype).flatten()


def compute(build: Callable[..., Sequence[Expr]], *tensors: Tensor) -> list[Tensor]:
    """The nodes that `build` makes from those of the tensors, on the tensors' device."""
    nodes = build(*map(read, tensors))
    return launch(nodes, [None] * len(nodes), tensors[0].device)


def assert_same_bits(got: Tensor, want: Tensor, what: object = "") -> None:
    """NaN payloads aside."""
    assert (got.dtype, got.shape) == (want.dtype, want.shape), what
    a, b = (torch.view_as_real(it) if it.is_complex() else it for it in (got.detach(), want.detach()))
    if a.is_floating_point():
        a, b = (it.double().nan_to_num(torch.nan, torch.inf, -torch.inf) for it in (a, b))
        wrong = ~((a == b) & (a.signbit() == b.signbit()) | a.isnan() & b.isnan())
    else:
        wrong = a != b
    if wrong.any():
        at = tuple(wrong.nonzero()[0].tolist())
        raise AssertionError(f"{what}: {a[at].item()!r} for {b[at].item()!r} at {at}, of {int(wrong.sum())}")


def check(
    gpu: Callable[..., Any],
    build: Callable[..., Sequence[Expr]],
    *tensors: Tensor,
    names: Sequence[object] = (),
) -> None:
    """That the nodes have the same bits on the GPU and the CPU."""
    want, got = compute(build, *tensors), gpu(lambda *moved: compute(build, *moved), *tensors)
    assert want
    for name, a, b in zip(names or range(len(want)), got, want, strict=True):
        assert_same_bits(a, b, name)

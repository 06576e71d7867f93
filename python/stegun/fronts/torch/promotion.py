"""PyTorch's rules for the dtype and device of a result."""

import math
from collections.abc import Iterable
from functools import cache

import torch
from torch import Tensor

from stegun import _core
from stegun.fronts.torch.launch import NAMES, Number, is_host_scalar

OPS = {name: op for op in _core.ops() if not op.parts for name in (op.name, *op.aliases)}
KINDS = {name: op.kinds for name, op in OPS.items()}

_WIDENED = {torch.float16: torch.float32, torch.bfloat16: torch.float32, torch.complex32: torch.complex64}
_COMPLEX = {torch.float16: torch.complex32, torch.float64: torch.complex128}


def widened(dtype: torch.dtype) -> torch.dtype:
    """The dtype that a half type computes in. Any other is its own."""
    return _WIDENED.get(dtype, dtype)


def _category(dtype: torch.dtype) -> int:
    return 3 if dtype.is_complex else 2 if dtype.is_floating_point else int(dtype != torch.bool)


def _dtype_of(number: Number) -> torch.dtype:
    if isinstance(number, int):
        return torch.bool if isinstance(number, bool) else torch.int64
    default = torch.get_default_dtype()
    return _COMPLEX.get(default, torch.complex64) if isinstance(number, complex) else default


def promote(values: Iterable[Tensor | Number]) -> torch.dtype:
    """`torch.result_type` of any number of values.

    Tensors with axes rank above those with none, and those above numbers.
    A lower rank lifts only the category.
    """
    ranks = [torch.bool] * 3
    for value in values:
        rank, dtype = (
            (int(value.dim() == 0), value.dtype) if isinstance(value, Tensor) else (2, _dtype_of(value))
        )
        ranks[rank] = dtype if ranks[rank] in (torch.bool, dtype) else torch.promote_types(ranks[rank], dtype)
    result = ranks[2]
    for higher in ranks[1::-1]:
        if _category(higher) >= _category(result):
            result = higher
        elif higher.is_floating_point:
            result = _COMPLEX.get(higher, torch.complex64)
    return result


def floating(dtype: torch.dtype) -> torch.dtype:
    """The dtype that a function of floats gives."""
    return dtype if _category(dtype) >= 2 else torch.get_default_dtype()


@cache
def signature(op: str, dtype: torch.dtype, default: torch.dtype) -> list[str]:
    """The dtypes of an op's operands, and then of its result, if its arguments promote to `dtype`."""
    return _core.tensor_signature(op, NAMES[dtype], NAMES[default])


def holds(dtype: torch.dtype, number: float) -> bool:
    """Whether a real number is in a dtype's range. That of a float has NaN and the infinities."""
    if dtype.is_floating_point:
        return not torch.finfo(dtype).max < abs(number) < math.inf
    return dtype == torch.bool or torch.iinfo(dtype).min <= number <= torch.iinfo(dtype).max


def common_device(tensors: Iterable[Tensor]) -> torch.device:
    devices = {tensor.device for tensor in tensors if not is_host_scalar(tensor)}
    if len(devices) > 1:
        names = " and ".join(sorted(map(str, devices)))
        raise RuntimeError(f"the tensors are on {names}: move them to one device with .to()")
    return devices.pop() if devices else torch.device("cpu")

"""What PyTorch takes for a number, and for the name of an argument."""

import numbers
from collections.abc import Mapping
from typing import Any

from torch import Tensor

from stegun.fronts.torch.launch import Number

Operand = Tensor | Number

# PyTorch's own functions take these keywords too. Its polynomials and a few others take only `x`.
_SYNONYMS = {"x": "input", "a": "input", "x1": "input", "x2": "other", "axis": "dim", "keepdims": "keepdim"}


def documented_keywords(kwargs: Mapping[str, Any]) -> dict[str, Any]:
    """The keyword arguments under the names that PyTorch documents."""
    renamed = {_SYNONYMS.get(name, name): value for name, value in kwargs.items()}
    if len(renamed) < len(kwargs):
        raise TypeError(f"two of the keywords {', '.join(kwargs)} name the same argument")
    return renamed


def as_operand(value: Any) -> Operand | None:
    """A tensor, or one of Python's own numbers; or None for anything else."""
    if isinstance(value, (Tensor, bool, int, float, complex)):
        return value
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Complex):
        return float(value) if isinstance(value, numbers.Real) else complex(value)
    return None

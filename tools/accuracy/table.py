"""How the op table's entries relate to the truths and to the documented bounds."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from tools.truth import TRUTHS

COMPLEX_BOUNDS = {"complex64": 2, "complex128": 32}
HALF_BOUND = 0.51
BESSEL_ZERO_BOUND = 8  # in plain ULPs


@cache
def ops() -> dict[str, Any]:
    from stegun import _core  # late, so that the judge can be used without the extension

    return {op.name: op for op in _core.ops()}


def subject(name: str, params: Sequence[str]) -> tuple[str, int | None]:
    """The truth that an op computes, and the argument in which it is differentiated, if any."""
    function, is_slope, param = name.partition("_slope")
    if not is_slope:
        return name, None
    return function, params.index(param.removeprefix("_")) if param else TRUTHS[function].real_arguments[0]


def bound(name: str, dtype: str) -> float:
    return COMPLEX_BOUNDS.get(dtype) or ops()[name].bounds[("float32", "float64").index(dtype)]


def gradient_bound(name: str) -> float:
    return 8 if len(TRUTHS[name].axes) == 1 else 256

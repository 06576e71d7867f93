"""How the op table's entries relate to the truths and to the documented bounds."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from stegun import _core
from tools.truth import TRUTHS, references

from .judge import Verdict, judge

HALVES = ("float16", "bfloat16")
FLOATS = ("float32", "float64")
COMPLEXES = ("complex64", "complex128")
# The functions that have only one derivative in an order or shape, by the starts of their names.
ONCE_IN_PARAMETERS = ("jv", "yv", "struve", "modstruve", "hyp", "eval_", "lpmv", "ellipj", "zeta")
HALF_BOUND = 0.51
BESSEL_ZERO_BOUND = 8  # in plain ULPs


@cache
def ops() -> dict[str, Any]:
    """The ops of one result. Those of several have the bits of their parts."""
    return {op.name: op for op in _core.ops() if not op.parts}


def formulas() -> list[str]:
    """The ops that approximate, and have a truth.

    Arithmetic is exact, and is tested against NumPy instead. A second derivative from dual numbers is tested
    against differences of the first.
    """
    return [
        name
        for name, op in ops().items()
        if (op.family != "arithmetic" or name == "sqrt")
        and not (op.is_dual and ops()[op.slope_of[0]].is_dual)
    ]


def dtypes(name: str) -> tuple[str, ...]:
    """The dtypes in which an op has kernels that approximate."""
    op = ops()[name]
    return FLOATS * (op.has_real and op.family != "arithmetic") + COMPLEXES * op.has_complex


def halves(name: str) -> tuple[str, ...]:
    """The half types that are swept. A routine has no code for any narrow type: it rounds its f64."""
    return HALVES if FLOATS[0] in dtypes(name) and not ops()[name].is_routine else ()


def subject(name: str, dtype: str = "float64") -> tuple[str, int | None]:
    """The truth that an op computes, and the argument in which it is differentiated, if any.

    A complex derivative has a truth of its own.
    """
    op = ops()[name]
    if not op.slope_of or dtype in COMPLEXES:
        return name, None
    return op.slope_of[0], op.params.index(op.slope_of[1])


def bound(name: str, dtype: str) -> float:
    if dtype in HALVES:
        return HALF_BOUND
    op = ops()[name]
    if dtype in COMPLEXES:
        least = 32 if op.family in ("arithmetic", "elementary", "logistic") else 64
        return (2, max(least, op.bounds[1]))[COMPLEXES.index(dtype)]
    return op.bounds[FLOATS.index(dtype)]


def gradient_bound(name: str) -> float:
    if ops()[name].is_routine:
        return max(64, 4 * ops()[name].bounds[1])
    return 8 if len(TRUTHS[name].axes) == 1 else 256


def truth_in(reference: references.Reference, name: str) -> np.ndarray:
    """The column of its subject's reference that an op computes."""
    index = subject(name, np.result_type(*reference.args).name)[1]
    return reference.value if index is None else reference.slopes[index]


def against(reference: references.Reference, name: str) -> Verdict:
    return judge(reference.args, _core.ufunc(name)(*reference.args), truth_in(reference, name))


def against_arb(name: str, args: Sequence[np.ndarray]) -> Verdict:
    """Judge an op at finite inputs of any float type."""
    function, index = subject(name)
    wide = [array if array.dtype.kind == "i" else array.astype(np.float64) for array in args]
    return against(references.compute(function, wide, slopes=index is not None)._replace(args=args), name)


def everyday(name: str) -> list[np.ndarray]:
    """A dozen sampled points at which differences work: of modest size, and not just beside whole numbers."""
    args = references.sample(name, "float64", 400)
    is_tame = np.isfinite(_core.ufunc(name)(*args))
    for index in TRUTHS[name].real_arguments:
        # A count is rounded, and so is moved to the middle of its step.
        if (args[index] == np.rint(args[index])).all():
            args[index] = args[index] + 0.5
        is_tame &= (abs(args[index]) < 60) & (abs(args[index] - np.rint(args[index])) > 0.03)
    return [array[is_tame][:12] for array in args]

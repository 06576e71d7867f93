"""What a family module states about each function."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import inf
from typing import Any

import numpy as np

# A formula maps exact Arb numbers to a ball at the working precision. It may return a float, which is
# exact (NaN, an infinity), or None where the answer is a convention, which the op table declares.
Formula = Callable[..., Any]
Interval = tuple[float, float]
JointSampler = Callable[[np.random.Generator, int, np.finfo], Sequence[np.ndarray]]

POSITIVE = (0.0, inf)
UNIT = (0.0, 1.0)
SYMMETRIC = (-1.0, 1.0)


@dataclass(frozen=True)
class Real:
    """A real argument. The function is NaN outside `domain`; `marks` are zeros, poles and the like."""

    everyday: Interval
    domain: Interval = (-inf, inf)
    marks: Sequence[float] = ()


@dataclass(frozen=True)
class Order:
    """A degree, order or branch, drawn from closed ranges of integers."""

    everyday: tuple[int, int]
    whole: tuple[int, int]


@dataclass(frozen=True)
class Enveloped:
    """A formula whose errors count in ULPs of max(|value|, |envelope|)."""

    value: Formula
    envelope: Formula


@dataclass(frozen=True)
class Truth:
    """A function, its derivative in each `Real` argument, and where to sample it.

    `limits` gives exact values by the first real argument, where the formula is singular.
    `joint` draws all the arguments together, for hard regions that independent draws would miss;
    with `only_joint` there are no others. `slopes` is empty if the function has no derivative rules.
    """

    value: Formula | Enveloped
    slopes: Sequence[Formula | Enveloped]
    axes: Sequence[Real | Order]
    limits: Mapping[float, float | None] = field(default_factory=dict)
    joint: JointSampler | None = None
    only_joint: bool = False

    @property
    def real_arguments(self) -> list[int]:
        return [index for index, axis in enumerate(self.axes) if isinstance(axis, Real)]


@dataclass(frozen=True)
class ComplexTruth:
    """A function with a complex result, whose errors are relative to the modulus, or to a larger `envelope`.

    `draw` gives an array for each argument: complex, float, or integer for an order.
    """

    value: Formula
    draw: JointSampler
    envelope: Formula | None = None


def unary(
    value: Formula | Enveloped,
    slope: Formula | Enveloped,
    everyday: Interval,
    domain: Interval = (-inf, inf),
    marks: Sequence[float] = (),
    limits: Mapping[float, float | None] | None = None,
) -> Truth:
    """A function of one real argument."""
    return Truth(value, [slope], [Real(everyday, domain, marks)], limits or {})


def differentiated(truth: Truth, *slopes: Formula | Enveloped, marks: Sequence[float] = ()) -> Truth:
    """The derivative of a function in its first real argument, for an op that is its second derivative."""
    axes = [replace(it, marks=[*it.marks, *marks]) if isinstance(it, Real) else it for it in truth.axes]
    return replace(truth, value=truth.slopes[0], slopes=slopes, axes=axes, limits=dict.fromkeys(truth.limits))

"""Errors in ULPs of the true value, and in ULPs of its envelope.

The spacing never falls below the smallest subnormal, so flushing to zero is an error. A result is
*wrong* if it is NaN, infinite or finite and the truth is not, or if it is a zero of the opposite sign to
a truth that underflows. At the edge of overflow, infinity counts as the float after the largest.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Context, Decimal

import ml_dtypes
import numpy as np

from tools.truth.evaluate import FAR, RECORD, UNJUDGED


@dataclass(frozen=True)
class Verdict:
    """Pointwise errors, which are 0 where the result is wrong or the point is not judged."""

    args: Sequence[np.ndarray]
    result: np.ndarray
    truth: np.ndarray
    plain: np.ndarray
    envelope: np.ndarray
    wrong: np.ndarray

    def within(self, bound: float) -> bool:
        return not self.wrong.any() and bool(self.envelope.max() <= bound)

    @property
    def worst(self) -> int:
        """The first wrong point, or else the one with the largest error."""
        return int((self.wrong if self.wrong.any() else self.envelope).argmax())

    def describe(self, index: int) -> str:
        """One point: its arguments in hex and decimal, the result and the truth."""
        point = [array[index].item() for array in self.args]
        truth = ", ".join(map(_decimal, np.atleast_1d(self.truth[index])))
        return (
            f"at {' '.join(map(_hexadecimal, point))} ({', '.join(map(repr, point))}): "
            f"got {self.result[index].item()!r}, true {truth}"
        )

    def __str__(self) -> str:
        worst = int(self.envelope.argmax())
        text = f"{self.envelope[worst]:.3f} ULP (plain {self.plain.max():.3g}) {self.describe(worst)}"
        if self.wrong.any():
            text += f"\n    {self.wrong.sum()} of the wrong class or sign of zero"
            text += "".join(
                f"\n      {self.describe(int(index))}" for index in np.flatnonzero(self.wrong)[:3]
            )
        return text


def _hexadecimal(x: complex) -> str:
    if isinstance(x, complex):
        return f"{x.real.hex()} {x.imag.hex()}"
    return x.hex() if isinstance(x, float) else str(x)


def _decimal(record: np.void) -> str:
    hi, lo, shift, _ = record.item()
    if hi == 0 or not np.isfinite(hi):
        return str(hi)
    if abs(shift) == FAR:
        return f"{'-' if hi < 0 else '+'}{'huge' if shift > 0 else 'tiny'}"
    return f"{Context(prec=20).multiply(Decimal(hi) + Decimal(lo), Decimal(2) ** shift):g}"


@np.errstate(invalid="ignore")  # signalling NaNs
def as_truth(values: np.ndarray) -> np.ndarray:
    """Records that take floats as exact, to judge a narrow type against a wide one."""
    records = np.zeros(values.shape, RECORD)
    records["hi"], shift = np.frexp(values)
    records["shift"], records["scale"] = np.where(values == 0, -FAR, shift), -FAR
    return records


@np.errstate(all="ignore")
def _real_errors(result: np.ndarray, truth: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    info, got = ml_dtypes.finfo(result.dtype), result.astype(np.float64)
    hi, lo, shift = truth["hi"], truth["lo"].astype(np.float64), truth["shift"].astype(np.int32)
    # Work in units of 2**unit, in which neither a subnormal nor an overflowing truth loses bits.
    unit = np.maximum(shift, info.minexp)
    hi, lo = np.ldexp(hi, shift - unit), np.ldexp(lo, shift - unit)
    scaled = np.where(np.isinf(got), np.ldexp(np.sign(got), info.maxexp - unit), np.ldexp(got, -unit))
    distance = np.abs((scaled - hi) - lo)

    # Beside a power of two, `lo` says which binade holds the truth; if it cannot, the result does.
    mantissa, exponent = np.frexp(hi)
    below = np.where(lo == 0, np.abs(scaled) < np.abs(hi), (lo < 0) != (hi < 0))
    exponent = np.where(hi == 0, -FAR, exponent + unit - ((np.abs(mantissa) == 0.5) & below))
    overflows = exponent > info.maxexp
    exponent = np.clip(exponent, info.minexp + 1, info.maxexp)
    plain = np.ldexp(distance, info.nmant + 1 + unit - exponent)
    envelope = np.ldexp(distance, info.nmant + 1 + unit - np.maximum(exponent, truth["scale"]))

    infinite = np.isinf(hi) | overflows
    exact = (np.isnan(got) & np.isnan(hi)) | (infinite & (got == np.copysign(np.inf, hi)))
    exact |= shift == UNJUDGED
    scored = ~exact & np.isfinite(hi) & ((np.isfinite(got) & ~infinite) | (plain <= 1))
    underflows = (truth["hi"] != 0) & (truth["scale"] <= shift)
    scored &= ~((got == 0) & underflows & (np.signbit(got) != np.signbit(hi)))
    return np.where(scored, plain, 0), np.where(scored, envelope, 0), ~(scored | exact)


def judge(args: Sequence[np.ndarray], result: np.ndarray, truth: np.ndarray) -> Verdict:
    """Compare results of any float or complex type with the records of their true values."""
    if result.dtype.kind != "c":
        return Verdict(args, result, truth, *_real_errors(result, truth))
    real, imaginary = _real_errors(result.real, truth[:, 0]), _real_errors(result.imag, truth[:, 1])
    plain, envelope = np.maximum(real[0], imaginary[0]), np.hypot(real[1], imaginary[1])
    return Verdict(args, result, truth, plain, envelope, real[2] | imaginary[2])

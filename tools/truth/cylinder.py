"""J, Y, I and K of any order, at as much precision as Arb's series need to keep the working one."""

from functools import lru_cache
from typing import Any

from flint import acb, arb, ctx

_MOST_BITS = 1 << 17
_GUARD_BITS = 32
# From this order, K of a real argument is quicker by recurrence, in which nothing cancels.
_RECURRENCE_FROM = 200


def _k_by_recurrence(v: arb, x: arb) -> arb:
    steps = int(float(v))
    order, slope = v - steps, 2 / x
    lower, upper = bessel("k", order, x), bessel("k", order + 1, x)
    for step in range(1, steps):
        lower, upper = upper, lower + (order + step) * slope * upper
    return upper


def _at_working_precision(kind: str, v: arb, z: Any) -> Any:
    if kind == "k" and isinstance(z, arb) and abs(v) > _RECURRENCE_FROM:
        return _k_by_recurrence(abs(v), z)
    return getattr(z, f"bessel_{kind}")(v)


@lru_cache(maxsize=64)
def _sharp(kind: str, precision: int, order: tuple[int, int], *parts: tuple[int, int]) -> Any:
    bits = precision + _GUARD_BITS
    while True:
        with ctx.workprec(bits):
            z = arb(parts[0]) if len(parts) == 1 else acb(arb(parts[0]), arb(parts[1]))
            ball = _at_working_precision(kind, arb(order), z)
        if bits > _MOST_BITS or (ball.is_finite() and ball.rel_accuracy_bits() >= precision):
            return ball
        bits *= 2


def bessel(kind: str, v: arb, z: Any) -> Any:
    """The function that `kind` names, "j", "y", "i" or "k", at an exact order and an exact z.

    An argument that the working precision has rounded gives an indeterminate ball, so that it is raised.
    """
    parts = [v, z] if isinstance(z, arb) else [v, z.real, z.imag]
    if not all(part.is_exact() for part in parts):
        return z * arb.nan()
    return _sharp(kind, ctx.prec, *(tuple(map(int, part.man_exp())) for part in parts))

"""Truths of a distribution function and of its inverse, from a formula for the two tails."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from flint import arb, ctx

from .definition import Enveloped, Formula, Real, Truth
from .parametric import Region, parametric

# The chances of a value below and above the last argument, or None on the border of the domain.
Tails = Callable[..., tuple[arb, arb] | None]

_BITS = 190  # enough for 90 bits of a difference over `_STEP`, with some to cancel
_STEP = arb(2) ** -64
_TOLERANCE = arb(2) ** -120
_MAX_STEPS = 300
_WIDE = 1  # over a wider bracket, secants on an exponential may stall
_CLIFF = 1000  # and so they may over a greater rise


def blurred(x: arb, lost: int = 24) -> arb:
    """The midpoint of an iteration that ran to the working precision, with a radius that allows for it."""
    return x.mid() * arb(1, arb(2) ** (lost - ctx.prec))


def _certain(tails: Tails, args: Sequence[arb], bits: int) -> tuple[arb, arb] | None:
    for extra in (40, 200, 600, 1500, 4000):
        with ctx.workprec(bits + extra):
            pair = tails(*args)
        if pair is None or min(tail.rel_accuracy_bits() for tail in pair) >= bits:
            return pair
    raise ArithmeticError(f"no tight tails at {args}")


def _log_odds(tails: Tails, args: Sequence[arb], bits: int = _BITS) -> arb:
    pair = _certain(tails, args, bits)
    assert pair is not None
    return (pair[0].log() - pair[1].log()).mid()


def _odds_slope(tails: Tails, args: Sequence[arb], index: int, scale: arb) -> arb:
    step = (scale * _STEP).mid()
    up, down = ([*args[:index], args[index] + it, *args[index + 1 :]] for it in (step, -step))
    return (_log_odds(tails, up) - _log_odds(tails, down)) / (2 * step)


def _scale(axis: Real, x: arb) -> arb:
    """A distance over which the function is smooth."""
    return arb(min(*(abs(float(x) - end) for end in axis.domain), max(abs(float(x)), 1)))


def _with_envelopes(
    slopes: Sequence[Formula], freedoms: int, size: Formula
) -> dict[int, Formula | Enveloped]:
    """A slope in degrees of freedom has terms of about `size` over df, which cancel as df grows."""

    def enveloped(index: int) -> Enveloped:
        return Enveloped(slopes[index], lambda *args: size(*args) / args[index].max(arb(1)))

    return {index: enveloped(index) if index < freedoms else slope for index, slope in enumerate(slopes)}


def distribution(
    tails: Tails,
    axes: Sequence[Real],
    *parts: Region,
    upper: bool = False,
    log: bool = False,
    counts: int = 0,
    freedoms: int = 0,
) -> Truth:
    """A tail or its logarithm. The first `counts` arguments are rounded, and so have no slope.

    The first `freedoms` arguments are degrees of freedom, as `_with_envelopes` has them.
    """

    def smaller(*args: arb) -> arb:
        pair = _certain(tails, args, 100)
        assert pair is not None
        return pair[0].min(pair[1])

    def value(*args: arb) -> arb | None:
        pair = _certain(tails, args, 100)
        if pair is None:
            return None
        own, other = pair[upper], pair[not upper]
        return own if not log else own.log() if own < other else (-other).log1p()

    def slope(index: int) -> Formula:
        def at(*args: arb) -> arb:
            with ctx.workprec(_BITS + 40):
                pair = _certain(tails, args, 100)
                assert pair is not None
                rate = _odds_slope(tails, args, index, _scale(axes[index], args[index])) * (
                    -1 if upper else 1
                )
                return rate * pair[not upper] * (1 if log else pair[upper])

        return (lambda *_: 0.0) if index < counts else at

    slopes = [slope(index) for index in range(len(axes))]
    return parametric(value, axes, *parts, slopes=_with_envelopes(slopes, freedoms, smaller))


def _root(excess: Callable[[arb], arb], start: float) -> arb:
    """Of an increasing function, by secants inside a bracket that is found by doubling."""
    old, old_excess = arb(start), excess(arb(start))
    new, ends = old - old_excess.sgn() / 16, {bool(old_excess > 0): old}
    for _ in range(_MAX_STEPS):
        if abs(new - old) < _TOLERANCE:
            return new
        new_excess = excess(new)
        ends[bool(new_excess > 0)] = new
        guess = new - new_excess * (new - old) / (new_excess - old_excess)
        if len(ends) == 1:
            guess = guess if abs(guess - new) < 4 * abs(new - old) else new + 4 * (new - old)
        elif (
            ends[True] - ends[False] > _WIDE
            or abs(new_excess - old_excess) > _CLIFF
            or not (ends[False] < guess < ends[True] or abs(guess - new) < _TOLERANCE)
        ):
            guess = (ends[False] + ends[True]) / 2
        old, old_excess, new = new, new_excess, guess.mid()
    raise ArithmeticError("no root")


def inverse(
    tails: Tails,
    result: Formula,
    start: Callable[..., float],
    axes: Sequence[Real],
    *parts: Region,
    upper: bool = False,
    position: int = -1,
    counts: int = 0,
    freedoms: int = 0,
    least: float = 0,
) -> Truth:
    """The point at which a tail is the argument at `position`.

    `tails` takes the other arguments and an unknown on the whole line, which `result` turns into the point.
    `start` guesses the unknown from those arguments. Errors count in ULPs of at least `least`.
    """
    position %= len(axes)

    def others(args: Sequence[arb]) -> list[arb]:
        return [*args[:position], *args[position + 1 :]]

    @lru_cache(maxsize=4096)
    def solved(*point: float) -> arb:
        args = [arb(x) for x in point]
        with ctx.workprec(_BITS + 40):
            aim = (args[position].log() - (-args[position]).log1p()) * (-1 if upper else 1)
            first = start(*map(float, others(args)))
            return _root(lambda u: (_log_odds(tails, [*others(args), u], 135) - aim).mid(), first)

    @lru_cache(maxsize=4096)
    def per_log_odds(*point: float) -> arb:
        u, args = solved(*point), others([arb(x) for x in point])
        with ctx.extraprec(min(int(1.5 * abs(float(u))), 1200)):  # the result may be that near to a limit
            growth = (result(u + _STEP) - result(u - _STEP)) / (2 * _STEP)
        return (growth / _odds_slope(tails, [*args, u], len(args), arb(1))).mid()

    def value(*args: arb) -> arb | None:
        return result(solved(*map(float, args))) if 0 < args[position] < 1 else None

    def slope(index: int) -> Formula:
        def at(*args: arb) -> arb:
            point, p = [float(x) for x in args], args[position]
            with ctx.workprec(_BITS + 40):
                if index == position:
                    return per_log_odds(*point) / (p * (1 - p)) * (-1 if upper else 1)
                moved, scale = index - (index > position), _scale(axes[index], args[index])
                return -per_log_odds(*point) * _odds_slope(
                    tails, [*others(args), solved(*point)], moved, scale
                )

        return (lambda *_: 0.0) if index < counts else at

    whole = Enveloped(value, lambda *_: least) if least else value
    slopes = [slope(index) for index in range(len(axes))]
    return parametric(whole, axes, *parts, slopes=_with_envelopes(slopes, freedoms, value))

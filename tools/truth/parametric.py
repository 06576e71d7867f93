"""Truths of functions whose bounds hold over stated ranges, and the pieces from which those are drawn."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from flint import arb
from numpy.random import Generator

from .definition import Enveloped, Formula, JointSampler, Order, Real, Truth

# Draws so many values of one argument.
Draw = Callable[[Generator, int], np.ndarray]
# Draws so many points, as an array for each argument.
Region = Callable[[Generator, int], Sequence[np.ndarray]]


def even(low: float, high: float) -> Draw:
    return lambda rng, count: rng.uniform(low, high, count)


def spread(low: float, high: float) -> Draw:
    """Even in the logarithm, between two numbers of one sign."""
    least, most = sorted(np.log(np.abs([low, high])))
    return lambda rng, count: np.sign(low) * np.exp(rng.uniform(least, most, count))


def whole(low: int, high: int) -> Draw:
    return lambda rng, count: rng.integers(low, high, count, endpoint=True)


def either(*draws: Draw) -> Draw:
    return lambda rng, count: np.choose(rng.integers(0, len(draws), count), [it(rng, count) for it in draws])


def signed(draw: Draw) -> Draw:
    return lambda rng, count: draw(rng, count) * rng.choice([-1, 1], count)


def beside(centres: Draw, least: float = 1e-15, most: float = 0.1) -> Draw:
    """At a centre, or a little way from it."""
    offsets = signed(spread(least, most))
    return lambda rng, count: centres(rng, count) + offsets(rng, count) * (rng.random(count) < 0.75)


def polar(modulus: Draw, angle: Draw = even(-np.pi, np.pi)) -> Draw:  # noqa: B008
    return lambda rng, count: modulus(rng, count) * np.exp(1j * angle(rng, count))


def apart(*draws: Draw) -> Region:
    """A region whose arguments are independent."""
    return lambda rng, count: [draw(rng, count) for draw in draws]


def regions(*parts: Region) -> JointSampler:
    """Equal shares of each region, interleaved."""

    def draw(rng: Generator, count: int, info: np.finfo) -> list[np.ndarray]:
        shares = [part(rng, -(-count // len(parts))) for part in parts]
        return [np.stack(columns, axis=1).ravel()[:count] for columns in zip(*shares, strict=True)]

    return draw


def difference(formula: Formula, index: int) -> Formula:
    """The derivative in one argument, by a step so short that its error is some 2^-140 of the third."""

    def slope(*args: arb | int) -> arb | None:
        x = args[index]
        assert isinstance(x, arb)
        step = abs(x).min(arb(1)).mid() * arb(2) ** -70 if x != 0 else arb(2) ** -200
        up, down = (formula(*args[:index], x + it, *args[index + 1 :]) for it in (step, -step))
        return None if up is None or down is None else (arb(up) - arb(down)) / (2 * step)

    return slope


def parametric(
    value: Formula | Enveloped,
    axes: Sequence[Real | Order],
    *parts: Region,
    slopes: Mapping[int, Formula | Enveloped] | None = None,
) -> Truth:
    """A function that is sampled in these regions alone. `slopes` that are left out are differences.

    Where the value has an envelope, such a slope's is that over the greater of 1 and its argument's size.
    """

    def slope(index: int) -> Formula | Enveloped:
        if slopes and index in slopes:
            return slopes[index]
        if not isinstance(value, Enveloped):
            return difference(value, index)
        return Enveloped(
            difference(value.value, index), lambda *args: value.envelope(*args) / abs(args[index]).max(arb(1))
        )

    derivatives = [slope(index) for index, axis in enumerate(axes) if isinstance(axis, Real)]
    return Truth(value, derivatives, axes, joint=regions(*parts), only_joint=True)

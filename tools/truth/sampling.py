"""Draw the inputs at which a function is judged."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from .definition import Interval, JointSampler, Order, Real, Truth
from .evaluate import value_at

_SEAM_BITS = 7  # pieces meet at floats with this few mantissa bits
_SCAN_POINTS = 12  # for each sign, in the search for overflow and underflow
_POINTS_PER_SCAN = 1500


def _ordinals(x: np.ndarray) -> np.ndarray:
    """Floats as integers in the same order, with neighbours 1 apart."""
    magnitude = np.abs(x).view(f"i{x.itemsize}").astype(np.int64)
    return np.where(x < 0, -magnitude, magnitude)


def _floats(ordinals: np.ndarray, info: np.finfo) -> np.ndarray:
    magnitude = np.minimum(np.abs(ordinals), _ordinals(np.array(info.max)))
    x = magnitude.astype(f"i{info.dtype.itemsize}").view(info.dtype)
    return np.where(ordinals < 0, -x, x)


def _narrow(x: np.ndarray | Sequence[float], info: np.finfo) -> np.ndarray:
    return np.clip(np.asarray(x, np.float64), float(info.min), float(info.max)).astype(info.dtype)


def signs(rng: Generator, count: int) -> np.ndarray:
    return rng.choice([-1.0, 1.0], count)


def binades(rng: Generator, count: int, lowest: int, highest: int) -> np.ndarray:
    """Positive numbers spread over the binades from 2**lowest to 2**highest."""
    return np.ldexp(rng.uniform(1, 2, count), rng.integers(lowest, highest, count))


def even_in_bits(rng: Generator, count: int, interval: Interval, info: np.finfo) -> np.ndarray:
    low, high = _ordinals(_narrow(interval, info))
    return _floats(rng.integers(low, high, count, endpoint=True), info)


def neighbours(rng: Generator, centres: np.ndarray, info: np.finfo, reach: int | None = None) -> np.ndarray:
    """A float near each centre: a third within two steps, the rest up to 2**reach steps away."""
    count = len(centres)
    far = (signs(rng, count) * binades(rng, count, 0, reach or info.nmant - 2)).astype(np.int64)
    steps = np.where(rng.random(count) < 1 / 3, rng.integers(-2, 3, count), far)
    return _floats(_ordinals(_narrow(centres, info)) + steps, info)


def _seams(rng: Generator, count: int, info: np.finfo) -> np.ndarray:
    """Beside the x for which |x|, |x| + 1 or 1 - |x| has few mantissa bits."""
    bits = rng.integers(0, _SEAM_BITS, count, endpoint=True)
    mantissa = 1 + np.ldexp(rng.integers(0, 1 << bits), -bits)
    exponent = np.where(rng.random(count) < 0.75, rng.integers(-4, 7, count), rng.integers(-60, 60, count))
    short = np.ldexp(mantissa, exponent)
    return neighbours(rng, np.abs(short - rng.integers(0, 2, count)) * signs(rng, count), info, reach=3)


def _edges(axis: Real, info: np.finfo) -> np.ndarray:
    """The ends of the format and of the domain, with the floats on both sides of them."""
    ends = _ordinals(_narrow([0, float(info.tiny), -float(info.tiny), *axis.domain], info))
    return np.unique(_floats(np.add.outer(ends, [-1, 0, 1]), info))


def _mixture(rng: Generator, count: int, axis: Real | Order, info: np.finfo) -> np.ndarray:
    """Draws from every kind of region of one argument, in random order."""
    if isinstance(axis, Order):
        return rng.integers(*axis.whole, count, endpoint=True)
    marks = [*axis.marks, *(end for end in axis.domain if math.isfinite(end))]
    pools = [
        rng.uniform(*axis.everyday, count),
        even_in_bits(rng, count, axis.domain, info),
        signs(rng, count) * binades(rng, count, -8, 11),
        signs(rng, count) * binades(rng, count, -info.nmant - 8, info.nmant + 8),
        _seams(rng, count, info),
        neighbours(rng, rng.choice(marks or [0.0], count), info),
        rng.choice(_edges(axis, info), count),
    ]
    weights = np.array([2, 6, 4, 3, 5, 6 if marks else 1, 0.5])
    x = np.choose(rng.choice(len(pools), count, p=weights / weights.sum()), [_narrow(p, info) for p in pools])
    for replacement in (-x, pools[0]):
        x = np.where((x < axis.domain[0]) | (x > axis.domain[1]), replacement, x)
    return _narrow(x, info)


def _everyday(rng: Generator, count: int, axis: Real | Order) -> np.ndarray:
    if isinstance(axis, Order):
        return rng.integers(*axis.everyday, count, endpoint=True)
    return rng.uniform(*axis.everyday, count)


def _crossings(truth: Truth, point: list[float], index: int, info: np.finfo) -> list[float]:
    """Where, along one argument, the result overflows, turns subnormal or rounds to zero."""
    axis = truth.axes[index]
    assert isinstance(axis, Real)
    thresholds = (info.minexp - info.nmant - 1, info.minexp, info.maxexp)

    def exponent(ordinal: int) -> float:
        x = float(_floats(np.array(ordinal), info))
        hi, _, shift, _ = value_at(truth, [*point[:index], x, *point[index + 1 :]])
        return shift if math.isfinite(hi) and hi != 0 else math.nan

    low, high = _ordinals(_narrow(axis.domain, info)).tolist()
    grid = {low + 1 + (high - low - 2) * k // _SCAN_POINTS for k in range(_SCAN_POINTS + 1)}
    grid |= set(_ordinals(_narrow(axis.everyday, info)).tolist())
    scanned = [(ordinal, e) for ordinal in sorted(grid) if not math.isnan(e := exponent(ordinal))]
    found = []
    for (start, first), (stop, last) in pairwise(scanned):
        for threshold in thresholds:
            if (first > threshold) == (last > threshold):
                continue
            left, right = start, stop
            while right - left > 1:
                middle = (left + right) // 2
                if (exponent(middle) > threshold) == (first > threshold):
                    left = middle
                else:
                    right = middle
            found.append(left)
    return _floats(np.array(found, np.int64), info).tolist()


def _range_limits(rng: Generator, count: int, truth: Truth, info: np.finfo) -> list[np.ndarray]:
    """Points beside, and on the way to, the ends of the result's range."""
    index = truth.real_arguments[-1]
    scans = 1 if len(truth.axes) == 1 else 2 + count * 8 // _POINTS_PER_SCAN
    rows = []
    for scan in range(scans):
        drawn = [_mixture(rng, 1, a, info) if scan % 2 else _everyday(rng, 1, a) for a in truth.axes]
        point = [float(_narrow(column, info)[0]) for column in drawn]
        rows += [[*point[:index], x, *point[index + 1 :]] for x in _crossings(truth, point, index, info)]
    if not rows:
        return [_mixture(rng, count, axis, info) for axis in truth.axes]
    columns = list(rng.choice(rows, count).T)
    on_the_way = columns[index] * rng.random(count)
    columns[index] = np.where(rng.random(count) < 0.3, on_the_way, neighbours(rng, columns[index], info))
    return columns


def as_arguments(truth: Truth, columns: Sequence[np.ndarray], info: np.finfo) -> list[np.ndarray]:
    """Real arguments in the float type, and orders as integers."""
    pairs = zip(truth.axes, columns, strict=True)
    return [_narrow(x, info) if isinstance(axis, Real) else x.astype(np.int64) for axis, x in pairs]


def whole_domain(rng: Generator, count: int, truth: Truth, info: np.finfo) -> list[np.ndarray]:
    """About `count` points from all regions, an array for each argument."""
    if truth.joint and truth.only_joint:
        return as_arguments(truth, truth.joint(rng, count, info), info)
    groups: list[Sequence[np.ndarray]] = [
        [_everyday(rng, count // 4, axis) for axis in truth.axes],
        _range_limits(rng, count // 8, truth, info),
    ]
    if truth.joint:
        groups.append(truth.joint(rng, count // 4, info))
    if len(truth.axes) == 1 and isinstance(axis := truth.axes[0], Real):
        groups.append([_edges(axis, info)])
    rest = max(count - sum(len(group[0]) for group in groups), 0)
    groups.append([_mixture(rng, rest, axis, info) for axis in truth.axes])
    return as_arguments(truth, [np.concatenate(parts) for parts in zip(*groups, strict=True)], info)


def within(rng: Generator, count: int, truth: Truth, info: np.finfo, interval: Interval) -> list[np.ndarray]:
    """Points whose first real argument lies in `interval`: even in value, even in bits, and at seams."""
    columns = [
        np.where(rng.random(count) < 0.5, _everyday(rng, count, axis), _mixture(rng, count, axis, info))
        for axis in truth.axes
    ]
    low, high = _narrow(interval, info).tolist()
    share = rng.random(count)
    spread = np.where(
        rng.random(count) < 0.7, low * (1 - share) + high * share, even_in_bits(rng, count, interval, info)
    )
    x = columns[truth.real_arguments[0]]
    keep = (x >= low) & (x <= high) & (rng.random(count) < 0.5)
    columns[truth.real_arguments[0]] = np.where(keep, x, spread)
    return as_arguments(truth, columns, info)


def complex_plane(axes: tuple[Real, Real], marks: Sequence[complex]) -> JointSampler:
    """Draws everyday points, the real and imaginary parts apart, and points beside zeros and poles."""

    def draw(rng: Generator, count: int, info: np.finfo) -> list[np.ndarray]:
        centres = rng.choice(np.array(marks, complex), count)
        kind = rng.choice(3, count, p=[0.3, 0.5, 0.2])
        z = np.empty(count, np.result_type(info.dtype, np.complex64))
        for part, axis, centre in zip((z.real, z.imag), axes, (centres.real, centres.imag), strict=True):
            small = signs(rng, count) * binades(rng, count, -info.nmant - 8, 0)
            beside = np.where(centre == 0, small, neighbours(rng, centre, info))
            part[:] = np.choose(kind, [_everyday(rng, count, axis), _mixture(rng, count, axis, info), beside])
        return [z]

    return draw

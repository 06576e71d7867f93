"""Tiles, branches and memory, at every SIMD level."""

import random

import numpy as np
import pytest

import stegun
from stegun import special

pytestmark = pytest.mark.usefixtures("each_level")
NOISE = np.random.default_rng(0).normal(size=40_000)
WIDE = NOISE.reshape(200, 200).T.copy()


def on_rows(x, column, row):
    y = x * column - row
    return y, y.sum(1), y.sum(0), y.max(1), y.min(0), (y > 40).any(1), (y < 40).all(0), (y * column).sum()


@pytest.mark.parametrize("width", [2, 3, 4, 5, 8, 10, 31, 32, 100, 191, 192, 513, 5000])
@pytest.mark.parametrize("dtype", [np.int8, np.int64, np.float32, np.float64])
def test_rows_of_any_width(width, dtype):
    for rows in (3, 67, 20_011 // width):
        rng = np.random.default_rng(rows)
        args = [rng.integers(-7, 8, shape).astype(dtype) for shape in ((rows, width), (rows, 1), width)]
        for got, expected in zip(stegun.fuse(on_rows, strict=True)(*args), on_rows(*args), strict=True):
            np.testing.assert_array_equal(got, expected, strict=True)


@pytest.mark.parametrize("width", [3, 20, 100, 700])
def test_equal_rows_have_equal_sums(width):
    totals = stegun.fuse(lambda x: np.exp(x).sum(1))(np.tile(NOISE[:width], (333, 1)))
    assert len(set(totals)) == 1


@pytest.mark.parametrize("width", [3, 20, 100])
def test_a_nan_anywhere_reaches_its_extremes(width):
    x = np.where(np.eye(width + 5, width), np.nan, 1.0)
    for axis in (0, 1):
        np.testing.assert_array_equal(stegun.fuse(np.max)(x, axis), x.max(axis))
        np.testing.assert_array_equal(stegun.fuse(np.min)(x, axis), x.min(axis))


@pytest.mark.parametrize("share", [0, 0.002, 0.3, 0.7, 1])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_skipping_branches_changes_no_bit(share, dtype):
    def function(x, chance):
        shared, rare = special.expit(x), chance < share
        inner = np.where(x > 0, special.erfcx(shared * 3 - x), special.xlogy(shared, -x))
        return np.where(rare, inner / 2 + special.ndtr(x), shared), np.where(rare, 1, special.erf(shared))

    x = NOISE[:5003].astype(dtype)
    for chance in (special.ndtr(NOISE[-5003:]), np.linspace(0, 0.999, 5003), np.array(0.5)):
        assert all(map(np.array_equal, stegun.fuse(function)(x, chance), function(x, chance)))


def test_a_large_result_owns_its_memory():
    negative = stegun.fuse(np.negative)
    negative(NOISE)
    first, second = negative(NOISE), negative(-NOISE)
    assert first.flags.owndata and first.base is None
    first.resize(2 * NOISE.size, refcheck=False)
    np.testing.assert_array_equal(first, np.append(-NOISE, 0 * NOISE))
    np.testing.assert_array_equal(second, NOISE)
    assert np._core.multiarray.get_handler_name() == "default_allocator"


EDGES = [0.0, -0.0, 1.0, -1.0, 0.3, 2.5, 1e-40, 1e-310, 1e38, -1e308, np.inf, -np.inf, np.nan]
OF_FLOATS = [np.add, np.subtract, np.multiply, np.divide, np.minimum, np.maximum, np.negative, np.positive]
OF_FLOATS += [
    np.abs,
    np.sqrt,
    np.square,
    np.reciprocal,
    np._core.umath.clip,
    stegun._core.ufunc("chain"),
    special.erf,
]
TESTS = [np.less, np.less_equal, np.greater, np.greater_equal, np.equal, np.not_equal]
TESTS += [np.isnan, np.isinf, np.isfinite]
OF_BOOLS = [np.logical_and, np.logical_or, np.logical_xor, np.logical_not, np.bitwise_and, np.invert]


def cheap_program(seed, x, y, flags):
    rng, floats, bools = random.Random(seed), [x, y], [flags]
    for _ in range(rng.choice([3, 12, 60, 400])):
        reach, kind = rng.choice([2, 4, 40]), rng.random()
        a, b, c = (rng.choice(floats[-reach:] + floats[:2]) for _ in range(3))
        p, q = (rng.choice(bools[-reach:]) for _ in range(2))
        if kind < 0.2:
            a, b = rng.sample([a, x.dtype.type(rng.choice(EDGES[:6]))], 2)
        function = rng.choice(OF_FLOATS if kind < 0.6 else TESTS if kind < 0.75 else OF_BOOLS)
        if kind < 0.6:
            floats.append(function(*(a, b, c)[: function.nin]))
        elif kind < 0.85:
            bools.append(function(*((a, b) if kind < 0.75 else (p, q))[: function.nin]))
        else:
            floats.append(np.where(p, a, b) if kind < 0.95 else p.astype(x.dtype))
    return floats[-1], bools[-1], *rng.choices(floats + bools, k=rng.choice([0, 2, 20]))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_runs_of_cheap_ops_have_the_bits_of_their_kernels(dtype):
    """A short loop runs each op's own kernel."""
    fused = stegun.fuse(cheap_program, strict=True)
    for seed in range(120):
        rng = np.random.default_rng(seed)
        with np.errstate(all="ignore"):
            x, y = np.where(rng.random((2, 47)) < 0.4, rng.choice(EDGES, (2, 47)), NOISE[:47]).astype(dtype)
        flags = rng.choice(np.array([0, 0, 1, 200], np.uint8), 47).view(bool)
        long = [np.tile(it.view(f"u{it.itemsize}"), 23).view(it.dtype) for it in (x, y, flags)]
        for short, got in zip(fused(seed, x, y, flags), fused(seed, *long), strict=True):
            expected = np.tile(short, 23) if np.ndim(short) else short
            np.testing.assert_array_equal(got, expected, f"seed {seed}", strict=True)
            assert (np.isnan(got) | (np.signbit(got) == np.signbit(expected))).all()


@pytest.mark.parametrize(
    "function",
    [
        np.max,
        np.min,
        np.any,
        lambda x: x @ x[0],
        lambda x: np.dot(np.exp(x[:, 0]), x),
        lambda x: WIDE @ (x[0] * 2),
    ],
)
def test_a_step_on_a_large_array_is_numpys_own(function):
    x = NOISE.reshape(200, 200)
    fused = stegun.fuse(function, strict=True)
    np.testing.assert_allclose(fused(x), function(x), 1e-13, 1e-11, strict=True)
    assert any("by its own library" in it for it in fused.explain(x).stages)


def test_many_zeros_are_an_ordinary_array():
    first, zeros, last = stegun.fuse(lambda x: (x + 1, np.zeros((1 << 10, 1 << 11), np.int16), -x))(NOISE)
    np.testing.assert_array_equal(zeros, np.zeros((1 << 10, 1 << 11), np.int16), strict=True)
    assert zeros.flags.owndata and zeros.flags.writeable
    np.testing.assert_array_equal([first, last], [NOISE + 1, -NOISE])


@pytest.mark.parametrize("length", [64, 80, 96, 112, 129])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_run_takes_any_number_of_turns_beside_a_single_value(length, dtype):
    def function(x, one):
        return np.where(x > one, x * one, np.minimum(x, -one)) + 1, x < 0

    x, one = NOISE[:length].astype(dtype), NOISE[:200].astype(dtype)[:1]
    assert all(map(np.array_equal, stegun.fuse(function)(x, one), function(x, one)))


def noted(column, row, scale, shift):
    grid = (column - shift) * row / np.sqrt(scale)
    assert (grid.shape, grid.ndim, grid.dtype) == ((len(column), len(row)), 2, column.dtype)
    return grid, -grid.sum() / scale, np.sum(column * scale) + shift


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_kept_plan_follows_its_numbers_and_shapes(dtype):
    """Totals, single values and grids are replayed from the second call on."""
    fused = stegun.fuse(noted, strict=True)
    for rows, scale, shift in [
        (3, 4, 4),
        (3, 4, 4),
        (3, 4, 4),
        (3, 16, 4),
        (3, 4, 1),
        (5, 4, 1),
        (0, 4, 1),
    ] * 2:
        column, row = np.arange(rows, dtype=dtype)[:, None], np.arange(6, dtype=dtype)
        args = column, row, np.array(scale, dtype), float(shift)
        for got, expected in zip(fused(*args), noted(*args), strict=True):
            assert type(got) is type(expected)
            np.testing.assert_array_equal(got, expected, strict=True)

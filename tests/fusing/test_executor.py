"""Tiles, branches and memory, at every SIMD level."""

import numpy as np
import pytest

import stegun
from stegun import special

pytestmark = pytest.mark.usefixtures("each_level")
NOISE = np.random.default_rng(0).normal(size=40_000)


def on_rows(x, column, row):
    y = x * column - row
    return y, y.sum(1), y.sum(0), y.max(1), y.min(0), (y > 40).any(1), (y < 40).all(0), (y * column).sum()


@pytest.mark.parametrize("width", [2, 3, 4, 5, 10, 31, 32, 100, 191, 192, 513, 5000])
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

"""The short ways that keep ordinary lines as quick as NumPy's change no result."""

import numpy as np
import pytest
from agreement import agrees

import stegun

RNG = np.random.default_rng(0)
LONG, SQUARE = RNG.normal(size=40_003), RNG.normal(size=(300, 300))
INTEGERS = [np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32, np.int64, np.uint64]


def assert_identical(got, expected):
    pairs = zip(got, expected, strict=True) if type(expected) is tuple else [(got, expected)]
    for ours, theirs in pairs:
        assert type(ours) is type(theirs)
        np.testing.assert_array_equal(ours, theirs, strict=True)


def is_exact(function, *args):
    assert_identical(stegun.fuse(function, strict=True)(*args), function(*args))


def whole_range(dtype, size):
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    edges = np.array([low, low + 1, 0, 1, high - 1, high], dtype)
    return np.concatenate([edges, RNG.integers(low, high, size, dtype, endpoint=True)])


@pytest.mark.usefixtures("each_level")
@pytest.mark.parametrize("dtype", INTEGERS)
def test_division_by_one_integer(dtype):
    dividends = whole_range(dtype, 300)
    powers = np.array(
        [2**bit + step for bit in range(1, np.iinfo(dtype).bits - 1) for step in (-1, 0, 1)], dtype
    )
    for divisor in np.concatenate([whole_range(dtype, 20), powers]):
        with np.errstate(all="ignore"):
            multiples = dividends // divisor * divisor
            is_exact(
                lambda n, d: (n // d, n % d), np.concatenate([dividends, multiples, multiples - 1]), divisor
            )


@pytest.mark.usefixtures("each_level")
@pytest.mark.parametrize("dtype", INTEGERS)
def test_reductions_of_narrow_integers(dtype):
    for n in (whole_range(dtype, 8994), np.full(9000, np.iinfo(dtype).max, dtype)):
        for reduce in (np.sum, np.min, np.max):
            is_exact(lambda n, reduce=reduce: reduce(~n), n)
            is_exact(lambda n, reduce=reduce: (reduce(n), reduce(n.reshape(90, 100), 1), reduce(n > 3)), n)


@pytest.mark.usefixtures("each_level")
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("odd", [np.nan, -np.nan, np.inf, -np.inf, 1e-42, -50])
def test_extremes_of_long_rows(dtype, odd):
    x = LONG[:5000].astype(dtype)
    x[4321] = odd
    is_exact(lambda x: (x.min(), x.max(), (-abs(x)).max(), abs(x).min(), x.reshape(50, 100).max(1)), x)


def test_a_narrow_sum_has_the_bits_of_a_wide_one():
    narrow = LONG.astype(np.float32)
    alone = stegun.fuse(lambda x: x.sum(dtype=float))(narrow)
    assert alone == stegun.fuse(lambda x: ((wide := x.astype(float)).sum(), wide))(narrow)[0]


@pytest.mark.parametrize("at", [0, 4096, 20_000, -1, None])
def test_any_and_all_find_one_element_anywhere(at):
    x = np.zeros(40_003)
    if at is not None:
        x[at] = 1
    is_exact(lambda x: (x > 0).any(), x)
    is_exact(lambda x: (x == 0).all(), x)


HANDED = [
    lambda a: (a.max(), a.min(0), np.nanmax(a, axis=1, keepdims=True), np.ptp(a), np.maximum.reduce(a)),
    lambda a: (a.any(), a.all(axis=1), np.count_nonzero(a, (0, 1)), a.argmax(), (a * 2).argmin(1)),
    lambda a: (np.sort(a), np.roll(a, 3, 0), np.tile(a, (1, 2)), a.repeat(2), np.pad(a, [(1, 2), (0, 1)])),
    lambda a: (np.concatenate([a, SQUARE]), np.stack((a, a), axis=2), a @ SQUARE, a.dot(a[0])),
    lambda a: (np.searchsorted(np.sort(a, None), a[0]), np.interp(a[0], np.sort(a, None), a.ravel())),
]


@pytest.mark.parametrize("function", HANDED)
@pytest.mark.parametrize("order", "CF")
def test_a_step_that_numpy_does_is_no_break(function, order):
    a = np.array(SQUARE, order=order)
    is_exact(function, a)
    assert any("own library" in it for it in stegun.fuse(function).explain(a).stages)
    assert_identical(stegun.jit(function)(a), function(a))


def test_a_step_with_an_output_waits_for_what_reads_that():
    def function(a, out):
        before = out + 1
        a.max(0, out)
        return before

    agrees(function, SQUARE, LONG[:300], strict=False)


@pytest.mark.parametrize("bound", [-9, 0, 3, 9])
def test_a_large_selection(bound):
    def chained(x):
        for step in range(3):
            x = np.sort(x[x > bound + step / 10] * 1.5)
        return x

    agrees(lambda x: np.exp(x[x > bound]), LONG)
    agrees(lambda x: ((x * x.T - x[0])[x > bound], x.T[x > bound], np.cumsum(x, 0)[x > bound] + 1), SQUARE)
    agrees(lambda x: (len(picked := (np.sin(x) * x.astype(np.float32))[x > bound]), picked), LONG)
    agrees(chained, LONG)


def test_a_large_global_is_read_before_it_is_written():
    table = LONG.copy()

    def function(x):
        table[:] = LONG
        first, grid = x * table, x[:3, None] - table
        table[:] = 2
        second = np.maximum(table, x)
        table[:] = 3
        return first, grid, second, (x + 1) * table

    is_exact(function, LONG[::-1])


def test_loops_over_elements():
    def function(x, a):
        scale, y, doubled = x.max(), np.zeros(len(x)), x * 2
        for at, value in enumerate(x):
            y[at] = y[at - 1] / scale + value + doubled[np.int64(at)]
            if at == 150:
                midway = y + x
                x[at + 1] = a[1, -1] = 7
        row, before = a[1], a * 1
        row[::2] = True
        return y, midway, before, a[..., 0, None]

    agrees(function, LONG[:200], SQUARE[:2])
    with pytest.raises(IndexError, match="out of bounds"):
        stegun.fuse(lambda x: x[200])(LONG[:200])


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_a_kept_plan_follows_its_numbers(dtype):
    def function(x, a, b):
        return (x * a + x * b) / b, x**a

    x, fused = abs(LONG[:300]).astype(dtype), stegun.fuse(function)
    # A sum needs the nodes.
    by_nodes = stegun.fuse(lambda *args: (*function(*args), args[0].sum()))
    for a, b in [
        (1.5, 1.5),
        (1.5, 1.5),
        (1.5, 3.0),
        (3.0, 3.0),
        (2.0, 4.0),
        (3, 2),
        (0.5, 8.0),
        (dtype(4), 0.3),
    ] * 2:
        assert_identical(fused(x, a, b), by_nodes(x, a, b)[:2])
        agrees(function, x, a, b)


def test_a_kept_plan_follows_its_arrays():
    def function(x, y):
        z = x * 2
        z += y
        return y - z, z

    small, large = SQUARE[:8, :8].copy(), SQUARE[:40, :40].copy()
    for a in (small, large) * 2:
        for x, y in [
            (a, a),
            (a, a + 1),
            (a, a[0]),
            (a, a[:, :1]),
            (a[::-1], a),
            (a.T, a),
            (a, a.astype("f4")),
        ]:
            is_exact(function, x, y)
            assert stegun.fuse(function)(x, y)[1].strides == function(x, y)[1].strides


def test_a_long_run_of_calls_leaves_the_tape():
    def function(x):
        for step in range(1500):
            x = x + step
        return x

    is_exact(function, LONG[:200])
    is_exact(lambda *arrays: sum(arrays), *SQUARE[:40])


def test_a_ufunc_that_releases_the_interpreter_can_look_for_signals():
    is_exact(lambda x: x + stegun.special.erf(LONG), LONG)


@pytest.mark.usefixtures("each_level")
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_one_pass_over_more_than_the_cache_holds(dtype):
    x = np.tile(LONG, 4).astype(dtype)
    for function in (np.negative, np.copy, np.ones_like, lambda x: x > 1, lambda x: (x * 3 - x[::-1], x + 1)):
        is_exact(function, x)


def test_a_second_argument_of_a_ufunc_may_be_its_output():
    def function(x, out):
        before = out + 1
        return np.exp(x), np.exp(x, out), before

    for _ in range(2):
        agrees(function, LONG[:200], LONG[200:400])

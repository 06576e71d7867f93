"""Stand-ins pass for NumPy's arrays and scalars, in code that checks their real types too."""

import collections.abc
import datetime
import decimal
import json
import numbers
import statistics
from functools import partial

import numpy as np
import pandas as pd
import pytest
import scipy.integrate
import scipy.interpolate
import scipy.linalg
import scipy.optimize
import scipy.signal
import scipy.sparse
import scipy.spatial
import scipy.stats
import xarray as xr
from agreement import P, agrees, assert_same

import stegun

SQUARE = P[:5]


def filled(x):
    noise, other = np.empty(x.shape), np.empty_like(x)
    np.random.default_rng(0).standard_normal(out=noise)
    np.random.default_rng(0).random(out=other)
    return x + noise * other


def shuffled(x):
    y, z = x * 2, x + 1
    shuffle = np.random.RandomState(0).shuffle
    np.random.default_rng(0).shuffle(y), shuffle(z), shuffle(x)
    return y, z


def resized(x):
    y = x * 2
    y.resize((7, 6))
    return y + 1


class Wrapper:
    def __init__(self, values):
        self.values = values

    def __array__(self, dtype=None, copy=None):
        return np.asarray(self.values, dtype)


@pytest.mark.parametrize(
    "function",
    [
        filled,
        shuffled,
        resized,
        lambda x: np.cumsum(Wrapper(x * 2)),
        lambda x: scipy.linalg.solve(x @ x.T + np.eye(5), x[0] * 2),
        lambda x: scipy.signal.lfilter([1, 0.5], [1, 0.2], x * 2),
        lambda x: scipy.interpolate.CubicSpline(np.arange(5.0), x * 2)(x[0] + 1),
        lambda x: scipy.signal.resample_poly(x * 2, 2, 1, padtype="mean"),
        lambda x: scipy.interpolate.splrep(np.arange(5.0), x[0] * 2),
        lambda x: scipy.signal.find_peaks(x[0] * 2, prominence=x[1] / 9),
        lambda x: scipy.stats.wilcoxon(x * 2, x.T, method="asymptotic").zstatistic,
        lambda x: scipy.spatial.cKDTree(x * 2).query(x + 1)[0],
        lambda x: scipy.sparse.csr_array(x * 2) @ (x[0] * 2),
        lambda x: scipy.optimize.brentq(lambda t: t - x.mean(), -5, 5),
        lambda x: np.random.default_rng(0).normal(x * 2, x + 1),
        lambda x: np.random.default_rng(0).choice(x[0] * 2, 3, p=x[0] / x[0].sum()),
        lambda x: pd.DataFrame({"a": x[0] * 2, "b": x[1]}).groupby(x[2] > 0.5).mean().to_numpy(),
        lambda x: (pd.isna(x * np.nan), pd.Series({"low": x.min(), "high": x.max()}).to_numpy()),
        lambda x: np.where(xr.DataArray(x) // (x * 0.5) > 0, x, 0),
        lambda x: (np.ndarray.max(x * 2), type(x * 2) is np.ndarray, type(x.max()) is np.float64),
        lambda x: (json.dumps([x.max()]), str(decimal.Decimal(x.max())), statistics.mean(x[0] * 2)),
        lambda x: datetime.timedelta(seconds=x.max()).total_seconds(),
        lambda x: ((x > 0).any() is np.True_, [1.0] * (x > 0).sum(), (x > 0).sum() * "ab"),
        lambda x: [
            isinstance(x.max(), it) for it in (numbers.Real, collections.abc.Sized, collections.abc.Iterable)
        ],
        lambda x: [hasattr(it, "__index__") for it in (x.max(), (x > 0).sum())] + [np.iterable(x.max())],
        lambda x: (np.array(x, copy=np._CopyMode.IF_NEEDED), x.astype(None), np.zeros(np.array(x.shape) + 1)),
        lambda x: ((x + 1j)[x > 0.5].mean(), np.select([x > 0.5], [x.astype(np.float32)], 1j)),
        lambda x: ((x.T * 2).ravel("K"), (x.T * 2).flags.f_contiguous, (x * 2)[1:].base.shape),
    ],
)
def test_the_result_is_the_functions_own(function):
    agrees(function, SQUARE, strict=False)


def test_a_function_that_calls_foreign_compiled_code_runs_as_it_is():
    torch = pytest.importorskip("torch")
    fused = stegun.fuse(lambda x: torch.from_numpy(x * 2).numpy())
    assert_same(fused(P), P * 2)
    assert "from_numpy" in fused.explain(P).breaks[0]


@pytest.mark.parametrize(
    ("function", "error"),
    [
        (lambda x: (x[:0] > 0).max(), ValueError),
        (lambda x: (x > 0).astype(np.int8).__setitem__(0, [300] * 5), OverflowError),
        (lambda x: (x > 0).astype(int).__setitem__((0, 0), (x * np.nan).max()), ValueError),
        (lambda x: np.broadcast_to(x * 2, (2, 6, 5)).fill(0), ValueError),
        (lambda x: np.clip(x, 0), TypeError),
    ],
)
def test_errors_are_numpys(function, error):
    for call in (function, stegun.fuse(function)):
        with pytest.raises(error):
            call(P)


@pytest.mark.parametrize(
    "function",
    [
        lambda x: scipy.stats.zscore(x * 2),
        lambda x: scipy.stats.entropy(x, x[::-1]),
        lambda x: scipy.integrate.simpson(np.exp(x)),
        lambda x: scipy.spatial.distance.jensenshannon(x[0], x[1]),
    ],
)
def test_python_beside_compiled_code_is_traced(function):
    agrees(function, P)


def test_compiled_code_refuses_a_gradient_by_name():
    with pytest.raises(stegun.BreakError, match=r"inside scipy\.signal\.upfirdn"):
        stegun.grad(lambda x: scipy.signal.upfirdn([1.0, 2.0], x))(P)


def test_a_result_keeps_the_attributes_of_its_tuple():
    test = partial(scipy.stats.wilcoxon, method="asymptotic")
    assert_same(stegun.fuse(test)(P, P[::-1] * 2).zstatistic, test(P, P[::-1] * 2).zstatistic)


def test_the_array_api_finds_one_namespace():
    compat = pytest.importorskip("scipy._lib.array_api_compat")
    assert stegun.fuse(lambda x: compat.array_namespace(x * 2, P))(P) is compat.array_namespace(P)


@pytest.mark.parametrize("transform", [stegun.fuse(strict=True), stegun.grad])
def test_a_complaint_may_show_a_value(transform):
    def checked(x):
        if x.min() < 9:
            raise ValueError(f"{x.min():.1f} of {x!r} is small")

    with pytest.raises(ValueError, match=r"1\.0 of array\(\[1\., 2\.\]\) is small"):
        transform(checked)(np.array([1.0, 2.0]))

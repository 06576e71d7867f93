"""pandas, xarray and Dask arguments."""

import dask.array as da
import numpy as np
import pandas as pd
import pytest
import scipy.special as sc
import xarray as xr
from agreement import X, Y, assert_same

import stegun


def elementwise(x, y):
    z = sc.erf(x) * np.exp(-(y**2))
    z += 1
    return z, x > y


def assert_equal(got, expected):
    assert type(got) is type(expected)
    if isinstance(got, tuple):
        for a, b in zip(got, expected, strict=True):
            assert_equal(a, b)
    elif isinstance(got, pd.Series):
        pd.testing.assert_series_equal(got, expected)
    elif isinstance(got, pd.DataFrame):
        pd.testing.assert_frame_equal(got, expected)
    elif isinstance(got, xr.DataArray):
        xr.testing.assert_allclose(got, expected)
        assert (got.name, got.attrs, got.dtype, got.chunks) == (
            expected.name,
            expected.attrs,
            expected.dtype,
            expected.chunks,
        )
    else:
        assert_same(np.asarray(got), np.asarray(expected))


KINDS = {
    "series": lambda a: pd.Series(a[:, 0], index=list("abcdef"), name="value"),
    "frame": lambda a: pd.DataFrame(a, columns=list("vwxyz")),
    "xarray": lambda a: xr.DataArray(a, dims=("t", "s"), coords={"t": np.arange(6) * 2}, name="value"),
    "xarray over dask": lambda a: xr.DataArray(da.from_array(a, chunks=(2, 5)), dims=("t", "s")),
    "dask": lambda a: da.from_array(a, chunks=(4, 2)),
}


@pytest.mark.parametrize("kind", KINDS)
def test_elementwise_functions_fuse(kind):
    x, y = KINDS[kind](X), KINDS[kind](Y)
    assert_equal(stegun.fuse(elementwise, strict=True)(x, y), elementwise(x, y))
    assert_equal(stegun.fuse(elementwise, strict=True)(x, y=0.5), elementwise(x, 0.5))


@pytest.mark.parametrize("kind", ["series", "frame", "xarray"])
@pytest.mark.parametrize(
    "function",
    [
        lambda x: np.where(x > 0, x, 0) + 1,
        lambda x: np.where(x > 0, x, 0) * x,
        lambda x: (np.asarray(x) * 2, x + 1),
        lambda x: (np.zeros_like(x), np.clip(x, 0, 1), np.round(x, 1), x.astype("float32"), np.nan_to_num(x)),
        lambda x: sc.softmax(x) + 1,
        lambda x: x * len(x) / x.shape[0],
    ],
)
def test_results_have_the_kind_that_the_function_gives(kind, function):
    x = KINDS[kind](X)
    assert_equal(stegun.fuse(function)(x), function(x))


@pytest.mark.parametrize("kind", KINDS)
def test_anything_else_runs_as_it_is(kind):
    x = KINDS[kind](np.where(X > 1, np.nan, X))
    for function in (lambda x: x - x.mean(), lambda x: x[1:] * 2):
        assert_equal(stegun.fuse(function)(x), function(x))
        with pytest.raises(stegun.BreakError, match=r"at test_labelled\.py, line"):
            stegun.fuse(function, strict=True)(x)


def test_each_result_gets_its_own_name():
    def function(x, y):
        return x * 2, x + y, np.asarray(y) * x

    x, y = pd.Series(X[0], name="x"), pd.Series(Y[0], name="y")
    assert_equal(stegun.fuse(function, strict=True)(x, y), function(x, y))


def test_different_labels_are_aligned_by_pandas():
    x, y = pd.Series([1.0, 2.0], ["a", "b"]), pd.Series([10.0, 20.0], ["b", "c"])
    fused = stegun.fuse(lambda x, y: x + y)
    assert_equal(fused(x, y), x + y)
    assert len(fused.explain(x, y).breaks) == 1


def test_a_dask_array_stays_lazy():
    def fail(block):
        raise AssertionError("computed")

    x = da.ones(10, chunks=5).map_blocks(fail, meta=np.empty(0))
    result = stegun.fuse(lambda x: np.where(x > 0, np.exp(x), 2), strict=True)(x)
    assert isinstance(result, da.Array) and result.chunks == x.chunks

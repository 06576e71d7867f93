"""pandas, xarray and Dask arguments."""

import cloudpickle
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


def test_a_dask_result_has_the_values_of_the_time_of_the_call():
    x, weights, calls, results = da.ones(4, chunks=2), np.ones(4), [], []

    def function(x):
        calls.append(scale)
        return x * scale * weights

    for scale in (1.0, 2.0):  # noqa: B007
        results.append(stegun.fuse(function, strict=True)(x))
    weights[:], x[0] = 0, 5
    assert [cloudpickle.loads(cloudpickle.dumps(it)).sum().compute() for it in results] == [4, 8]
    assert calls == [1, 2] and all(it.name.startswith("RunBlock") for it in results)


def test_dask_operands_with_other_chunks_and_ranks():
    def function(x, row):
        return np.where(x > row, np.exp(x), np.zeros_like(x)), row.astype("float32") ** 2

    x, row = da.from_array(X, chunks=(4, 2)), da.from_array(Y[0], chunks=3)
    for got, expected in zip(stegun.fuse(function, strict=True)(x, row), function(x, row), strict=True):
        assert got.chunks == expected.chunks
        assert_equal(got, expected)


def widened(small, large):
    total = small * 2
    total += large * 1000
    total.name = "total"
    return total


@pytest.mark.parametrize(
    "function",
    [
        widened,
        lambda a, b: (a // b, a % b),
        lambda a, b: (a * 1.0).clip(None, b / b),
        lambda a, b: a.astype("float32") / np.sqrt(2),
        lambda a, b: (a / b).fillna(0) if isinstance(a, pd.Series) else a,
    ],
)
def test_pandas_keeps_its_own_meanings(function):
    a, b = pd.Series([6, 0], dtype="int8"), pd.Series([3, 0])
    assert_equal(stegun.fuse(function)(a, b), function(a, b))


def test_the_function_runs_once_and_its_changes_reach_the_argument():
    def function(frame):
        calls.append(frame)
        frame["sum"] = (frame * 2).sum(axis=1)
        return frame

    calls, frame = [], KINDS["frame"](X)
    assert stegun.fuse(function)(frame) is frame is calls.pop() and not calls
    assert_same(frame["sum"].to_numpy(), 2 * X.sum(1))


@pytest.mark.parametrize("symbol", ["<", "<=", ">", ">=", "==", "!="])
@pytest.mark.parametrize("form", ["real {} x", "x {} real", "real {} x * 1", "x * 1 {} real", "x[::-1] {} y"])
def test_a_comparison_takes_its_labels_from_the_left(symbol, form):
    x = xr.DataArray([1.0, 2, 3], {"t": [0, 1, 2]}, "t")
    compare = eval(f"lambda x, y: {form.format(symbol)}", {"real": x[::-1] * 0 + 2})
    xr.testing.assert_identical(stegun.fuse(compare)(x, x * 0 + 1), compare(x, x * 0 + 1))


def test_a_frame_built_by_columns_gives_values_that_can_be_written():
    def scaled(frame):
        values = (frame * 2).values
        values[0] = 1
        return values

    frame = pd.DataFrame({"u": [1.0, 2.0]})
    frame["v"] = [3.0, 4.0]
    np.testing.assert_array_equal(stegun.fuse(scaled)(frame), scaled(frame))

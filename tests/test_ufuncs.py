"""The ufuncs behave as NumPy's own do."""

import itertools
import os
import pickle
import subprocess
import sys

import ml_dtypes
import numpy as np
import pandas as pd
import pytest
import xarray as xr

from stegun import _core, special
from tools import stubs

add, subtract, divide, sqrt = map(_core.ufunc, ["add", "subtract", "divide", "sqrt"])
OPS = _core.ops()
FORMULAS = [op for op in OPS if op.family != "arithmetic" and not op.parts]
NUMBERS = list("?bhilqBHILQefdFD")
X = np.random.default_rng(0).uniform(0.1, 9, (37, 41))


def python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=120)


def test_arrays_promote_as_in_numpy():
    for a, b in itertools.product(NUMBERS, repeat=2):
        args = np.ones(2, a), np.ones(2, b)
        assert add(*args).dtype == np.add(*args).dtype, (a, b)
        assert divide(*args).dtype == np.divide(*args).dtype, (a, b)


@pytest.mark.parametrize("scalar", [True, 2, 2.5, 2j, np.float64(2), np.int8(2)], ids=repr)
def test_scalars_promote_as_in_numpy(scalar):
    for other in [*(np.ones(2, code) for code in NUMBERS), 1, 1.5]:
        np.testing.assert_array_equal(add(other, scalar), np.add(other, scalar), strict=True)
        np.testing.assert_array_equal(divide(scalar, other), np.divide(scalar, other), strict=True)


def test_floats_keep_their_dtype_and_integers_become_float64():
    for op in [*FORMULAS, next(op for op in OPS if op.name == "sqrt")]:
        for dtype in map(np.dtype, [*"?bhilBHILefd", ml_dtypes.bfloat16]):
            args = [np.ones(3, np.int64 if kind == "order" else dtype) for kind in op.kinds]
            with np.errstate(all="raise"):
                got = _core.ufunc(op.name)(*args)
            real = np.dtype(float) if dtype.kind in "biu" else dtype
            assert got.dtype == (real if op.has_real else "c16" if real == "f8" else "c8"), (op, dtype)


@pytest.mark.parametrize(
    ("other", "dtype"),
    [
        (2.5, "bfloat16"),
        (2, "bfloat16"),
        (np.int8(2), "bfloat16"),
        (np.float16(2), "float32"),
        (X[0, 0], "float64"),
    ],
)
def test_bfloat16_promotes(other, dtype):
    got = add(np.ones(3, ml_dtypes.bfloat16), other)
    assert got.dtype.name == dtype
    assert got.tolist() == [1 + float(other)] * 3


def test_dtype_picks_the_loop():
    np.testing.assert_array_equal(sqrt(X, dtype="f4"), np.sqrt(X, dtype="f4"), strict=True)
    np.testing.assert_array_equal(sqrt(np.float32(2), dtype="f8"), np.sqrt(2.0), strict=True)
    assert _core.ufunc("less")(np.float32(1), 2, dtype=bool)


@pytest.mark.parametrize(
    "bad", ["text", None, np.clongdouble(1j), np.longdouble(1), np.timedelta64(1, "s")], ids=repr
)
def test_other_types_are_refused(bad):
    with pytest.raises(TypeError, match="sqrt"):
        sqrt(bad)


def test_every_layout_gives_the_same():
    unaligned = np.zeros(X.nbytes + 1, np.uint8)[1:].view(float).reshape(X.shape)
    unaligned[...] = X
    views = [X.T, X[::-1, ::-2], X[:, 3], X[:0], X[2, 2], X.astype(">f8"), X.tolist(), unaligned]
    for view in [*views, np.broadcast_to(X[0], (5, 41)), *(X.ravel()[:length] for length in range(70))]:
        np.testing.assert_array_equal(sqrt(view), np.sqrt(view), strict=True)
    np.testing.assert_array_equal(subtract(X[:, :1], X[0]), X[:, :1] - X[0])


def test_out_and_where():
    out, mask = np.zeros_like(X), X > 4
    assert sqrt(X, out=out, where=mask) is out
    np.testing.assert_array_equal(out, np.where(mask, np.sqrt(X), 0))
    np.testing.assert_array_equal(sqrt(X, out=np.empty(X.shape, "f4")), np.sqrt(X).astype("f4"))


@pytest.mark.parametrize(
    ("read", "write"),
    [np.s_[:, :], np.s_[1:, :-1], np.s_[:-1, 1:], np.s_[::-1, :], np.s_[:-1:2, 1::2], np.s_[2::2, :-2:2]],
)
def test_overlapping_out(read, write):
    ours, theirs = X.ravel().copy(), X.ravel().copy()
    subtract(ours[read], 1, out=ours[write])
    np.subtract(theirs[read], 1, out=theirs[write])
    np.testing.assert_array_equal(ours, theirs)


def test_methods():
    for axis in (0, 1):
        np.testing.assert_array_equal(subtract.reduce(X, axis), np.subtract.reduce(X, axis))
        np.testing.assert_array_equal(subtract.accumulate(X, axis), np.subtract.accumulate(X, axis))
    np.testing.assert_array_equal(subtract.outer(X[0], X[1]), np.subtract.outer(X[0], X[1]))
    counts = np.zeros(3)
    add.at(counts, [0, 0, 2], 1)
    assert counts.tolist() == [2, 0, 1]


def test_large_calls():
    x = np.arange(1_000_003.0)
    np.testing.assert_array_equal(sqrt(x), np.sqrt(x))
    np.testing.assert_array_equal(sqrt(x[::-3]), np.sqrt(x[::-3]))
    assert subtract.reduce(x) == -x.sum()


def test_threads_change_nothing():
    x, limit = np.linspace(-30, 30, 1_000_003), _core.get_num_threads()
    try:
        _core.set_num_threads(1)
        expected = special.log_ndtr(x)
        _core.set_num_threads(3)
        np.testing.assert_array_equal(special.log_ndtr(x, out=x), expected)
    finally:
        _core.set_num_threads(limit)


def test_pandas_and_xarray_keep_their_labels():
    series, array = pd.Series(X[0], index=X[1]), xr.DataArray(X, dims=["a", "b"])
    pd.testing.assert_series_equal(sqrt(series), np.sqrt(series))
    xr.testing.assert_identical(sqrt(array.chunk(10)).compute(), np.sqrt(array))


def test_ufuncs_pickle_and_have_docs():
    for op in OPS:
        ufunc = _core.ufunc(op.name)
        assert pickle.loads(pickle.dumps(ufunc)) is ufunc
        assert op.doc in ufunc.__doc__
        assert all(_core.ufunc(alias) is ufunc for alias in op.aliases)
    assert b"stegun.special" in pickle.dumps(special.clamp)


def test_a_fresh_process_unpickles_and_meets_bfloat16_late():
    result = python(
        f"import pickle, sys; sqrt = pickle.loads({pickle.dumps(sqrt)!r}); import stegun.special;"
        "assert not {'ml_dtypes', 'torch', 'scipy'} & set(sys.modules); import ml_dtypes;"
        "print(sqrt(ml_dtypes.bfloat16(4)).dtype)"
    )
    assert result.stdout.strip() == "bfloat16", result.stderr


def test_unknown_names_are_errors():
    with pytest.raises(ValueError, match="nothing"):
        _core.ufunc("nothing")
    with pytest.raises(ValueError, match=r"mmx.*portable"):
        _core.set_simd_level("mmx")


def test_the_environment_chooses_the_simd_level():
    code = "from stegun import _core; print(_core.simd_level())"
    assert python(code, STEGUN_SIMD="portable").stdout.strip() == "portable"
    assert 'ImportError: STEGUN_SIMD: "mmx"' in python(code, STEGUN_SIMD="mmx").stderr


@pytest.mark.parametrize("module", stubs.STUBS)
def test_the_stub_is_current(module):
    assert stubs.STUBS[module].read_text() == stubs.render(module), "run python -m tools.stubs"

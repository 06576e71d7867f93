"""The names of `stegun.special`, and the functions that are more than one op."""

import pickle

import ml_dtypes
import numpy as np
import pytest
import scipy.signal
import scipy.special

from stegun import _core, special

UFUNCS = [name for name in special.__all__ if isinstance(getattr(special, name), np.ufunc)]
FLOATS = [np.float16, ml_dtypes.bfloat16, np.float32, np.float64]


def arguments(name, x):
    op = next((op for op in _core.ops() if name in (op.name, *op.aliases)), None)
    kinds = op.kinds if op else ["real"] * getattr(special, name).nin
    return [1 if kind == "order" else x for kind in kinds]


@pytest.mark.parametrize("name", [name for name in UFUNCS if hasattr(scipy.special, name)])
def test_scipys_names_mean_what_they_do_there(name):
    args = arguments(name, np.linspace(0.1, 0.9, 7))
    if len(args) == 2 and args[0] is args[1]:
        args[0] = args[0] + 1.5
    expected = np.asarray(getattr(scipy.special, name)(*args))
    got = np.asarray(getattr(special, name)(*args))
    if name == "ncfdtri":  # SciPy's search fails at the first point.
        got, expected = got[1:], expected[1:]
    np.testing.assert_allclose(got, expected, rtol=1e-10, atol=1e-15)


@pytest.mark.parametrize("name", UFUNCS)
def test_odd_inputs_give_what_a_clean_array_does(name):
    function, x = getattr(special, name), np.linspace(0.1, 1.9, 21)
    frozen = x.copy()
    frozen.flags.writeable = False
    expected = np.asarray(function(*arguments(name, x)))
    for odd in (x.tolist(), tuple(x), x.astype(">f8"), frozen, x[::-1].copy()[::-1], np.repeat(x, 2)[::2]):
        np.testing.assert_array_equal(function(*arguments(name, odd)), expected, strict=True)
    np.testing.assert_array_equal(function(*arguments(name, float(x[3]))), expected[..., 3])
    assert np.shape(function(*arguments(name, np.empty((0, 3)))))[-2:] == (0, 3)
    assert pickle.loads(pickle.dumps(function)) is function


@pytest.mark.parametrize("dtype", FLOATS[:2])
def test_half_types_are_float32_rounded_once(dtype):
    x = np.arange(0, 1 << 16, 37, dtype=np.uint16).view(dtype)
    for name in UFUNCS:
        function = getattr(special, name)
        if np.iscomplexobj(function(*arguments(name, x[:1]))):
            continue
        with np.errstate(all="ignore"):
            expected = np.asarray(function(*arguments(name, x.astype("f4")))).astype(dtype)
            got = np.asarray(function(*arguments(name, x)))
            assert got.dtype == dtype, name
            np.testing.assert_array_equal(got.astype("f4"), expected.astype("f4"), name)


def test_airy_has_four_outputs_of_which_any_may_be_the_input():
    x = np.linspace(-9, 9, 50)
    expected = [_core.ufunc(name)(x) for name in ("airy_ai", "airy_ai_prime", "airy_bi", "airy_bi_prime")]
    for shared in range(4):
        out = tuple(x.copy() for _ in range(4))
        special.airy(out[shared], out=out)
        np.testing.assert_array_equal(out, expected)
    assert [it.dtype for it in special.airy(np.int8([1]))] == [np.float64] * 4


@pytest.mark.parametrize("periodic", [False, True])
@pytest.mark.parametrize("length", [0, 1, 2, 3, 8, 101])
def test_kaiser_window_is_scipys(length, periodic):
    expected = scipy.signal.windows.kaiser(length, 8.6, sym=not periodic)
    np.testing.assert_allclose(
        special.kaiser_window(length, periodic, 8.6), expected, rtol=1e-13, strict=True
    )


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("beta", [0, -12, 1e3, 1e300])
def test_kaiser_window_is_symmetric_and_finite(beta, dtype):
    window = special.kaiser_window(1001, False, beta, dtype=dtype)
    assert window.dtype == dtype and window[500] == 1
    assert (window == window[::-1]).all() and ((window >= 0) & (window <= 1)).all()


def test_kaiser_window_refuses_bad_arguments():
    with pytest.raises(ValueError, match="-1, which is negative"):
        special.kaiser_window(-1)
    with pytest.raises(TypeError, match="int32"):
        special.kaiser_window(4, dtype="i4")
    with pytest.raises(TypeError, match="integer"):
        special.kaiser_window(2.5)


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int32", "int64", "uint64"])
def test_clamp_drops_a_python_integer_that_cannot_bind(dtype):
    info = np.iinfo(dtype)
    x, out = np.array([info.min, 5, info.max], dtype), np.zeros(3, dtype)
    for low, high in [(-(10**30), 10**30), (info.min - 1, 9), (7, info.max + 1)]:
        np.testing.assert_array_equal(special.clamp(x, low, high), np.clip(x, low, high), strict=True)
        np.testing.assert_array_equal(special.clamp(x, low, high, out=out), np.clip(x, low, high))
    with pytest.raises(OverflowError):
        special.clamp(x, info.max + 1, info.max + 2)


def test_clamp_narrows_a_bound_only_to_the_promoted_dtype():
    assert special.clamp(np.int8([1]), np.int16(500), 10**6).tolist() == [500]
    with pytest.raises(OverflowError):
        special.clamp(np.int8([1]), 500, 10**6, dtype="int16")

"""The exact operations beside NumPy, in every dtype and at every SIMD level."""

import ml_dtypes
import numpy as np
import pytest

from stegun import _core

INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
FLOATS = ["float16", "float32", "float64"]
DTYPES = ["bool", *INTEGERS, *FLOATS, "complex64", "complex128"]
ARITHMETIC = [op.name for op in _core.ops() if op.family == "arithmetic" and not op.parts]
OTHER_NAMES = {
    "clamp": lambda x, low, high: np.minimum(np.maximum(x, low), high),
    "select": np.where,
    "imaginary": np.imag,
    "from_parts": lambda *parts: np.stack(parts, -1).view(np.result_type(parts[0], 1j))[:, 0],
    "integer_power": np.power,
    "chain": lambda cotangent, slope: np.where(cotangent == 0, 0, cotangent * slope),
    "chain_both": lambda a, b: np.where((a == 0) | (b == 0), 0, a * b),
}
# NumPy's choice between +0 and -0 in these depends on the processor.
EITHER_ZERO = {"minimum", "maximum", "fmin", "fmax", "clamp"}
# Complex results of these agree only to rounding.
PRODUCTS = {"multiply", "square", "divide", "reciprocal", "sqrt"}


def edge_values(dtype):
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind in "iu":
        info = np.iinfo(dtype)
        small = np.array([0, 1, 2, 3, 7, 8, 15, 31, 63, 64, 100, -1, -2, -7]).astype(dtype)
        return np.concatenate([small, np.array([info.min, info.min + 1, info.max - 1, info.max], dtype)])
    if dtype.kind == "c":
        return np.array(
            [0, 1, -1j, 1.5 - 2.25j, -3 + 0.1j, 1e-3 + 7j, np.nan, np.inf, complex(1, np.nan)], dtype
        )
    info = ml_dtypes.finfo(dtype)
    sizes = [0, 0.1, 0.5, 1, 1.5, 2, 2.5, 7, 1000.5, info.smallest_subnormal, info.tiny, info.max, np.inf]
    sizes = np.array(sizes, dtype)
    return np.concatenate([sizes, -sizes, np.array([np.nan], dtype)])


def loops(name):
    ufunc = _core.ufunc(name)
    return [(name, np.dtype(types[ufunc.nin - 1]).name) for types in ufunc.types]


@pytest.mark.parametrize("name", ARITHMETIC)
def test_results_are_numpys(name, each_level):
    ufunc = _core.ufunc(name)
    for _, dtype in loops(name):
        axes = [edge_values(dtype)] * ufunc.nin
        if name == "from_parts":
            axes = [edge_values(np.finfo(dtype).dtype)] * 2
        if name == "select":
            axes[0] = edge_values(bool)
        if name == "integer_power":
            axes[1] = axes[1][axes[1] >= 0]
        if name == "reciprocal" and dtype in INTEGERS:
            axes[0] = axes[0][axes[0] != 0]
        args = [grid.ravel() for grid in np.meshgrid(*axes)]
        with np.errstate(all="raise"):
            got = ufunc(*args)
        with np.errstate(all="ignore"):
            want = (OTHER_NAMES.get(name) or getattr(np, name))(*args)
        assert got.dtype == want.dtype
        if got.dtype.kind == "c" and name in PRODUCTS:
            finite = np.isfinite(want)
            np.testing.assert_array_equal(np.isfinite(got), finite)
            np.testing.assert_allclose(got[finite], want[finite], rtol=4 * np.finfo(dtype).eps)
            continue
        np.testing.assert_array_equal(got, want, err_msg=dtype)
        if got.dtype.kind == "f" and name not in EITHER_ZERO:
            np.testing.assert_array_equal(
                np.signbit(got[got == 0]), np.signbit(want[got == 0]), err_msg=dtype
            )


@pytest.mark.parametrize("name", sorted(set(ARITHMETIC) - set(OTHER_NAMES)))
def test_every_real_loop_of_numpy_exists(name):
    theirs = getattr(np, name)
    alike = {types[0] for types in theirs.types if len(set(types[: theirs.nin])) == 1}
    wanted = {np.dtype(code).name for code in alike} & {"bool", *INTEGERS, *FLOATS}
    assert wanted <= {dtype for _, dtype in loops(name)}


@pytest.mark.parametrize("uniform", range(3))
def test_a_scalar_operand_equals_its_broadcast(uniform, each_level):
    args = list(np.random.default_rng(0).normal(size=(3, 1000)))
    args[uniform] = args[uniform][0]
    np.testing.assert_array_equal(_core.ufunc("clamp")(*args), OTHER_NAMES["clamp"](*args))


@pytest.mark.parametrize("name", ["fmod", "remainder", "floor_divide"])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_whole_quotients_beside_multiples_of_the_divisor(name, dtype, each_level):
    rng = np.random.default_rng(0)
    b = np.ldexp(rng.normal(size=20_000), rng.integers(np.finfo(dtype).minexp - 20, 50, 20_000)).astype(dtype)
    multiples = b * np.rint(np.ldexp(rng.normal(size=b.size), rng.integers(0, 60, b.size))).astype(dtype)
    for a in (multiples, np.nextafter(multiples, dtype(0)), np.nextafter(multiples, dtype(np.inf))):
        with np.errstate(all="ignore"):
            np.testing.assert_array_equal(_core.ufunc(name)(a, b), getattr(np, name)(a, b))


def test_negative_integer_powers_truncate():
    got = _core.ufunc("integer_power")([1, -1, -1, 2, 0], [-3, -3, -2, -1, -1])
    assert got.tolist() == [1, -1, 1, 0, 0]


def test_any_nonzero_byte_is_true(each_level):
    two, one = np.full(40, 2, np.uint8).view(bool), np.ones(40, bool)
    for name in ("logical_and", "bitwise_and", "multiply", "equal", "minimum", "less_equal"):
        assert _core.ufunc(name)(two, one).view(np.uint8).tolist() == [1] * 40


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
def test_half_types_round_once(dtype, each_level):
    x = np.arange(1 << 16, dtype=np.uint16).view(dtype)
    y = np.random.default_rng(0).permutation(x)
    with np.errstate(all="ignore"):
        want = (x.astype(np.float32) * y.astype(np.float32)).astype(dtype)
    got = _core.ufunc("multiply")(x, y)
    assert got.dtype == dtype
    np.testing.assert_array_equal(got.astype(np.float32), want.astype(np.float32))

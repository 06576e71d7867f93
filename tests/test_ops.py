"""Every op of the table: its values, and that they depend on nothing but the element."""

import numpy as np
import pytest

from stegun import _core
from tools.accuracy import sweep, table
from tools.truth import COMPLEX_TRUTHS, TRUTHS, references
from tools.truth.bessel import ZEROS
from tools.truth.sampling import neighbours

pytestmark = pytest.mark.filterwarnings("error")

KERNELS = [(name, dtype) for name in table.formulas() for dtype in table.dtypes(name)]
every_kernel = pytest.mark.parametrize(("name", "dtype"), KERNELS)
C99_IGNORES_NAN = ("power", "hypot")


def committed(name, dtype):
    return references.committed(table.subject(name, dtype)[0], dtype)


def hard_inputs(name, dtype):
    """The reference's points, and as many again in which arguments are swapped for extreme values."""
    rng, info = np.random.default_rng(0), np.finfo(dtype)
    extremes = np.array([np.nan, np.inf, info.max, 1, info.tiny, info.smallest_subnormal, 0], info.dtype)

    def spoiled(array):
        if array.dtype.kind == "i":
            return array
        parts = array.view(info.dtype)
        swapped = rng.choice(np.concatenate([extremes, -extremes]), len(parts))
        return np.where(rng.random(len(parts)) < 0.5, swapped, parts).view(array.dtype)

    return [np.concatenate([array, spoiled(array)]) for array in committed(name, dtype).args]


def assert_same_bits(got, want, args):
    """NaN payloads aside."""
    assert got.dtype == want.dtype
    a, b = (np.stack([x.real, x.imag]) for x in (got, want))
    same = ((a == b) & (np.signbit(a) == np.signbit(b)) | np.isnan(a) & np.isnan(b)).all(axis=0)
    if not same.all():
        at = same.argmin()
        pytest.fail(f"{got[at]!r} for {want[at]!r} at {[array[at].item() for array in args]}")


@every_kernel
def test_within_bound_of_the_reference(name, dtype):
    assert dtype in references.dtypes(table.subject(name, dtype)[0]), (
        "add a truth, and run python -m tools.truth OP"
    )
    verdict = table.against(committed(name, dtype), name)
    assert verdict.result.dtype == dtype
    assert verdict.within(table.bound(name, dtype)), str(verdict)


@pytest.mark.parametrize("name", table.formulas())
def test_declared_bounds_keep_the_promise(name):
    op, (function, index) = table.ops()[name], table.subject(name)
    if index is not None:
        assert max(op.bounds) <= table.gradient_bound(function)
    elif "_curvature" in name:
        assert max(op.bounds) <= 256
    else:
        assert op.bounds[0] <= 2
        is_hardest = op.family == "hypergeometric" or name.startswith(("chndtr", "nctdtr", "ncfdtr"))
        unary, several = (4, 256 if is_hardest else 64) if op.is_routine or name == "softplus" else (2, 32)
        assert op.bounds[1] <= (unary if len(op.params) == 1 and op.has_real else several)


def test_references_are_small_and_hold_the_saved_worst_inputs():
    assert sum(path.stat().st_size for path in references.DIRECTORY.iterdir()) < 6_000_000
    for name in TRUTHS.keys() | COMPLEX_TRUTHS.keys():
        for dtype in references.dtypes(name):
            saved = set(zip(*references.regressions(name, dtype), strict=True))
            assert saved <= set(zip(*references.committed(name, dtype).args, strict=True)), name


@pytest.mark.parametrize("dtype", table.FLOATS)
@pytest.mark.parametrize("name", [name for name, op in table.ops().items() if op.special])
def test_declared_special_values(name, dtype):
    op = table.ops()[name]
    points, values = (np.array(column) for column in zip(*op.special, strict=True))
    with np.errstate(all="ignore"):
        narrow, values = points.astype(dtype), values.astype(dtype)
    representable = ((narrow == points) | np.isnan(points)).all(axis=1)
    args = list(narrow[representable].T)
    assert_same_bits(_core.ufunc(name)(*args).astype(dtype), values[representable], args)


@every_kernel
def test_nan_gives_nan(name, dtype):
    args = hard_inputs(name, dtype)
    for index in range(len(args)):
        spoiled = np.full(
            len(args[0]), np.nan, args[index].dtype if args[index].dtype.kind in "fc" else float
        )
        result = _core.ufunc(name)(*args[:index], spoiled, *args[index + 1 :])
        excused = np.zeros(len(result), bool)
        if name in C99_IGNORES_NAN:
            other = args[1 - index]
            excused = np.isinf(other) if name == "hypot" else other == index
        elif table.subject(name) == ("power", index):  # x^1 and 1^y have one slope throughout
            excused = args[1 - index] == 1
        kept = ~(np.isnan(result) | excused)
        assert not kept.any(), f"NaN as argument {index} of {[array[kept][0] for array in args]}"


@pytest.mark.parametrize(
    ("name", "dtype"), [(name, it) for name in table.formulas() for it in table.halves(name)]
)
def test_every_half_input(name, dtype):
    verdict = sweep.every_half(name, dtype)
    assert verdict.result.dtype == dtype
    assert verdict.within(table.HALF_BOUND), str(verdict)


@pytest.mark.parametrize("dtype", table.FLOATS)
@pytest.mark.parametrize("name", ZEROS)
def test_bessel_zeros_in_plain_ulps(name, dtype):
    x = neighbours(np.random.default_rng(0), np.repeat(ZEROS[name], 12), np.finfo(dtype), reach=16)
    verdict = table.against_arb(name, [np.append(x, np.array(ZEROS[name], dtype))])
    assert not verdict.wrong.any()
    assert verdict.plain.max() <= table.BESSEL_ZERO_BOUND, verdict.describe(verdict.plain.argmax())


@every_kernel
def test_same_bits_at_every_level_and_beside_any_neighbours(name, dtype, simd_level):
    ufunc, args = _core.ufunc(name), hard_inputs(name, dtype)
    want = ufunc(*args)
    simd_level()
    count = len(want)
    for picks in (np.random.default_rng(0).permutation(count), np.repeat(np.arange(count), 16)):
        picked = [array[picks] for array in args]
        assert_same_bits(ufunc(*picked), want[picks], picked)


@every_kernel
def test_same_bits_in_any_length_and_layout(name, dtype):
    ufunc, args = _core.ufunc(name), hard_inputs(name, dtype)
    want = ufunc(*args)
    tails = [slice(3 * length, 4 * length) for length in range(34)]
    for part in (*tails, slice(None, None, -1), slice(1, None, 3)):
        picked, out = [array[part] for array in args], np.zeros_like(want)
        assert_same_bits(ufunc(*picked, out=out[part]), want[part], picked)
        out[part] = 0
        assert not out.any(), "wrote outside the output"
    for index, array in enumerate(args):
        if array.dtype == dtype:
            out = array.copy()
            assert_same_bits(ufunc(*args[:index], out, *args[index + 1 :], out=out), want, args)


@pytest.mark.parametrize(("name", "dtype"), [k for k in KERNELS if len(table.ops()[k[0]].params) > 1])
def test_a_scalar_argument_gives_the_bits_of_a_full_array(name, dtype):
    ufunc, args = _core.ufunc(name), hard_inputs(name, dtype)
    if table.ops()[name].is_routine:  # Some take milliseconds at these points.
        args = [array[::5] for array in args]
    for index, array in enumerate(args):
        for scalar in array[::16]:
            full = [*args[:index], np.full_like(array, scalar), *args[index + 1 :]]
            assert_same_bits(ufunc(*args[:index], scalar, *args[index + 1 :]), ufunc(*full), full)


@every_kernel
def test_no_floating_point_warnings(name, dtype):
    args = hard_inputs(name, dtype)
    with np.errstate(all="raise"):
        assert _core.ufunc(name)(*args).dtype == dtype

"""`fuse` and `grad` on CuPy arrays, beside the same on NumPy's."""

from contextlib import suppress

import numpy as np
import pytest

import stegun

cupy = pytest.importorskip("cupy")
cupy_special = pytest.importorskip("cupyx.scipy.special")

X = np.random.default_rng(0).normal(size=(40, 30)).astype(np.float32)


def likelihood(xp, special):
    def terms(x, mean):
        z = (x - mean[::-1]) / xp.sqrt(2 + mean**2)
        z[z > 1] = 1.0
        z += 0.5
        return xp.where(x > 0, xp.exp(-abs(z)), special.log_ndtr(z)).T, xp.max(z, axis=0), xp.sum(x > 0)

    return terms


@pytest.mark.parametrize("names", [(cupy, cupy_special), (np, stegun.special)], ids=["cupy", "numpy"])
def test_the_names_of_either_library_fuse_whole(transfer, names):
    there, back = transfer
    got = stegun.fuse(likelihood(*names), strict=True)(there(X), there(X[0]))
    for array, want in zip(got, stegun.fuse(likelihood(np, stegun.special))(X, X[0]), strict=True):
        assert type(array) is cupy.ndarray
        np.testing.assert_array_equal(back(array), want, strict=True)


def test_gradients(transfer):
    there, back = transfer
    got = stegun.grad(lambda x, mean: cupy_special.log_ndtr(x - mean), 1)(there(X), there(X[0]))
    want = stegun.grad(lambda x, mean: stegun.special.log_ndtr(x - mean), 1)(X, X[0])
    np.testing.assert_allclose(back(got), want, rtol=2**-23, strict=True)


WHOLE = {
    "joins": lambda xp, x, at: xp.vstack([xp.stack([x[0], -x[1]]), xp.roll(x, 1, 0)]),
    "scans": lambda xp, x, at: xp.cumsum(x, axis=0) + x.cumsum(0),
    "products": lambda xp, x, at: xp.matmul(x, x[0]) + x @ xp.ones_like(x[1]),
    "gathers": lambda xp, x, at: x[at] * xp.take(x, at, axis=0) + x[[1, -2], :].sum(0),
}


@pytest.mark.parametrize("name", WHOLE)
def test_whole_arrays_fuse_and_have_gradients(transfer, name):
    (there, back), arrays = transfer, (X.astype(float), np.arange(-40, 40, 3))
    want = stegun.value_and_grad(lambda *args: WHOLE[name](np, *args))(*arrays)
    for xp in (cupy, np):
        both = stegun.fuse(stegun.value_and_grad(lambda *args, xp=xp: WHOLE[name](xp, *args)), strict=True)
        for array, expected in zip(both(*map(there, arrays)), want, strict=True):
            np.testing.assert_allclose(back(array), expected, rtol=1e-12, atol=1e-12, strict=True)


def test_a_captured_array_takes_a_traced_index_which_wraps_round(transfer):
    (there, back), at = transfer, np.array([0, 29, 30, -31])
    table = there(X[0])
    got = stegun.fuse(lambda at: table[at + 1], strict=True)(there(at))
    np.testing.assert_array_equal(back(got), X[0][(at + 1) % 30], strict=True)
    assert "__getitem__" not in vars(cupy.ndarray)


def test_cupys_own_work_goes_through_the_gates(transfer):
    there, back = transfer
    table, mask = there(X), there(X > 0)

    def beside(x):
        with suppress(cupy.cuda.runtime.CUDARuntimeError):  # There may be no GPU to finish it.
            assert table[mask].size == (X > 0).sum()
        return -x

    np.testing.assert_array_equal(back(stegun.fuse(beside, strict=True)(there(X))), -X, strict=True)


def test_a_compiled_class_gets_real_arrays(transfer):
    there, back = transfer
    _, rows = stegun.fuse(lambda x: cupy.broadcast_arrays(x, -x[0]))(there(X))
    np.testing.assert_array_equal(back(rows), np.broadcast_to(-X[0], X.shape), strict=True)


def test_a_special_function_has_cupys_dtype(transfer):
    there, back = transfer
    got = stegun.fuse(lambda x: cupy_special.gamma(x), strict=True)(there(np.float16([0.5, 11, 30])))
    np.testing.assert_array_equal(back(got), stegun.special.gamma([0.5, 11, 30]), strict=True)


def test_a_captured_array_and_a_break(transfer):
    there, back = transfer
    weights = there(X[1])
    fused = stegun.fuse(lambda x: np.linalg.matrix_power(weights * x[:30], 1) + x[:30])
    np.testing.assert_array_equal(back(fused(there(X))), X[1] * X[:30] + X[:30], strict=True)
    assert len(fused.explain(there(X)).breaks) == 1


@pytest.mark.parametrize("rows", [1, 10_000])
def test_a_numpy_array_is_refused(transfer, rows):
    on_host = np.tile(X, (rows, 1))
    with pytest.raises(ValueError, match=r"cupy\.asarray"):
        stegun.fuse(lambda x, y: x + y)(transfer[0](on_host), on_host)
    with pytest.raises(ValueError, match=r"cupy\.asarray"):
        stegun.fuse(lambda x: x + on_host)(transfer[0](on_host))

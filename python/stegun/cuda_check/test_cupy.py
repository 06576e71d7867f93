"""`fuse` and `grad` on CuPy arrays, beside the same on NumPy's."""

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


def test_a_captured_array_and_a_break(transfer):
    there, back = transfer
    weights = there(X[1])
    fused = stegun.fuse(lambda x: np.split(weights * x, 1)[0] + x)
    np.testing.assert_array_equal(back(fused(there(X))), X[1] * X + X, strict=True)
    assert len(fused.explain(there(X)).breaks) == 1


def test_a_numpy_array_is_refused(transfer):
    with pytest.raises(ValueError, match=r"cupy\.asarray"):
        stegun.fuse(lambda x, y: x + y)(transfer[0](X), X)

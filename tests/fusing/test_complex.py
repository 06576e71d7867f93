"""Complex values in graphs."""

import numpy as np
import pytest
import scipy.special as sc
from agreement import X, Y, agrees

import stegun

Z, W = X + 1j * Y, Y[::-1] - 1j * X
NUMPY = """exp expm1 exp2 log log2 log10 log1p sqrt square reciprocal sin cos tan sinh cosh tanh conjugate abs
angle"""
INVERSES = "arcsin arccos arctan arcsinh arccosh arctanh"
SCIPY = (
    "wofz erf erfc erfcx erfi dawsn ndtr log_ndtr fresnel exp1 expi sici shichi spence wrightomega lambertw"
)
GAMMAS = "gamma rgamma loggamma digamma airy airye"
UNARY = [
    *(getattr(np, name) for name in f"{NUMPY} {INVERSES}".split()),
    *(getattr(sc, name) for name in f"{SCIPY} {GAMMAS}".split()),
]


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
@pytest.mark.parametrize("function", UNARY, ids=lambda it: it.__name__)
def test_functions_of_one_argument(function, dtype):
    fused, z = stegun.fuse(lambda z: function(z), strict=True), Z.astype(dtype)
    np.testing.assert_allclose(fused(z), function(z), rtol=2e3 * np.finfo(dtype).eps, strict=True)


@pytest.mark.parametrize("name", f"log log1p sqrt {INVERSES}".split())
def test_the_sign_of_a_zero_picks_the_side_of_a_cut(name):
    edges = [-3.0, -0.5, -0.0, 0.0, 0.5, 3.0]
    z = np.array(
        [complex(*pair) for it in edges for zero in (0.0, -0.0) for pair in ((it, zero), (zero, it))]
    )
    with np.errstate(divide="ignore"):
        got, expected = stegun.fuse(lambda z: getattr(np, name)(z), strict=True)(z), getattr(np, name)(z)
    np.testing.assert_allclose(got, expected, rtol=1e-15, atol=1e-16)
    np.testing.assert_array_equal(np.signbit(got.imag), np.signbit(expected.imag))


@pytest.mark.parametrize(
    "function",
    [
        lambda z, w: (z**w, z**2, z**-3, 2.5**z, z**0.5, z**1j, abs(z) ** w),
        lambda z, w: (
            (z * w).real,
            (z / w).imag,
            z.real * w.imag,
            np.real(z + 1),
            np.imag(w - z),
            z.conj() * z,
        ),
        lambda z, w: (z.sum(), (z * w).sum(0), z.mean(1, keepdims=True), z[0] @ w[1], (z * w).sum().imag),
        lambda z, w: (np.angle(z, deg=True), np.angle(z.real), np.exp(1j * z.real), z.real + 1j * w.imag),
        lambda z, w: ((z + w).T.real, (z + w).imag.T[1:], (z + w).real.ravel(), (z + w)[2, 3].imag),
        lambda z, w: (sc.jv(2.5, z), sc.kv(abs(w), z), sc.hankel1(1, z.real + 4), sc.hyp1f1(0.5, 1.5, z)),
        lambda z, w: (sc.lambertw(z, 1), sc.lambertw(z.real), sc.wofz(z.real), sc.xlogy(z, w)),
        lambda z, w: (sc.spherical_jn(3, z), sc.spherical_kn(2, z, True), sc.eval_jacobi(4, 0.5, 1.5, z)),
    ],
)
def test_formulas(function):
    agrees(function, Z, W)


def test_the_parts_are_views():
    def writes(z):
        total = z + 1
        real, imag = total.real, total.imag
        total *= 2j
        imag[1] = 7.0
        copied = real.ravel()
        copied += 1
        z.real[0] = imag[0]
        return total, real + 0, imag, copied

    agrees(writes, Z, strict=False)


def test_a_complex_order_is_left_to_scipy():
    with pytest.raises(TypeError, match="not supported"):
        stegun.fuse(lambda z: sc.jv(z, z))(Z)
    agrees(lambda z: sc.elliprf(z, 1, 2), Z, strict=False)

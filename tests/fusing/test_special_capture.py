"""SciPy's functions with parameters, its Python wrappers, and the domains that are left to it."""

import numpy as np
import pytest
import scipy.special as sc
from agreement import P, X, agrees

import stegun
from stegun import _core, special

COUNTS = np.arange(-1, 29).reshape(6, 5)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("op", [op for op in _core.ops() if op.scipy], ids=lambda op: op.name)
@pytest.mark.filterwarnings("ignore:non-integer arg", "ignore:floating point number truncated")
def test_every_function_fuses_and_keeps_scipys_dtype(op, dtype):
    def call(x):
        reals = [0, 3.0, 2.0] if op.name == "eval_sh_jacobi" else [2.0, 3.0, 4.0]
        others = (3 if kind == "order" else reals[at] for at, kind in enumerate(op.kinds[:-1]))
        return getattr(sc, op.scipy[0])(*others, x) if op.kinds[-1] != "order" else sc.multigammaln(x + 2, 3)

    x = P.astype(dtype)
    got, expected = np.asarray(stegun.fuse(call, strict=True)(x)), np.asarray(call(x))
    np.testing.assert_allclose(
        got, expected, rtol=1e-8 if dtype == "float64" else 1e-4, atol=1e-7, strict=True
    )


@pytest.mark.parametrize(
    "function",
    [
        lambda x, n: [
            f(2, x, d) for f in (sc.spherical_jn, sc.spherical_yn, sc.spherical_in) for d in (False, True)
        ],
        lambda x, n: (
            sc.spherical_kn(n + 1, abs(x)),
            sc.spherical_jn(0, x),
            sc.spherical_jn(n, x.astype("f4")).dtype,
        ),
        lambda x, n: (sc.jvp(2, x), sc.yvp(n / 4, abs(x), 2), sc.ivp(1, x, 3), sc.kvp(0.5, abs(x), 0)),
        lambda x, n: (
            sc.comb(n, 3),
            sc.comb(n, 2, repetition=True),
            sc.perm(n, 4),
            sc.factorial(n),
            sc.factorial(x),
        ),
        lambda x, n: (sc.zeta(3 * x), sc.softplus(x), sc.lambertw(x, -1), sc.lambertw(n + 2, n)),
        lambda x, n: sc.sph_harm_y(n + 1, 1, abs(x), x),
        lambda x, n: sc.eval_legendre(n / 4, np.tanh(x)),
    ],
)
def test_wrappers(function):
    agrees(function, X, COUNTS)


def test_a_call_outside_our_domain_is_left_to_scipy():
    def function(x):
        return sc.elliprd(x * 1e-300, 1e-305, 1e300) + 1

    assert np.isnan(special.elliprd(P * 1e-300, 1e-305, 1e300)).all() and np.isfinite(function(P)).all()
    agrees(function, P, strict=False)
    with pytest.raises(stegun.BreakError, match="elliprd"):
        stegun.fuse(function, strict=True)(P)


def test_a_nan_that_scipy_gives_too_is_no_break():
    x = np.array([1.5, -1.0, np.nan])
    agrees(lambda x: sc.kv(0.3, x) * 2, x)
    slopes = stegun.grad(lambda x: sc.kv(0.3, x))(x)
    np.testing.assert_allclose(slopes, sc.kvp(0.3, x), rtol=1e-13)

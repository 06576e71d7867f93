"""Fractional, negative and great degrees of the orthogonal polynomials, and the ends of their intervals."""

import numpy as np
import pytest
from flint import acb, arb, ctx

from stegun import special

ALPHA, BETA = 0.75, 2.25


def close(got, want, ulps=32):
    np.testing.assert_allclose(got, want, rtol=ulps * 2.0**-52, atol=0, equal_nan=False)


def shifted_jacobi(n, p, q, z):
    return (2 * z - 1).jacobi_p(n, p - q, q - 1) * (n + 1).gamma() * (n + p).gamma() / (2 * n + p).gamma()


# By name: the parameters, and the function in Arb.
POLYNOMIALS = {
    "chebyt": ((), lambda n, z: z.chebyshev_t(n)),
    "chebyu": ((), lambda n, z: z.chebyshev_u(n)),
    "chebyc": ((), lambda n, z: 2 * (z / 2).chebyshev_t(n)),
    "chebys": ((), lambda n, z: (z / 2).chebyshev_u(n)),
    "sh_chebyt": ((), lambda n, z: (2 * z - 1).chebyshev_t(n)),
    "sh_chebyu": ((), lambda n, z: (2 * z - 1).chebyshev_u(n)),
    "legendre": ((), lambda n, z: z.legendre_p(n)),
    "sh_legendre": ((), lambda n, z: (2 * z - 1).legendre_p(n)),
    "laguerre": ((), lambda n, z: z.laguerre_l(n)),
    "genlaguerre": ((ALPHA,), lambda n, alpha, z: z.laguerre_l(n, alpha)),
    "gegenbauer": ((ALPHA,), lambda n, alpha, z: z.gegenbauer_c(n, alpha)),
    "jacobi": ((ALPHA, BETA), lambda n, alpha, beta, z: z.jacobi_p(n, alpha, beta)),
    "sh_jacobi": ((BETA, ALPHA), shifted_jacobi),
}


@pytest.mark.parametrize("name", POLYNOMIALS)
@pytest.mark.parametrize("z", [0.03, 0.8, 7.0, 0.4 - 1.5j])
def test_a_fractional_degree_among_whole_ones(name, z):
    (parameters, formula), degrees = POLYNOMIALS[name], [2.3, 5.0, -0.3, 0.0, 30.7, -4.6]
    with ctx.workprec(1000):
        want = [complex(formula(acb(n), *map(acb, parameters), acb(z))) for n in degrees]
    close(getattr(special, f"eval_{name}")(degrees, *parameters, z), want)


@pytest.mark.parametrize("name", POLYNOMIALS)
@pytest.mark.parametrize("x", [0.5, 0.5 + 0j])
def test_a_degree_beyond_the_limit_is_nan(name, x):
    function, parameters = getattr(special, f"eval_{name}"), POLYNOMIALS[name][0]
    assert np.isnan(function([2.0**20 + 2, 2.0**20 + 0.5, np.inf, np.nan], *parameters, x)).all()


def test_a_fractional_degree_has_a_cut_left_of_the_interval():
    assert np.isnan(special.eval_legendre(2.5, -3.0))
    with ctx.workprec(1000):
        above = complex(acb(-3, 1e-100).legendre_p(2.5))
    close(special.eval_legendre(2.5, complex(-3, 1e-100)), above)
    close(special.eval_legendre(2.5, complex(-3, 0.0)), above)
    close(special.eval_legendre(2.5, complex(-3, -0.0)), above.conjugate())


def test_a_great_degree_does_not_overflow_on_the_way():
    with ctx.workprec(20000):
        want = [float(arb(0.3).gegenbauer_c(3000, 2.5)), float(arb(900).laguerre_l(3000, 2.5))]
    close([special.eval_gegenbauer(3000, 2.5, 0.3), special.eval_genlaguerre(3000, 2.5, 900.0)], want)


def test_a_huge_argument_overflows_only_with_the_leading_term():
    assert special.eval_gegenbauer(1, 0.25, 1e308) == 5e307
    assert special.eval_jacobi(3, 1.0, 2.0, -1e200) == -np.inf


def test_lpmv_vanishes_at_both_ends_unless_its_order_is_zero():
    np.testing.assert_array_equal(special.lpmv([[0], [1], [-2]], 3.0, [-1.0, 1.0]), [[-1, 1], [0, 0], [0, 0]])


@pytest.mark.parametrize(
    ("m", "v", "x"), [(3, 7.5, -0.999), (-4, 2.25, 0.3), (2, -6.5, 0.9), (150, 150.0, 0.5)]
)
def test_lpmv_of_any_degree(m, v, x):
    with ctx.workprec(2000):
        want = float(arb(x).legendre_p(v, m))
    close(special.lpmv(m, v, x), want)


@pytest.mark.parametrize("n", [0, 7, 1000])
def test_the_harmonics_of_a_degree_add_up_to_a_constant(n):
    """DLMF 14.30.9, at a degree whose factorials are far out of range."""
    harmonics = special.sph_harm_y(n, np.arange(-n - 1, n + 2), 0.7, 2.1)
    close(np.sum(abs(harmonics) ** 2), (2 * n + 1) / (4 * np.pi))
    assert harmonics[0] == harmonics[-1] == 0


@pytest.mark.parametrize(
    ("n", "alpha", "x"),
    [(39, -11.511329102804389, -0.985001185027453), (53, -24.44780352835864, 0.9539641677775702)],
)
def test_gegenbauer_where_its_recurrence_is_unstable(n, alpha, x):
    with ctx.workprec(600):
        expected = float(arb(x).gegenbauer_c(n, alpha))
    assert special.eval_gegenbauer(n, alpha, x) == pytest.approx(expected, rel=1e-14, abs=0)

"""Branch cuts, limits and hard points of the integrals and of the error function's relatives."""

import numpy as np
import pytest
import scipy.special
from flint import acb, arb, ctx

from stegun import special


def close(got, want, ulps=8):
    np.testing.assert_allclose(got, want, rtol=ulps * 2.0**-52, atol=0)


@pytest.mark.parametrize(
    ("function", "truth"),
    [
        (special.exp1, lambda z: z.expint(1)),
        (special.spence, lambda z: (1 - z).polylog(2)),
        (lambda z: special.sici(z)[1], acb.ci),
        (lambda z: special.shichi(z)[1], acb.chi),
        (special.lambertw, acb.lambertw),
        (lambda z: special.lambertw(z, 2), lambda z: z.lambertw(2)),
    ],
)
@pytest.mark.parametrize("x", [-0.5, -3.0, -70.0])
@pytest.mark.parametrize("side", [1, -1])
def test_the_sign_of_a_zero_picks_the_side_of_the_cut(function, truth, x, side):
    with ctx.workprec(400):
        want = complex(truth(acb(x, side * 1e-80)))
    got = function(complex(x, side * 0.0))
    close([got.real, got.imag], [want.real, want.imag], 16)


@pytest.mark.parametrize("name", ["erf", "erfc", "erfcx", "erfi", "dawsn", "ndtr", "expi", "wrightomega"])
def test_the_real_axis_gives_the_real_function(name):
    x, function = np.array([-20, -2.5, -0.1, 0.3, 1.5, 25]), getattr(special, name)
    assert not function(x + 0j).imag.any()
    close(function(x + 0j).real, function(x))


def test_a_voigt_profile_at_its_limits():
    x = np.array([-30, -1, 0, 0.5, 8])
    close(special.voigt_profile(x, 0, 2), 2 / (np.pi * (x * x + 4)))
    close(special.voigt_profile(x, 1, 0), np.exp(-x * x / 2) / np.sqrt(2 * np.pi))
    for sigma, gamma in [(-1, 2), (1, -2), (-1, -2), (0, -2)]:
        close(special.voigt_profile(x, sigma, gamma), scipy.special.voigt_profile(x, sigma, gamma), 1000)
    close(special.voigt_profile(3e-300, 1e-300, 2e-300), special.voigt_profile(3, 1, 2) * 1e300, 16)


def test_jacobis_functions_at_the_ends_of_m():
    u = np.array([-3, 0.4, 20])
    close(special.ellipj(u, 0), [np.sin(u), np.cos(u), np.ones(3), u])
    close(special.ellipj(u, 1), [np.tanh(u), 1 / np.cosh(u), 1 / np.cosh(u), np.arctan(np.sinh(u))])


def test_the_principal_value_of_the_third_integral():
    # From the identity R_J(x, y, y, p) = 3 (R_C(x, y) - R_C(x, p)) / (p - y) (DLMF 19.20.7).
    x, y, p = arb(2), arb(3), arb(-5)
    principal = (x / (x - p)).sqrt() * acb.elliptic_rf(x - p, -p, -p).real
    close(special.elliprj(2, 3, 3, -5), float(3 * (acb.elliptic_rf(x, y, y).real - principal) / (p - y)), 64)


def test_the_branch_point_of_lamberts_w():
    assert special.lambertw(-1 / np.e + 0j) == special.lambertw(-1 / np.e + 0j, -1) == -1
    assert special.wrightomega(complex(-1, np.pi)) == -1
    assert special.lambertw(complex(-0.1, -0.0), -1) == special.lambertw(-0.1 + 0j, -1)
    close(special.lambertw(-0.1 + 0j, -1), special.lambertw(-0.1, -1))

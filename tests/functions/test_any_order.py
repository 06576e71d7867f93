"""Branch cuts, limits and hard points of the Bessel, Struve and Airy functions."""

import mpmath
import numpy as np
import pytest
from flint import acb, arb, ctx

from stegun import special


def close(got, want, ulps=8):
    np.testing.assert_allclose(got, want, rtol=ulps * 2.0**-52, atol=0, equal_nan=False)


def bessel(kind, v, z):
    with ctx.workprec(4000):
        return complex(getattr(acb(z), f"bessel_{kind}")(v))


@pytest.mark.parametrize("kind", "jyik")
@pytest.mark.parametrize("zero", [0.0, -0.0])
def test_the_cut_takes_its_value_from_above(kind, zero):
    for v, x in [(0.3, -2.0), (-2.7, -0.1), (3.0, -40.0)]:
        close(getattr(special, f"{kind}v")(v, complex(x, zero)), bessel(kind, v, x))


@pytest.mark.parametrize("kind", "jyik")
def test_just_below_the_cut_is_the_conjugate(kind):
    close(getattr(special, f"{kind}v")(0.3, -2 - 1e-300j), bessel(kind, 0.3, -2).conjugate())


@pytest.mark.parametrize("name", ["jv", "yv", "iv", "kv", "jve", "ive", "kve", "spherical_jn"])
def test_the_positive_axis_gives_the_real_function(name):
    x, function = np.array([1e-8, 0.3, 7.0, 300.0]), getattr(special, name)
    np.testing.assert_array_equal(function(3, x + 0j), function(3, x))


@pytest.mark.parametrize("v", [0.5, -1.5, 2.5, 17.5, 40.5, 41.5, np.nextafter(1.5, 2)])
def test_k_of_a_half_whole_order_on_both_sides_of_its_closed_form(v):
    x = [9e-6, 1.1e-5, 0.3, 7.0, 26.0, 689.0, 691.0]
    with mpmath.workdps(40):
        plain = [mpmath.besselk(v, at) for at in x]
        scaled = [k * mpmath.exp(at) for k, at in zip(plain, x, strict=True)]
    close(special.kv(v, x), [float(k) for k in plain], ulps=2)
    close(special.kve(v, x), [float(k) for k in scaled], ulps=2)


def test_each_part_of_a_hankel_function_keeps_its_digits_on_the_positive_axis():
    got = special.hankel1(30.5, 2 + 0j)
    close([got.real, got.imag], [bessel("j", 30.5, 2).real, bessel("y", 30.5, 2).real])
    assert special.hankel2(30.5, 2 + 0j) == got.conjugate()


@pytest.mark.parametrize("n", [4.0, 7.0])
def test_a_whole_order_reflects_exactly(n):
    x, sign = np.array([0.01, 3.0, 80.0]), (-1) ** n
    np.testing.assert_array_equal(special.jv(-n, x), sign * special.jv(n, x))
    np.testing.assert_array_equal(special.jv(n, -x), sign * special.jv(n, x))
    np.testing.assert_array_equal(special.yv(-n, x), sign * special.yv(n, x))
    np.testing.assert_array_equal(special.iv(-n, x), special.iv(n, x))
    np.testing.assert_array_equal(special.struve(n, -x), -sign * special.struve(n, x))


@pytest.mark.parametrize(
    ("kind", "v", "x"),
    [
        ("j", -0.75, 5e-324),
        ("j", 1e-300, 1e-310),
        ("y", -1e-317, 0.002),
        ("y", 1000.5, 7.745186719805684e8),
        ("y", -150.5, 2.0),
        ("j", 2.5, 1e300),
        ("i", 0.5, 1e-255),
        ("i", 1.0, 713.9),
        ("k", 0.25, 5e-324),
        ("k", 0.0, 705.0),
    ],
)
def test_the_ends_of_the_range(kind, v, x):
    close(getattr(special, f"{kind}v")(v, x), bessel(kind, v, x).real)


def test_a_scaled_function_is_in_range_where_the_plain_one_is_not():
    with ctx.workprec(4000):
        v, z = arb(-861.75), acb(438, 59)
        close(special.ive(float(v), complex(z)), complex(z.bessel_i(v) / z.real.exp()))
        close(special.kve(2.5, 1e300), float((arb.pi() / 2e300).sqrt()))
        close(special.log_kv(500, 1e-300), float(arb(1e-300).bessel_k(500).log()))
        close(special.log_iv(500, 1e-300), float(arb(1e-300).bessel_i(500).log()))


@pytest.mark.parametrize("v", [2.5e5, 1e12])
def test_the_turning_point_of_a_huge_order_keeps_the_wronskian(v):
    # DLMF 10.5.2. The products cancel by a factor of about the cube root of the order.
    wronskian = special.jv(v + 1, v) * special.yv(v, v) - special.jv(v, v) * special.yv(v + 1, v)
    close(wronskian, 2 / (np.pi * v), 4 * np.cbrt(v))


def test_an_order_beyond_the_domain_gives_nan_unless_the_value_is_out_of_range():
    with np.errstate(all="ignore"):
        assert np.isnan([special.jv(1e19, 2e19), special.yv(1e17, 1e17), special.jv(1e19, 2e19 + 1j)]).all()
        assert special.jv(1e19, 1e18) == special.jv(2.0**52, 0j) == special.iv(2.0**30, 0j) == 0
        assert special.yv(1e19, 1e18) == -np.inf


@pytest.mark.parametrize(("name", "sign"), [("struve", -1), ("modstruve", 1)])
@pytest.mark.parametrize(("v", "x"), [(-1312.0, 645.25), (-7.5, 3.0), (-20.25, 1e-5), (0.0, 35.0)])
def test_struve_functions_where_their_terms_cancel(name, sign, v, x):
    with ctx.workprec(4000):
        series = (sign * arb(x) ** 2 / 4).hypgeom([1], [1.5, v + 1.5], regularized=True)
        close(getattr(special, name)(v, x), float((arb(x) / 2) ** (v + 1) * series), 16)


@pytest.mark.parametrize("side", [1, -1])
def test_only_the_scale_of_an_airy_function_has_a_cut(side):
    z = complex(-5, side * 0.0)
    with ctx.workprec(200):
        plain = acb(-5).airy()
        turn = acb(0, -side * 10 * arb(5).sqrt() / 3).exp()
        scaled = [plain[0] * turn, plain[1] * turn, *plain[2:]]
    assert not np.imag(special.airy(z)).any()
    close(special.airy(z), [complex(it) for it in plain])
    close(special.airye(z), [complex(it) for it in scaled])


def test_airy_functions_beyond_their_domain_are_nan():
    with np.errstate(all="ignore"):
        assert np.isnan([special.airy(-2e9 + 1j), special.airye(2e9j), special.airye(-2e9)]).all()
        assert np.isnan(special.airye(-1.0)).tolist() == [True, True, False, False]

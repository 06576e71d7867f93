"""Branch cuts, degenerate parameters and hard points of the hypergeometric functions."""

import numpy as np
import pytest
from flint import acb, arb, ctx

from stegun import special

IN_ARB = {"hyp0f1": "hypgeom_0f1", "hyp1f1": "hypgeom_1f1", "hyp2f1": "hypgeom_2f1", "hyperu": "hypgeom_u"}


def close(got, want, ulps=32):
    np.testing.assert_allclose(got, want, rtol=ulps * 2.0**-52, atol=0, equal_nan=False)


def truth(name, *arguments):
    *parameters, z = arguments
    with ctx.workprec(6000):
        value = getattr(acb(z), IN_ARB[name])(*map(arb, parameters))
    assert value.rel_accuracy_bits() > 60
    return complex(value)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("hyp0f1", (168.0, 0.5)),
        ("hyp0f1", (-30.5, -4000.0)),
        ("hyp0f1", (200.0, -1e4)),
        ("hyp0f1", (1.5, -1e30)),
        ("hyp1f1", (0.01, 150.0, -4.0)),
        ("hyp1f1", (-100.5, 2.0, 300.0)),
        ("hyp1f1", (1e-300, 1.0, 700.0)),
        ("hyp1f1", (0.5, 1.5, -1e300)),
        ("hyp1f1", (-0.25, 1.25, 14 - 48j)),
        ("hyp2f1", (100.0, 100.0, 300.0, -0.5)),
        ("hyp2f1", (1000.0, -1000.0, 2000.0, 0.5)),
        ("hyp2f1", (0.5, 0.5, 1.0, 1 - 2.0**-53)),
        ("hyp2f1", (0.5, 0.5, 1.0 + 2.0**-40, 0.9999)),
        ("hyp2f1", (2.0, 3.0, 1.5, -1e100)),
        ("hyp2f1", (0.3, 1.7, 2.2, np.exp(1j * np.pi / 3))),
        ("hyperu", (0.1, 1.0, 0.01)),
        ("hyperu", (2.5, -3.0, 1e-300)),
        ("hyperu", (1.5, 2.0 + 2.0**-45, 3.0)),
        ("hyperu", (100.0, 0.0, 1.0)),
        ("hyperu", (400.25, 1000.5, 300.0)),
    ],
)
def test_hard_points(name, arguments):
    close(getattr(special, name)(*arguments), truth(name, *arguments))


@pytest.mark.parametrize("parameters", [(0.3, 1.7, 2.2), (1.0, 1.0, 2.0), (0.5, 2.5, 1.0)])
@pytest.mark.parametrize("x", [1.001, 2.0, 1e6])
def test_the_sign_of_a_zero_picks_the_side_of_the_cut(parameters, x):
    above = truth("hyp2f1", *parameters, complex(x, 1e-300))
    close(special.hyp2f1(*parameters, complex(x, 0.0)), above)
    close(special.hyp2f1(*parameters, complex(x, -0.0)), above.conjugate())
    assert np.isnan(special.hyp2f1(*parameters, x))


def test_a_polynomial_has_no_cut_and_ends_before_its_pole():
    np.testing.assert_array_equal(special.hyp2f1(-1.0, -8.0, -16.0, [2.0, 3.0]), [0.0, -0.5])
    assert special.hyp1f1(-2.0, -2.0, 4.0) == 1 + 4 + 8
    assert special.hyp1f1(-3.0, -2.0, 4.0) == np.inf


def test_the_origin_with_a_lower_parameter_of_zero_is_as_in_scipy():
    assert special.hyp2f1(1.0, 2.0, 0.0, 0.0) == 1
    assert np.isnan(special.hyp2f1(1.0, 2.0, 0.0, 0j))


def test_gauss_sum_at_one():
    a, b, c = map(arb, (0.25, -1.5, 3.75))
    with ctx.workprec(200):
        want = float(c.gamma() * (c - a - b).gamma() / ((c - a).gamma() * (c - b).gamma()))
    close(special.hyp2f1(0.25, -1.5, 3.75, 1.0), want)


def test_hyperu_at_zero_has_the_sign_of_its_leading_term():
    np.testing.assert_array_equal(special.hyperu([0.5, -0.5, -1.5], 2.0, 0.0), [np.inf, -np.inf, np.inf])


def test_only_a_true_overflow_is_infinite():
    close(special.hyp1f1(1.0, 100.0, 1000.0), truth("hyp1f1", 1.0, 100.0, 1000.0))
    np.testing.assert_array_equal(special.hyp1f1([1.0, -0.5], 2.0, 1000.0), [np.inf, -np.inf])
    assert special.hyperu(1000.25, 1.5, 0.5) == 0


def test_a_lost_phase_is_nan():
    assert np.isnan(special.hyp0f1(1.5, -1e100))


@pytest.mark.parametrize(("name", "count"), [("hyp0f1", 2), ("hyp1f1", 3), ("hyp2f1", 4), ("hyperu", 3)])
def test_a_result_does_not_depend_on_the_methods_of_its_neighbours(name, count):
    rng, function = np.random.default_rng(0), getattr(special, name)
    arguments = rng.choice([-40.5, -3.0, 1e-9, 0.5, 0.999, 2.0, 60.25, 700.0], (count, 64))
    np.testing.assert_array_equal(function(*arguments), [function(*point) for point in arguments.T])

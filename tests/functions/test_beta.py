"""Exact values, cuts, hard points and Hessians of the gamma and beta functions and their incomplete forms."""

import itertools
import math

import numpy as np
import pytest
from flint import acb, arb, ctx

import stegun
from stegun import special
from tools.truth import TRUTHS, evaluate


def close(got, want, ulps=16):
    np.testing.assert_allclose(got, want, rtol=ulps * 2.0**-52, atol=0, equal_nan=False)


def truth(name, point):
    hi, _, shift, _ = evaluate.value_at(TRUTHS[name], point)
    return math.ldexp(hi, shift)


def test_whole_results_are_exact():
    pairs = [(n, k) for n in range(400) for k in range(n + 1) if math.comb(n, k) < 2**53]
    assert special.binom(*np.array(pairs, float).T).tolist() == [math.comb(n, k) for n, k in pairs]
    pairs = [(n, k) for n in range(1, 400) for k in range(20) if math.perm(n + k - 1, k) < 2**53]
    assert special.poch(*np.array(pairs, float).T).tolist() == [math.perm(n + k - 1, k) for n, k in pairs]


@pytest.mark.parametrize(
    ("name", "point"),
    [
        ("binom", (1028.0, 514.0)),
        ("binom", (0.5, 1e15 + 0.25)),
        ("beta", (1e-300, 1e300)),
        ("poch", (1e300, 0.5)),
        ("rgamma", (177.5,)),
        ("riemann_zeta", (-259.5,)),
        ("zetac", (1000.0,)),
        ("betainc", (1e-20, 1e-21, 0.5)),
        ("betaincc", (0.1, 3000.0, 0.2)),
        ("betaincinv", (2.0**-12, 289206.0, 0.97)),
        ("betainccinv", (1e-40, 300.0, 1e-80)),
        ("gammainccinv", (1e-40, 1e-80)),
        ("gammainccinv", (3.0, 2e-7)),
        ("log_betainc", (500.0, 2.0, 1e-300)),
        ("log_gammainc", (2.0, 400.0)),
        ("log_gammaincc", (2.5, 1e300)),
    ],
)
def test_hard_points(name, point):
    close(getattr(special, name)(*point), truth(name, point))


def test_equal_shapes_of_any_size_split_the_mass_at_the_middle():
    shapes = 10.0 ** np.arange(-300, 301, 4)
    close(special.betainc(shapes, shapes, 0.5), 0.5)


def test_a_logarithm_that_underflows_is_negative():
    ln = [
        special.log_betainc(2.0, 4000.0, 0.9),
        special.log_gammainc(2.0, 1e4),
        special.log_gammaincc(900.0, 1.0),
    ]
    assert ln == [0, 0, 0]
    assert np.signbit(ln).all()


def test_a_quantile_that_rounds_to_one_keeps_its_slope():
    # With a = 1 the upper tail is (1 - x)^b.
    close(stegun.grad(lambda y: special.betainccinv(1.0, 0.25, y))(2.0**-40), -4 * 2.0**-120)


@pytest.mark.parametrize("x", [-0.25, -3.4, -100.5])
def test_the_sign_of_zero_picks_the_side_of_loggammas_cut(x):
    above = complex(acb(x).lgamma())
    close(special.loggamma(complex(x, 0.0)), above)
    close(special.loggamma(complex(x, -0.0)), above.conjugate())


def test_complex_poles():
    poles = np.array([0, -1, -40], complex)
    assert (special.rgamma(poles) == 0).all()
    assert np.isnan([special.gamma(poles), special.loggamma(poles), special.digamma(poles)]).all()


def lower_beta(a, b, x):
    return x.beta_lower(a, b, regularized=True)


def upper_gamma(a, x):
    return x.gamma_upper(a, regularized=True)


def student(df, t):
    return (1 + t.sgn() * lower_beta(arb(0.5), df / 2, t * t / (df + t * t))) / 2


@pytest.mark.parametrize(
    ("name", "formula", "point"),
    [
        ("betainc", lower_beta, (2.5, 3.25, 0.3)),
        ("betainc", lower_beta, (2.0, 3.0, 0.7)),
        ("betainc", lower_beta, (0.01, 40.5, 0.001)),
        ("log_betainc", lambda *args: lower_beta(*args).log(), (400.5, 3.5, 0.01)),
        ("gammaincc", upper_gamma, (3.0, 5.5)),
        ("gammaincc", upper_gamma, (0.01, 0.25)),
        ("log_gammaincc", lambda *args: upper_gamma(*args).log(), (2.5, 900.0)),
        ("log_gammaincc", lambda *args: upper_gamma(*args).log(), (5000.5, 5020.0)),
        ("stdtr", student, (4.0, -2.5)),
        ("stdtr", student, (1.5, 1e-5)),
    ],
)
def test_hessians(name, formula, point):
    function, step = getattr(special, name), arb(2) ** -80
    for first, second in itertools.product(range(len(point)), repeat=2):
        with ctx.workprec(1500):
            want = arb(0)
            for along, across in itertools.product((1, -1), repeat=2):
                moved = [arb(x) for x in point]
                moved[first] += along * step
                moved[second] += across * step
                want += along * across * formula(*moved) / (4 * step * step)
        assert want.rel_accuracy_bits() > 60
        slope = stegun.grad(lambda *args: function(*args), first)
        close(stegun.grad(slope, second)(*point), float(want), 1024)

"""Closed forms, limits and hard points of the distribution functions and their inverses."""

import math

import numpy as np
import pytest

import stegun
from stegun import special
from tools.truth import TRUTHS, evaluate


def close(got, want, ulps=16):
    np.testing.assert_allclose(got, want, rtol=ulps * 2.0**-52, atol=0, equal_nan=False)


@pytest.mark.parametrize(
    ("name", "point"),
    [
        ("stdtr", (0.1, -1e20)),
        ("stdtr", (1.0, 1e-9)),
        ("stdtrit", (2.0, 0.5 + 2.0**-53)),
        ("stdtrit", (2.5, 1e-300)),
        ("chdtri", (1e-40, 1e-90)),
        ("fdtri", (0.5, 0.5, 1 - 2.0**-53)),
        ("bdtrc", (1000100.0, 2e6, 0.5)),
        ("chndtr", (160.5, 1e-263, 98.5)),
        ("chndtr", (1.0, 3.0, 1200.0)),
        ("nctdtr", (10.0, 12.0, -3.0)),
    ],
)
def test_hard_points(name, point):
    hi, _, shift, _ = evaluate.value_at(TRUTHS[name], point)
    close(getattr(special, name)(*point), math.ldexp(hi, shift))


def test_infinite_degrees_of_freedom_give_the_limit():
    x, p = np.array([2.0**-20, 0.5, 2.0, 32.0]), np.array([1e-100, 0.01, 0.4, 0.999])
    close(special.stdtr(np.inf, -x), special.ndtr(-x))
    close(special.stdtrit(np.inf, p), special.ndtri(p))
    close(special.fdtr(4.0, np.inf, x), special.chdtr(4.0, 4 * x))
    close(special.fdtr(np.inf, 4.0, x), special.chdtrc(4.0, 4 / x))
    close(special.nctdtr(np.inf, 1.5, x), special.ndtr(x - 1.5))


def test_no_noncentrality_gives_the_central_distribution():
    x = np.array([1e-10, 0.5, 2.0, 32.0])
    close(special.chndtr(x, 3.5, 0.0), special.chdtr(3.5, x))
    close(special.ncfdtr(3.5, 7.0, 0.0, x), special.fdtr(3.5, 7.0, x))
    close(special.nctdtr(3.5, 0.0, -x), special.stdtr(3.5, -x))


def test_students_distribution_is_smooth_through_its_centre():
    close(stegun.grad(lambda t: special.stdtr(1.0, t))(np.array([-1e-200, 0.0, 1e-9])), 1 / np.pi)
    close(stegun.grad(lambda p: special.stdtrit(1.0, p))(0.5), np.pi)
    assert special.stdtr(1e-280, -1e-155) == 0.5


def test_counts_are_rounded():
    assert special.pdtr(2.9, 3.0) == special.pdtr(2.0, 3.0)
    assert special.bdtr(2.9, 7.9, 0.3) == special.bdtr(2.0, 7.0, 0.3)
    assert special.nbdtr(2.9, 7.9, 0.3) == special.nbdtr(2.0, 7.0, 0.3)


@pytest.mark.parametrize("p", [0.01, 1e-20, 1e-250])
def test_the_median_count_of_failures_before_one_success(p):
    # The chance of more than k is (1 - p)^(k + 1).
    close(special.nbdtrik(0.5, 1.0, p), math.log(0.5) / math.log1p(-p) - 1)


def test_a_mixture_too_long_to_sum_is_nan_unless_it_underflows():
    assert np.isnan([special.chndtr(1e9, 2.0, 1e9), special.nctdtr(5.0, 1e5, 1e5)]).all()
    assert special.chndtr([1.0, 1e12], 2.0, 1e9).tolist() == [0, 1]

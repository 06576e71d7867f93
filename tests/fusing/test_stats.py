"""`scipy.stats` distributions give what SciPy gives, outside their supports and at invalid parameters too."""

import numpy as np
import pytest
from agreement import X, assert_same
from scipy import stats
from scipy.stats._distr_params import distcont, distdiscrete

import stegun

POINTS = np.array([-np.inf, -2.0, -0.5, 0.0, 0.25, 0.5, 1.0, 2.0, 3.5, np.inf, np.nan])
CONTINUOUS = ("pdf", "logpdf", "cdf", "sf", "logcdf", "logsf", "ppf", "isf")
# Their log densities fuse whole. Any other method does too, or breaks and is SciPy's own call.
POPULAR = {"gamma", "expon", "laplace", "logistic", "chi2", "poisson"}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("name", "shapes"), [it for it in distcont + distdiscrete if isinstance(it[0], str)])
def test_what_fuses_is_what_scipy_gives(name, shapes):
    family = getattr(stats, name)
    is_discrete = isinstance(family, stats.rv_discrete)
    columns = [np.array([[it], [-it], [it]]) for it in shapes if np.isscalar(it)]
    others = {"loc": 1} if is_discrete else {"loc": 0.25, "scale": np.array([[1.5], [1.0], [-1.0]])}
    for method in ("pmf", "logpmf") if is_discrete else CONTINUOUS:
        for parameters in (shapes, columns) if len(columns) == len(shapes) else (shapes,):
            function = getattr(family, method)
            try:
                got = stegun.fuse(function, strict=True)(POINTS, *parameters, **others)
            except stegun.BreakError:
                assert name not in POPULAR or not method.startswith("logp")
                continue
            expected = function(POINTS, *parameters, **others)
            # At an infinite point stegun's functions give their limits, where SciPy's may give NaN.
            is_compared = np.isfinite(POINTS) | np.isnan(POINTS) | ~np.isnan(expected)
            assert (got.dtype, got.shape) == (expected.dtype, expected.shape)
            np.testing.assert_allclose(got[is_compared], expected[is_compared], 1e-9, 1e-13, err_msg=method)


def test_a_gradient_in_every_parameter():
    def loss(x, shape, scale):
        return stats.gamma(shape, scale=scale).logpdf(x).sum()

    x = abs(X)
    slopes = stegun.grad(loss, (0, 1, 2))(x, 2.0, 0.5)
    expected = 1 / x - 2, (np.log(2 * x) - (1 - np.euler_gamma)).sum(), (4 * x - 4).sum()
    assert_same(slopes, expected)


def test_a_hook_that_needs_a_value_is_left_to_scipy():
    class Cautious(stats.rv_continuous):
        def _pdf(self, x):
            try:
                return np.exp(-np.array(x.tolist()))
            except TypeError:
                return x * 0

    family = Cautious(a=0)
    fused = stegun.fuse(lambda x: family.pdf(x))
    assert_same(fused(X), family.pdf(X))
    assert "rv_continuous.pdf" in fused.explain(X).breaks[0]

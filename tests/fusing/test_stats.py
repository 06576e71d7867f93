"""`scipy.stats` distributions give what SciPy gives, outside their supports and at invalid parameters too."""

from types import SimpleNamespace

import mpmath as mp
import numpy as np
import pytest
from agreement import X, agrees, assert_same
from scipy import special, stats
from scipy.stats._distr_params import distcont, distdiscrete

import stegun
from stegun.fronts.numpy.handlers import HANDLERS
from stegun.fronts.numpy.stats import compiled, methods
from stegun.fronts.numpy.stats.hooks import own_hooks

POINTS = np.array([-np.inf, -2.0, -0.5, 0.0, 0.25, 0.5, 0.9, 1.0, 2.0, 3.5, 5.0, 40.0, np.inf, np.nan])
TAILS = ("cdf", "sf", "logcdf", "logsf", "ppf", "isf")
EXAMPLES = [it for it in distcont + distdiscrete if isinstance(it[0], str)]
# Every method of these fuses whole, but for those that SciPy finds by a search.
NAMES = """norm lognorm truncnorm halfnorm t cauchy laplace logistic uniform expon gamma invgamma chi2 beta f
weibull_min gumbel_r genextreme genpareto pareto rayleigh invgauss bernoulli binom poisson nbinom geom"""
POPULAR = NAMES.split()
SLOW = ("levy_stable", "studentized_range", "poisson_binom")
SEARCHES = {("invgauss", "ppf"), *((it, "isf") for it in ("invgauss", "bernoulli", "binom", "nbinom"))}


def methods_of(family):
    return ("pmf", "logpmf", *TAILS) if isinstance(family, stats.rv_discrete) else ("pdf", "logpdf", *TAILS)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("name", "shapes"), EXAMPLES)
def test_what_fuses_is_what_scipy_gives(name, shapes):
    family = getattr(stats, name)
    is_discrete = isinstance(family, stats.rv_discrete)
    columns = [np.array([[it], [-it], [it]]) for it in shapes if np.isscalar(it)]
    others = {"loc": 1} if is_discrete else {"loc": 0.25, "scale": np.array([[1.5], [1.0], [-1.0]])}
    for method in methods_of(family):
        for parameters in (shapes, columns) if len(columns) == len(shapes) else (shapes,):
            function = getattr(family, method)
            try:
                got = stegun.fuse(function, strict=True)(POINTS, *parameters, **others)
            except stegun.BreakError:
                assert name not in (*POPULAR, "jf_skew_t", "kappa4") or (name, method) in SEARCHES
                continue
            expected = function(POINTS, *parameters, **others)
            # Where SciPy's arithmetic fails, at infinity or by underflow, stegun may have the true value.
            is_lost = (np.isnan(expected) & np.isinf(POINTS)) | ((expected == -np.inf) & (got < -700))
            if method in ("logcdf", "logsf") and name not in POPULAR:
                is_lost |= abs(np.exp(got) - np.exp(expected)) < 1e-15  # It may be 1 less the other tail.
            assert (got.dtype, got.shape) == (expected.dtype, expected.shape)
            np.testing.assert_allclose(got[~is_lost], expected[~is_lost], 1e-9, 1e-13, err_msg=method)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("name", "shapes"), [it for it in EXAMPLES if it[0] not in SLOW])
def test_slopes_are_right_or_refused(name, shapes):
    """At the example's shapes, and with each at 0, where some of SciPy's formulas leave it out."""
    family = getattr(stats, name)
    reals = [at for at, info in enumerate(family._shape_info()) if not info.integrality]
    density = getattr(family, methods_of(family)[1])
    for zeroed in (None, *reals):
        given = [0.0 if at == zeroed else float(it) if at in reals else it for at, it in enumerate(shapes)]
        if np.isnan(family.support(*given)[0]):
            continue
        x = family.ppf([0.3, 0.65], *given)
        for method in (density, family.logsf) if name in POPULAR else (density,):
            for at in reals:

                def total(shape, method=method, at=at, x=x, given=given):
                    return method(x, *given[:at], shape, *given[at + 1 :]).sum()

                try:
                    slope = stegun.grad(total)(given[at])
                except stegun.BreakError:
                    assert name not in POPULAR
                    continue
                down, middle, up = (total(given[at] + it) for it in (-1e-7, 0, 1e-7))
                sides = [it for it in (middle - down, up - middle) if np.isfinite(it)]
                assert not sides or np.isclose(slope * 1e-7, sides, 1e-3, 1e-11).any(), (given, at, method)


def lower_gamma(a, x):
    return mp.gammainc(a, 0, x, regularized=True)


def beta_between(a, b, low, high):
    return mp.betainc(a, b, low, high, regularized=True)


def passage_sf(x, mu):
    return mp.ncdf((1 - x / mu) / mp.sqrt(x)) - mp.exp(2 / mu) * mp.ncdf(-(1 + x / mu) / mp.sqrt(x))


def binomial(k, n, p):
    return mp.binomial(n, k) * p**k * (1 - p) ** (n - k)


# A method, the function that it is or is the logarithm of, and points where SciPy's own formula fails.
FAR = [
    ("gamma.logcdf", lambda x, a: lower_gamma(a, x), [(1e-20, 30), (200, 3)]),
    ("gamma.logsf", lambda x, a: 1 - lower_gamma(a, x), [(900, 2.5), (1e-9, 3)]),
    ("chi2.logsf", lambda x, df: 1 - lower_gamma(df / 2, x / 2), [(1800, 3)]),
    ("chi2.logcdf", lambda x, df: lower_gamma(df / 2, x / 2), [(1e-9, 300)]),
    ("invgamma.logcdf", lambda x, a: 1 - lower_gamma(a, 1 / x), [(1e-3, 2.5)]),
    ("invgamma.logsf", lambda x, a: lower_gamma(a, 1 / x), [(1e30, 20)]),
    ("beta.logcdf", lambda x, a, b: beta_between(a, b, 0, x), [(1e-20, 30, 2.5)]),
    ("beta.logsf", lambda x, a, b: beta_between(b, a, 0, 1 - x), [(0.9, 2.5, 400)]),
    (
        "beta.pdf",
        lambda x, a, b: x ** (a - 1) * (1 - x) ** (b - 1) / mp.beta(a, b),
        [(0.2501, 2**20, 3 * 2**20)],
    ),
    (
        "t.logcdf",
        lambda x, df: beta_between(df / 2, 0.5, 0, df / (df + x * x)) / 2,
        [(-1e70, 5), (-1e200, 3)],
    ),
    ("t.logsf", lambda x, df: beta_between(df / 2, 0.5, 0, df / (df + x * x)) / 2, [(60, 4000)]),
    ("f.logsf", lambda x, m, n: beta_between(n / 2, m / 2, 0, n / (n + m * x)), [(1e40, 3, 20)]),
    ("f.logcdf", lambda x, m, n: beta_between(m / 2, n / 2, 0, m * x / (n + m * x)), [(1e-40, 20, 3)]),
    ("cauchy.ppf", lambda q: mp.tan(mp.pi * (q - 0.5)), [(1e-30,), (0.5 + 2**-40,), (1 - 2**-50,)]),
    ("laplace.logpdf", lambda x: mp.exp(-abs(x)) / 2, [(900,)]),
    ("laplace.logsf", lambda x: mp.exp(-x) / 2 if x > 0 else 1 - mp.exp(x) / 2, [(900,), (-50,), (0,)]),
    ("halfnorm.logsf", lambda x: mp.erfc(x / mp.sqrt(2)), [(50,), (1e-20,)]),
    ("halfnorm.ppf", lambda q: mp.sqrt(2) * mp.erfinv(q), [(1e-20,)]),
    (
        "truncnorm.logpdf",
        lambda x, a, b: mp.npdf(x) / (mp.ncdf(b) - mp.ncdf(a)),
        [(40.5, 40, 41), (0, -1e-9, 1e-9)],
    ),
    ("weibull_min.logcdf", lambda x, c: -mp.expm1(-(x**c)), [(1e-100, 4), (3, 4)]),
    ("rayleigh.logcdf", lambda x: -mp.expm1(-x * x / 2), [(1e-200,)]),
    ("gumbel_r.logsf", lambda x: -mp.expm1(-mp.exp(-x)), [(900,), (-4,)]),
    ("genextreme.logsf", lambda x, c: -mp.expm1(-((1 - c * x) ** (1 / c))), [(900, 1e-9), (1e200, -0.5)]),
    ("genpareto.logpdf", lambda x, c: (1 + c * x) ** (-1 / c - 1), [(3, 1e-12), (3, 0.01)]),
    ("pareto.logsf", lambda x, b: x**-b, [(1e200, 3)]),
    ("pareto.cdf", lambda x, b: 1 - x**-b, [(1 + 2**-40, 0.3)]),
    ("invgauss.logsf", passage_sf, [(900, 0.5), (3, 1.5)]),
    ("poisson.logpmf", lambda k, mu: mu**k * mp.exp(-mu) / mp.factorial(k), [(1e12, 1.000001e12), (16, 9)]),
    ("poisson.logsf", lambda k, mu: lower_gamma(k + 1, mu), [(400, 2)]),
    ("binom.logpmf", binomial, [(2**38 + 1000, 2**40, 0.25), (0, 50, 1e-20), (3, 1e12, 1e-12)]),
    ("binom.logcdf", lambda k, n, p: sum(binomial(j, n, p) for j in range(int(k) + 1)), [(2, 1e12, 1e-9)]),
    ("nbinom.logpmf", lambda k, n, p: binomial(n, n + k, p) * n / (n + k), [(39, 2**40, 1 - 2**-34)]),
    ("nbinom.logsf", lambda k, n, p: beta_between(k + 1, n, 0, 1 - p), [(2000, 2.5, 0.5)]),
    ("geom.pmf", lambda k, p: p * (1 - p) ** (k - 1), [(3e12, 1e-12)]),
]


@pytest.mark.parametrize(("name", "truth", "points"), FAR, ids=[it[0] for it in FAR])
def test_far_values_keep_their_digits(name, truth, points):
    family, method = name.split(".")
    function = getattr(getattr(stats, family), method)

    def exact(*args):
        return mp.log(truth(*args)) if method.startswith("log") else truth(*args)

    for point in points:
        args = [np.array([it], float) for it in point]
        with mp.workdps(600):
            precise = list(map(mp.mpf, point))
            value, step = exact(*precise), mp.mpf(10) ** -60 * (abs(precise[-1]) or 1)
            slope = (exact(*precise[:-1], precise[-1] + step) - value) / step
        np.testing.assert_allclose(stegun.fuse(function, strict=True)(*args), float(value), 2e-13)
        np.testing.assert_allclose(stegun.grad(function, len(point) - 1)(*args), float(slope), 1e-8)


@pytest.mark.parametrize("family", [stats.binom(40, 0.3), stats.nbinom(2.5, 0.2), stats.binom(5, 0.5)])
def test_a_count_is_the_quantile_of_its_own_step(family):
    counts = np.arange(min(family.support()[1], 25))
    assert_same(stegun.fuse(family.ppf, strict=True)(family.cdf(counts)), counts.astype(float))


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


class Mixture(stats.rv_continuous):
    def _pdf(self, x, gap):
        return np.exp(-0.5 * (x[:, None] - gap[:, None] * [-1, 1]) ** 2).mean(1) / np.sqrt(2 * np.pi)


class Relative(stats.rv_continuous):
    """Its hook is not element-wise, so it matters which elements it gets."""

    def _pdf(self, x, power):
        return (x / x.max()) ** power


class Checking(stats.rv_continuous):
    def _pdf(self, x, rate):
        if np.any(x < 0):
            raise ValueError("outside the support")
        x *= rate
        return rate * np.exp(-x)


class Tilted(type(stats.gamma)):
    def _cdf(self, x, a):
        return super()._cdf(x, a) ** 2

    def _sf(self, x, a):
        return 1 - self._cdf(x, a)


@pytest.mark.parametrize(
    "method", [Mixture().logpdf, Relative(a=0, b=1).pdf, Checking(a=0).pdf, Tilted(a=0).logcdf]
)
def test_a_subclass_of_the_users(method):
    def total(x, shape):
        return np.exp(method(x, shape, scale=1.5)).sum()

    agrees(lambda x: method(x, 1.5, scale=1.5), X)
    difference = (total(X, 1.5 + 1e-6) - total(X, 1.5 - 1e-6)) / 2e-6
    np.testing.assert_allclose(stegun.grad(total, 1)(X, 1.5), difference, 1e-6)


def test_a_hook_that_is_replaced_on_the_object_is_called():
    family = type(stats.laplace)(name="laplace")
    family._logpdf = lambda x: x * 3
    agrees(family.logpdf, X)


@pytest.mark.parametrize("formula", [np.add, np.negative, None])
def test_a_private_name_with_another_meaning_is_a_break(formula, monkeypatch):
    ufunc, handlers = special._ufuncs._cauchy_ppf, {}
    monkeypatch.setattr(compiled, "HANDLERS", handlers)
    compiled.register(SimpleNamespace(_cauchy_ppf=formula, _cauchy_isf=ufunc))
    assert list(handlers) == [ufunc]
    stegun.fuse(stats.cauchy.ppf)(X)
    monkeypatch.setattr(methods, "_recordings", {})
    monkeypatch.setitem(HANDLERS, ufunc, handlers[ufunc])
    fused = stegun.fuse(stats.cauchy.ppf)
    assert_same(fused(X), stats.cauchy.ppf(X))
    assert len(fused.explain(X).breaks) == 1


def normal_density(x, mean, root):
    return stats.multivariate_normal.logpdf(x, mean, root @ root.T).sum()


def frozen_density(x, mean, root):
    return stats.multivariate_normal(mean, root[0, 0] ** 2).pdf(x).sum()


def simplex_density(x, mean, root):
    return stats.dirichlet.logpdf(special.softmax(x.T, 0), mean + root[0]).sum()


@pytest.mark.parametrize("density", [normal_density, frozen_density, simplex_density])
def test_multivariate_densities(density):
    """The covariance has repeated eigenvalues."""
    args = [np.random.default_rng(0).normal(size=(9, 3)), np.array([0.5, 1.0, 1.5]), 2 * np.eye(3)]
    agrees(density, *args)
    slopes = stegun.grad(density, (0, 1, 2))(*args)
    for at, slope in enumerate(slopes):
        step = np.random.default_rng(at).normal(0, 1e-6, slope.shape)
        up, down = (density(*args[:at], args[at] + it, *args[at + 1 :]) for it in (step, -step))
        np.testing.assert_allclose((slope * step).sum(), (up - down) / 2, 1e-6)


@pytest.mark.parametrize("transform", [stegun.fuse, stegun.grad, stegun.jit])
def test_a_covariance_is_checked(transform):
    density = transform(lambda cov: stats.multivariate_normal.logpdf([1.0, 2.0], cov=cov))
    density(np.eye(2))
    with pytest.raises(ValueError, match="positive semidefinite"):
        density(-np.eye(2))
    with pytest.raises(np.linalg.LinAlgError, match="allow_singular"):
        density(np.ones((2, 2)))


@pytest.mark.parametrize("family", [stats.poisson(90.5), stats.binom(200, 0.6, loc=-3), stats.dlaplace(0.1)])
@pytest.mark.parametrize("method", ["logpmf", "cdf"])
@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int8])
def test_many_counts_have_the_bits_of_a_few(family, method, dtype):
    few = np.array([-4, -0.0, 1, 2.5, 100, 124, 125, 127, 128, 129, 300])
    few = few[:8].astype(dtype) if dtype is np.int8 else np.append(few, np.nan).astype(dtype)
    fused = stegun.fuse(getattr(family, method), strict=True)
    np.testing.assert_array_equal(fused(np.tile(few, 400)), np.tile(fused(few), 400), strict=True)


def halved(function):
    return lambda *args, **kwargs: function(*args, **kwargs) / 2


@pytest.mark.parametrize(
    ("method", "owner", "name", "replacement"),
    [
        ("pdf", type(stats.gamma), "_logpdf", halved(type(stats.gamma)._logpdf)),
        ("logsf", type(stats.norm), "_logsf", halved(type(stats.norm)._logsf)),
        ("cdf", stats.rv_continuous, "_open_support_mask", lambda self, x, *shapes: x > 0.7),
        ("cdf", vars(stats.gamma), "_argcheck", lambda a: a > 9),
        ("cdf", vars(stats.gamma), "_get_support", lambda a: (0.4, 1.0)),
        ("cdf", special, "gammainc", special.gammaincc),
        ("pdf", stats._continuous_distns, "_norm_pdf", halved(stats._continuous_distns._norm_pdf)),
    ],
)
def test_a_replaced_hook_or_helper_is_noticed(monkeypatch, method, owner, name, replacement):
    def function(x):
        return getattr(stats.gamma, method)(x, 1.5), getattr(stats.norm, method)(x)

    before = function(POINTS[4:9])
    agrees(function, POINTS[4:9])
    (monkeypatch.setitem if type(owner) is dict else monkeypatch.setattr)(owner, name, replacement)
    assert not np.array_equal(function(POINTS[4:9]), before)
    agrees(function, POINTS[4:9], strict=False)


def test_scipys_own_hooks_are_recognised():
    # From SciPy 1.18, `exec` makes the helpers of poisson_binom. With no file, they count as a user's.
    for name in dict(EXAMPLES).keys() - {"poisson_binom"}:
        family = getattr(stats, name)
        if name == type(family).__name__.removesuffix("_gen"):
            assert all(own_hooks(stats, family, it) for it in methods_of(family)), name

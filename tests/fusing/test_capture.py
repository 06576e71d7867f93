"""What fuses with no break."""

import os
import subprocess
import sys

import ml_dtypes
import numpy as np
import pytest
import scipy.special as sc
from agreement import P, X, Y, agrees, assert_same
from numpy import asarray
from scipy import stats
from scipy.stats import norm

import stegun
from benchmarks.workloads import WORKLOADS
from stegun import _core

OPS = {name: op for op in _core.ops() if not op.parts for name in (op.name, *op.aliases)}
DTYPES = [bool, np.int8, np.uint16, np.int64, np.float16, np.float32, np.float64]


def ufuncs(module):
    return [name for name in OPS if isinstance(getattr(module, name, None), np.ufunc)]


def operands(name, dtype):
    """Arguments inside the domain of most functions."""
    op, is_float = OPS[name], np.dtype(dtype).kind == "f"
    values = [np.roll(P if is_float else 1 + P * 3, at).astype(dtype) for at in range(len(op.params))]
    return [np.arange(5) if op.kinds[at] == "order" else value for at, value in enumerate(values)]


# At some of those operands SciPy is NaN or inexact where we have the value, or infinite where we decline.
UNLIKE_SCIPYS = {"eval_sh_jacobi", "fdtri", "hyp2f1", "ncfdtri", "pdtri"}


@pytest.mark.parametrize(
    ("module", "name"), [(module, name) for module in (np, sc) for name in ufuncs(module)]
)
@pytest.mark.filterwarnings("ignore:non-integer arg", "ignore:floating point number truncated")
def test_each_ufunc_of_the_table(module, name):
    function = getattr(module, name)
    for dtype in DTYPES:
        args = operands(name, dtype)
        try:
            with np.errstate(all="ignore"):
                function(*args)
        except TypeError:
            with pytest.raises(TypeError):
                stegun.fuse(function)(*args)
        else:
            if name in UNLIKE_SCIPYS:
                assert stegun.fuse(function)(*args).dtype == function(*args).dtype
            else:
                agrees(lambda *values: function(*values), *args)


@pytest.mark.parametrize("name", ufuncs(stegun.special))
@pytest.mark.parametrize("dtype", [np.int32, np.float16, ml_dtypes.bfloat16, np.float32, np.float64])
def test_our_functions_keep_their_bits(name, dtype):
    function, args = getattr(stegun.special, name), operands(name, dtype)
    got, expected = stegun.fuse(function, strict=True)(*args), function(*args)
    assert got.dtype == expected.dtype
    np.testing.assert_array_equal(got.astype(complex), expected.astype(complex))


def helper(x):
    return asarray(x) * 2


def masked(x, y):
    z = np.zeros(x.shape, x.dtype)
    z[x > 0] = np.log(x[x > 0]) * y[x > 0]
    z[y < -1] = 7
    z[x < -1] += 1
    z[x[:, 0] > 0.5] = -2
    return z


def looped(x, y):
    total = np.empty_like(x)
    total[:] = 1
    for k in range(1, 5):
        total += helper(x) ** k / k
    return {"total": total, "parts": (total.mean(), [y[0], 3])}


PHI = norm.cdf


@np.errstate(all="ignore")
def decorated(x, y):
    return PHI(asarray(x)) + y


def importing(x, y):
    import numpy
    from scipy.special import logsumexp

    return logsumexp(numpy.asarray(x) + y)


class Model:
    def __call__(self, x, y):
        self.last = "call"
        return sum(self.term(it) for it in (x, y))

    def term(self, x):
        return norm.pdf(self.convert(x))

    @staticmethod
    def convert(x):
        return np.asarray(x)


FUNCTIONS = [
    decorated,
    importing,
    Model(),
    lambda x, y: (x * 1j + y, stegun.special.expit(x + 2j), norm.ppf(q=x), decorated(x, y)),
    masked,
    lambda x, y: (np.divide(x, y, out=np.zeros_like(x), where=y > 0), np.exp(x, dtype=float)),
    lambda x, y: (
        sc.spherical_jn(0, x),
        norm(loc=x).ppf(q=0.3),
        np.array(x, ndmin=3),
        x.__array_namespace__().exp(y),
    ),
    looped,
    lambda x, y: (np.where(x > y, x, 0), np.select([x > 1, y > 0], [x, y], -1), np.clip(x, y, 1), x.clip(0)),
    lambda x, y: (np.nan_to_num(np.log(x)), np.polyval([1, 2, 3], x), np.round(x, 1), np.sinc(x), np.i0(x)),
    lambda x, y: (x**2, x**3, x**4, x**-1, abs(x) ** 0.5, 2**x, x / 4, x // 0.3, divmod(x, y)),
    lambda x, y: (x.astype(np.int16), np.array(x, np.float32), np.asarray(x > 0, dtype=float)),
    lambda x, y: (x - x.mean(0)) / x.std(axis=1, keepdims=True) + np.var(y, ddof=1),
    lambda x, y: (x.min(), np.max(x * y, axis=(0, 1)), (x > 1).any(1), np.all(y < 1, axis=0), (x > 0).sum()),
    lambda x, y: (np.dot(x[0], y[1]), x @ y[0], x[:, 0] @ y, (x + 1).dot(y.T), x[None] @ y.T),
    lambda x, y: ((x * 2)[1:, ::-2] + y[:-1, ::2], (x + y).T.reshape(2, -1), (-x)[2, 3], x[..., None]),
    lambda x, y: (np.ones(5) * x, np.full((6, 1), 2.5) + y, np.full_like(x, 3), np.ones_like(x, dtype=bool)),
    lambda x, y: (x[y > 0].sum(), (x[y > 0] * y[y > 0]).mean()),
    lambda x, y: (
        sc.logsumexp(x),
        sc.logsumexp(x, 1, b=abs(y)),
        sc.softmax(x, 0),
        sc.log_softmax(x, axis=-1),
    ),
    lambda x, y: (sc.polygamma(2, abs(x)), sc.zeta(2.0, abs(x)), sc.multigammaln(abs(x) + 2, 3), sc.sinc(x)),
    lambda x, y: (*sc.airy(x), sc.eval_hermite(3, x), sc.xlogy(2.0, abs(y)), sc.round(x)),
    lambda x, y: (norm.pdf(x), norm.logpdf(x, y, 2), norm.cdf(x, scale=y), stats.norm.sf(x, loc=y)),
    lambda x, y: (norm.logcdf(x), norm.logsf(x), norm.ppf(x, 1, 2), norm.isf(y), norm(1, 2).cdf(x)),
]


@pytest.mark.parametrize("function", FUNCTIONS)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_captured_calls(function, dtype):
    agrees(function, X.astype(dtype), Y.astype(dtype))


@pytest.mark.parametrize("name", WORKLOADS)
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_workloads_fuse_whole(name, dtype):
    function, make_inputs = WORKLOADS[name]
    agrees(function, *make_inputs(5000, dtype, np.random.default_rng(1)))


def test_scipy_in_array_api_mode():
    tests = [f"{__file__}::{name}" for name in ("test_captured_calls", "test_workloads_fuse_whole")]
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *tests]
    done = subprocess.run(command, env=os.environ | {"SCIPY_ARRAY_API": "1"}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("name", ["logsumexp", "softmax", "log_softmax"])
@pytest.mark.parametrize("axis", [None, 0, -1, (0, 1)])
def test_composites(name, axis):
    ours, theirs = getattr(stegun.special, name), getattr(sc, name)
    for x in (X, X.astype(np.float32), X * 1000, np.where(X > 1, -np.inf, X), [[1, 2], [3, 4]]):
        assert_same(ours(x, axis), theirs(x, axis))
    agrees(lambda x: ours(x + 1, axis) * 2, X)


def test_logsumexp_at_the_edges():
    logsumexp = stegun.special.logsumexp
    assert logsumexp([0.0, -50.0]) == pytest.approx(np.exp(-50), rel=1e-15, abs=0)
    assert logsumexp([]) == logsumexp([-np.inf, -np.inf]) == -np.inf
    assert logsumexp([np.inf, 1000.0]) == np.inf
    assert np.isnan(logsumexp([np.nan, 1.0]))
    assert_same(logsumexp(X, 0, Y, return_sign=True), sc.logsumexp(X, 0, Y, return_sign=True))
    with pytest.raises(TypeError, match="expected numbers"):
        logsumexp(["a"])

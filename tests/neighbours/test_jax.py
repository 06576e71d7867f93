import jax
import jax.numpy as jnp
import numpy as np
import pytest
from catalogue import FUNCTIONS, arguments, assert_same
from numpy.testing import assert_allclose

import stegun
import stegun.jax as ours
from stegun import special

X = np.array([0.5, 1.0, 7.0])


@pytest.fixture(autouse=True)
def x64():
    with jax.enable_x64(True):
        yield


def test_every_function_has_the_bits_of_its_ufunc():
    """Each has a dtype of its own in turn, since every call is slow to trace."""
    assert all(callable(getattr(ours, name)) for name in special.__all__)
    dtypes = [np.float64, np.complex128, np.float32, np.complex64, np.float16]
    inputs = {name: arguments(op, dtypes[at % 5]) for at, (name, op) in enumerate(FUNCTIONS.items())}
    results = jax.jit(lambda inputs: {name: getattr(ours, name)(*inputs[name]) for name in inputs})(inputs)
    for name, result in results.items():
        assert_same(result, getattr(special, name)(*inputs[name]), name)


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("zeta", (-X,)),
        ("lambertw", (X,)),
        ("spherical_kn", (2, X, True)),
        ("kvp", (1.5, X)),
        ("comb", ([5, 3], [2, 4])),
        ("factorial", (X,)),
        ("clamp", (np.arange(3), 1, 5)),
        ("erf", (np.array([], int),)),
        ("logsumexp", (np.outer(X, X), 0, X - 2, True, True)),
        ("log_softmax", (np.outer(X, X).astype(np.float32), -1)),
        ("kaiser_window", (5, False, 3.0)),
        ("jn_zeros", (1, 2)),
    ],
)
def test_wrappers_and_other_arguments(name, args):
    assert_same(getattr(ours, name)(*args), getattr(special, name)(*args))


def test_subnormal_numbers_are_kept():
    x = np.linspace(26.5, 27.2, 100_000)
    assert_same(ours.erfc(x), special.erfc(x))
    assert_same(ours.gammaln(np.float32([1e-42])), special.gammaln(np.float32([1e-42])))


def test_weak_types_widen_nothing():
    narrow = X.astype(np.float32)
    assert_same(ours.kv(1.1, narrow), special.kv(1.1, narrow))
    assert (ours.erf(0.5) * jnp.asarray(narrow)).dtype == np.float32
    assert ours.polygamma(np.arange(3.0), narrow.astype(jnp.bfloat16)).dtype == jnp.bfloat16


def test_without_x64():
    with jax.enable_x64(False):
        value, slope = jax.value_and_grad(ours.polygamma, 1)(2, 1.5)
        assert ours.gamma(jnp.arange(3)).dtype == np.float32
    assert_same((value, slope), tuple(special.polygamma(n, np.float32(1.5)) for n in (2, 3)))


def test_a_broadcast_argument_is_not_spread_out():
    table = jax.jit(jax.vmap(jax.vmap(ours.kv, (None, 0)), (0, None)))
    assert_same(table(X[:2], X), special.kv(X[:2, None], X))
    assert "(tensor<2x1xf64>, tensor<1x3xf64>) -> tensor<2x3xf64>" in table.lower(X[:2], X).as_text()


@pytest.mark.parametrize(
    "loss",
    [
        lambda f, p: f.betainc(p[0], p[1], X / 8 * p[2]).sum(),
        lambda f, p: (f.airy(p)[3] * f.eval_legendre(3, p[::-1])).sum(),
        lambda f, p: (f.loggamma(p * (1 + 2j)) * f.hankel1(1.5, p)).imag.sum(),
        lambda f, p: f.logsumexp(p * p) * f.softmax(p)[0] + f.log_softmax(p)[1] + f.logsumexp(p, b=p),
    ],
)
def test_derivatives_are_those_of_grad(loss):
    point = np.array([2.0, 3.0, 0.5])
    results = jax.jit(lambda p: [it(lambda p: loss(ours, p))(p) for it in (jax.grad, jax.hessian)])(point)
    for result, transform in zip(results, (stegun.grad, stegun.hessian), strict=True):
        assert_allclose(result, transform(lambda p: loss(special, p))(point), rtol=1e-12)


def test_a_slope_that_is_not_used_spoils_nothing():
    p = np.array([0.0, 0.25, 2.0])
    slope = stegun.grad(special.ndtri)(0.25)
    guarded = jax.grad(lambda p: jnp.where((p > 0) & (p < 1), ours.ndtri(p), 0).sum())
    assert_same(jax.jit(guarded)(p), np.array([0, slope, 0]))
    assert_same(jax.jit(jax.jacfwd(ours.ndtri))(p), np.diag([np.inf, slope, np.nan]))


def test_second_derivatives_pass_through_a_scan():
    def twice(x):
        return jax.lax.scan(lambda x, _: (ours.erf(x), None), x, length=2)[0]

    assert_allclose(
        jax.jit(jax.hessian(twice))(0.5), stegun.hessian(lambda x: special.erf(special.erf(x)))(0.5)
    )


def test_a_missing_derivative_raises():
    assert np.isfinite(jax.jit(jax.hessian(ours.hyp1f1, 2))(1.5, 2.0, 0.5))
    with pytest.raises(NotImplementedError, match=r"hyp1f1.* cannot be differentiated in `a`"):
        jax.hessian(ours.hyp1f1)(1.5, 2.0, 0.5)


def test_bad_arguments_are_named():
    with pytest.raises(TypeError, match=r"kv does not take \(complex128, float64\)"):
        ours.kv(1j, 2.0)
    with pytest.raises(TypeError, match="missing a required argument: 'x'"):
        ours.kv(v=1.0)
    with pytest.raises(ValueError, match=r"\(2,\) and \(3,\) do not broadcast"):
        ours.kv(X[:2], X)
    with pytest.raises(jax.errors.JaxRuntimeError, match="not a program"):
        jax.ffi.ffi_call("stegun", jax.ShapeDtypeStruct((), float))(program=b"other").block_until_ready()

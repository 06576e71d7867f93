"""The functions that are Python around ops, on arrays and on tensors."""

import pickle

import numpy as np
import pytest
import scipy.special
import torch
from flint import arb, ctx

import stegun
import stegun.torch
from stegun import special

X = np.linspace(0.2, 9.3, 11)
N = np.arange(-2, 9)
SPHERICAL = [f"spherical_{kind}n" for kind in "jyik"]
CALLS = [
    *((name, (3, z), {"derivative": it}) for name in SPHERICAL for z in (X, X - 2j) for it in (False, True)),
    *((name, (N + 2, X + 1j, True), {}) for name in SPHERICAL),
    *((f"{kind}vp", (1.3, z, n), {}) for kind in "jyik" for z in (X, X + 1j) for n in range(4)),
    ("comb", (N + 4.0, N), {}),
    ("comb", (X, 3), {}),
    ("comb", (N + 2.0, abs(N) % 3), {"repetition": True}),
    ("perm", (N + 0.0, 3), {}),
    ("factorial", (X - 1,), {}),
    ("factorial", (N * 21.0,), {}),
    ("zeta", (X - 5,), {}),
    ("zeta", (X + 1, 2.5), {}),
    ("lambertw", (X - 3 + 1j,), {}),
    ("lambertw", (X - 3 + 0j, -2), {}),
]


@pytest.mark.parametrize(("name", "args", "keywords"), CALLS)
def test_scipys_signatures_and_values(name, args, keywords):
    got = getattr(special, name)(*args, **keywords)
    np.testing.assert_allclose(got, getattr(scipy.special, name)(*args, **keywords), rtol=1e-11, strict=True)
    tensors = [torch.from_numpy(it) if isinstance(it, np.ndarray) else it for it in args]
    np.testing.assert_allclose(
        getattr(stegun.torch, name)(*tensors, **keywords), got, rtol=1e-15, strict=True
    )


@pytest.mark.parametrize("name", ["lambertw", "zeta", *SPHERICAL])
def test_a_wrapper_keeps_what_a_ufunc_has(name):
    function, out = getattr(special, name), np.empty(3, "f4")
    args = (X[:3] + 1, 0) if name == "lambertw" else (2, X[:3])
    assert function(*args, out=out, dtype="f4") is out
    np.testing.assert_allclose(function.outer(*args), out, rtol=1e-6)
    assert function.nin == 2 and pickle.loads(pickle.dumps(function)) is function


def test_exact_counts_are_integers():
    assert special.comb(70, 35, exact=True) == 112186277816662845432
    assert [special.comb(n, k, exact=True, repetition=True) for n, k in ((0, 0), (0, 2), (3, 2))] == [1, 0, 6]
    assert (special.perm(10, 3, exact=True), special.perm(2, 3, exact=True)) == (720, 0)
    assert (special.factorial(21, exact=True), special.factorial(-1, exact=True)) == (51090942171709440000, 0)
    with pytest.raises(ValueError, match=r"integers, not 2\.5"):
        special.comb(2.5, 1, exact=True)


def test_a_factorial_does_not_round_its_argument():
    n = 128 - 2.0**-46
    assert special.factorial(n) == pytest.approx(float((arb(n) * arb(n).gamma()).mid()), rel=2e-15, abs=0)


def test_wrappers_are_differentiable():
    np.testing.assert_allclose(
        stegun.grad(lambda x: special.jvp(2.5, x))(X), special.jvp(2.5, X, 2), atol=1e-15
    )
    slopes = stegun.grad(lambda x: special.factorial(x))(X)
    np.testing.assert_allclose(slopes, special.factorial(X) * special.digamma(X + 1), rtol=1e-13)


@pytest.mark.parametrize("order", [0, 1, 5, -3, 300])
@pytest.mark.parametrize("name", ["jn_zeros", "jnp_zeros", "yn_zeros", "ynp_zeros"])
def test_zeros(name, order):
    for count in (1, 40):
        np.testing.assert_allclose(
            getattr(special, name)(order, count),
            getattr(scipy.special, name)(order, count),
            rtol=1e-11,
            strict=True,
        )


def test_zeros_are_right_to_the_last_bit():
    for zero in special.jn_zeros(2, 20):
        with ctx.workprec(300):
            below, above = (arb(np.nextafter(zero, end)).bessel_j(2) for end in (0, np.inf))
            assert below * above < 0
    with pytest.raises(ValueError, match="must be integers"):
        special.jn_zeros(0.5, 3)
    with pytest.raises(ValueError, match="must be positive"):
        special.jn_zeros(1, 0)

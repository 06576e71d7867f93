"""SciPy's quadrature, SymPy and Polars."""

import subprocess
import sys

import numpy as np
import polars as pl
import pytest
import sympy as sp
from catalogue import FUNCTIONS, assert_same
from numpy.testing import assert_allclose
from scipy import integrate

import stegun
from stegun import special

X = np.array([0.15, 0.4, 0.8])
x = sp.Symbol("x", real=True)


def test_importing_stegun_imports_no_neighbour():
    names = {"jax", "numba", "polars", "scipy", "sympy", "torch"}
    subprocess.run(
        [sys.executable, "-c", f"import sys, stegun; assert not {names} & set(sys.modules)"], check=True
    )


def test_quad_takes_every_function_of_one_argument():
    names = [name for name, op in FUNCTIONS.items() if len(op.params) == 1 and op.has_real and not op.parts]
    for name in {*names, "lambertw", "zeta"} - {"round"}:
        low = -0.5 if name == "ndtri_exp" else 0.25
        both = (stegun.low_level_callable(name), getattr(special, name))
        assert len({integrate.quad(function, low, low + 0.25) for function in both}) == 1, name


@pytest.mark.parametrize("name", ["kv", "airy", "wofz", "nothing"])
def test_quad_takes_no_other(name):
    with pytest.raises(ValueError, match=name):
        stegun.low_level_callable(name)


@pytest.mark.parametrize(
    "formula",
    [
        sp.besselj(2, x) * sp.besseli(0.5, x) + sp.airybi(x) * sp.fresnels(x) + sp.Si(x) / sp.erfi(x),
        sp.loggamma(x) + sp.polygamma(2, x) + sp.beta(x, 2) + sp.lowergamma(1.5, x) + sp.erfinv(x),
        sp.Piecewise((x, (x < 0.3) | (x > 0.7)), (sp.erf(x), (x > 0.2) & (x < 0.5)), (0, True)),
        sp.Max(x, 0.3) * sp.LambertW(x),
    ],
    ids=["oscillating", "gamma", "conditions", "complex"],
)
def test_sympy_formulas_fuse_and_differentiate(formula):
    function, slope = (sp.lambdify(x, it, "scipy") for it in (formula, formula.diff(x)))
    assert_allclose(stegun.fuse(function, strict=True)(X), function(X), rtol=1e-13)
    assert_allclose(stegun.grad(lambda x: function(x).real)(X), slope(X).real, rtol=1e-12)


@pytest.mark.parametrize("ufunc", [np.add, np.maximum, np.logical_or])
def test_a_ufunc_reduces_a_list(ufunc):
    def function(x):
        return ufunc.reduce([x, X[::-1], x * x]), ufunc.reduce((x, -x), 1, keepdims=True)

    assert_same(stegun.fuse(function, strict=True)(X), function(X))


def test_lambdify_takes_our_ufuncs():
    function = sp.lambdify(x, sp.besselk(1.5, x) * sp.Ei(x), [special, "scipy"])
    assert function.__globals__["kv"] is special.kv
    assert_same(function(X), special.kv(1.5, X) * special.expi(X))


def test_polars_expressions_take_our_ufuncs():
    frame = pl.LazyFrame({"v": [1, 2, 3], "x": [0.5, None, 2.0]})
    result = frame.select(
        mixed=special.kv(pl.col("v"), pl.col("x")), narrow=special.erfcx(pl.col("x").cast(pl.Float32))
    ).collect()
    assert result["mixed"].to_list() == [special.kv(1, 0.5), None, special.kv(3, 2.0)]
    assert_same(result["narrow"].drop_nulls().to_numpy(), special.erfcx(np.float32([0.5, 2.0])))

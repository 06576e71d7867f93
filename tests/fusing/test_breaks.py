"""What a break says, and that it cannot be hidden."""

import contextlib
import math
import types

import numpy as np
import pytest
import scipy.linalg
import scipy.special as sc
from agreement import X, assert_same

import stegun
from stegun._core import Unsupported
from stegun.fronts.numpy.handlers import HANDLERS

TABLE = np.arange(30.0)


@pytest.mark.parametrize(
    ("function", "name"),
    [
        (lambda x: np.unique(x), "numpy.unique"),
        (lambda x: x.tobytes(), "ndarray.tobytes"),
        (lambda x: sc.kelvin(x), "scipy.special.kelvin"),
        (lambda x: np.hypot.accumulate(x), "numpy.hypot.accumulate"),
        (lambda x: math.exp(x.max()), "`math.exp`"),
        (lambda x: np.array([x, [0]], object), "numpy.array"),
        (lambda x: TABLE[(x > 0).sum()], "`TABLE[(x > 0).sum()]`"),
        (lambda x: scipy.linalg.expm(x[:5]), "inside scipy.linalg.expm"),
        (lambda x: np.random.default_rng(0).shuffle(x), "Generator.shuffle"),
    ],
)
def test_a_break_names_the_call_and_the_line(function, name):
    with pytest.raises(stegun.BreakError) as caught:
        stegun.fuse(function, strict=True)(X.copy())
    assert name in str(caught.value)
    assert str(caught.value).endswith(
        f"at test_breaks.py, line {function.__code__.co_firstlineno}, in <lambda>"
    )


def swallowing(x):
    with contextlib.suppress(BaseException):
        return float(x.sum())
    return x.sum() * 0


def translating(x):
    try:
        return float(x.sum())
    except NotImplementedError:
        raise ValueError("bad input") from None


@pytest.mark.parametrize("function", [swallowing, translating, stegun.fuse(swallowing)])
@pytest.mark.parametrize(
    "decorate",
    [stegun.grad, stegun.fuse(strict=True), lambda it: stegun.fuse(lambda x: stegun.grad(it)(x * 2))],
)
def test_traced_code_cannot_swallow_a_break(function, decorate):
    with pytest.raises(stegun.BreakError, match="float"):
        decorate(function)(X)


def test_the_caller_of_a_gradient_can_catch_its_break():
    def function(x):
        try:
            return stegun.grad(swallowing)(x)
        except stegun.BreakError:
            return x * 2

    assert_same(stegun.fuse(function)(X), X * 2)


def test_a_branch_on_a_value_is_a_check():
    def checked(x):
        if np.any(x > 100):
            raise ValueError("too large")
        return np.exp(x).sum()

    explanation = stegun.fuse(checked).explain(X)
    assert (len(explanation.checks), explanation.breaks) == (1, [])
    assert_same(stegun.fuse(stegun.grad(checked), strict=True)(X), np.exp(X))
    with pytest.raises(ValueError, match="too large"):
        stegun.fuse(checked, strict=True)(X + 200)


@pytest.mark.parametrize(
    "argument", [np.ma.array(X), X.astype(np.longdouble), types.SimpleNamespace(real=X)], ids=type
)
def test_a_call_with_nothing_to_fuse_says_so(argument):
    def function(x):
        return x.real * 2

    (reason,) = stegun.fuse(function).explain(argument).breaks
    assert "nothing to fuse" in reason and type(argument).__name__ in reason
    np.testing.assert_array_equal(stegun.fuse(function)(argument), X * 2)
    with pytest.raises(stegun.BreakError, match="nothing to fuse"):
        stegun.fuse(function, strict=True)(argument)


def test_numbers_alone_are_no_break():
    fused = stegun.fuse(lambda x, y: np.add(x, y).tolist(), strict=True)
    assert fused([1.0], 2) == [3] and "nothing was fused" in fused.explain([1.0], 2)


def test_only_unsupported_declines(monkeypatch):
    def failing(error):
        def handler(trace, a):
            raise error

        return handler

    monkeypatch.setitem(HANDLERS, np.flip, failing(Unsupported))
    assert_same(stegun.fuse(np.flip)(X), np.flip(X))
    monkeypatch.setitem(HANDLERS, np.flip, failing(TypeError("a fault in the handler")))
    with pytest.raises(TypeError, match="a fault in the handler"):
        stegun.fuse(np.flip)(X)


def test_a_refusal_inside_nditer_is_an_error():
    def doubled(x):
        for value, result in (pairs := np.nditer([x * 2, None])):
            result[...] = value
        return pairs.operands[1]

    assert stegun.fuse(doubled)(np.ones(3)).tolist() == [2, 2, 2]
    for refusing in (stegun.fuse(doubled, strict=True), stegun.grad(doubled)):
        with pytest.raises(stegun.BreakError, match="nditer"):
            refusing(np.ones(3))

"""`jvp`, `vjp`, `jacobian`, `hessian`, `custom_jvp` and `stop_gradient`, and complex values under them."""

import math
import pickle
from dataclasses import dataclass

import numpy as np
import pytest
from agreement import assert_same
from numpy.testing import assert_allclose
from scipy import integrate, optimize

import stegun
from stegun import BreakError, _core, grad, hessian, jacobian, jvp, vjp
from stegun._core import Expr

X = np.array([0.5, -1.0, 2.0])


@dataclass
class Line:
    slope: np.ndarray
    level: float


def model(line, scale):
    return {"y": line.slope**2 * scale + line.level, "total": line.slope.sum() * line.level}


def test_jvp_over_trees():
    value, tangent = jvp(model, (Line(X, 3.0), 2.0), (Line(np.ones(3), 10.0), 0.5))
    assert_same(value, model(Line(X, 3.0), 2.0))
    assert_same(tangent, {"y": 4 * X + 10 + X**2 / 2, "total": np.float64(9 + 15)})


def test_a_pullback_keeps_the_values_of_its_call_and_does_not_run_the_function_again():
    calls, x = [], X.copy()
    _, pull = vjp(lambda *args: calls.append(0) or model(*args), Line(x, 3.0), 2.0)
    x[:] = 0
    for weight in (1.0, 2.0):
        line, scale = pull({"y": np.full(3, weight), "total": 0.5})
        assert_allclose(
            [*line.slope, line.level, scale], [*4 * X * weight + 1.5, 3 * weight + 0.75, weight * X @ X]
        )
    assert len(calls) == 1


@pytest.mark.parametrize(
    ("tangents", "error"),
    [
        ((np.ones(2),), ValueError),
        ((X, X), TypeError),
        (({"a": X},), TypeError),
        ((X * 1j,), TypeError),
        (X, TypeError),
    ],
)
def test_a_tangent_must_fit(tangents, error):
    with pytest.raises(error, match="tangent"):
        jvp(np.sin, (X,), tangents)


@pytest.mark.parametrize("rows", [1, 2, 9])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_jacobian_has_the_axes_of_the_result_first(rows, dtype):
    a, x = np.arange(2 * rows, dtype=dtype).reshape(rows, 2), np.arange(6, dtype=dtype).reshape(2, 3)
    expected = np.einsum("ik,kl,jl->ijkl", a, 2 * x, np.eye(3, dtype=dtype))
    assert_same(jacobian(lambda x: a @ x**2)(x), expected)


def test_jacobians_and_hessians_over_trees():
    found = jacobian(model, (0, 1))(Line(X, 3.0), 2.0)
    assert_same(found["y"][0].slope, np.diag(4 * X))
    assert_same([found["y"][1], found["total"][0].level, found["total"][1]], [X**2, X.sum(), np.float64(0)])
    second = hessian(lambda p: (p["a"] ** 2).sum() * p["b"])({"a": X, "b": 3.0})
    assert_same(second, {"a": {"a": 6 * np.eye(3), "b": 2 * X}, "b": {"a": 2 * X, "b": np.float64(0)}})


def rosenbrock(x):
    return np.sum(100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2)


def test_they_suit_scipys_optimisers_and_pickle():
    jac, hess = pickle.loads(pickle.dumps((stegun.jit(grad(rosenbrock)), hessian(rosenbrock))))
    assert_allclose(hess([0.5, -1.0, 2.0]), optimize.rosen_hess(X))
    assert_allclose(optimize.minimize(rosenbrock, X, method="trust-exact", jac=jac, hess=hess).x, 1, 1e-4)


def test_transforms_nest_and_keep_their_variables_apart():
    product = jvp(grad(rosenbrock), (X,), (X,))[1]
    assert_allclose(product, optimize.rosen_hess_prod(X, X))
    assert_allclose(grad(lambda x: jvp(rosenbrock, (x,), (X,))[1])(X), product)
    assert_allclose(grad(lambda x: vjp(rosenbrock, x)[1](1.0)[0] @ X)(X), product)
    assert grad(lambda x: x * jvp(lambda y: x + y, (x,), (1.0,))[1])(3.0) == 1


def test_higher_derivatives_where_a_cotangent_passes_through_zero():
    def function(x):
        return np.expm1(x) ** 2 + np.where(x > 0, x**2.5, 0)

    for order in range(1, 6):
        function = grad(function)
        assert function(0.0) == pytest.approx(2**order - 2)


def test_stop_gradient():
    assert_allclose(grad(lambda x: x * stegun.stop_gradient({"it": x})["it"])(X), X)
    assert_allclose(grad(lambda x: x * math.exp(stegun.stop_gradient(x[0])))(X), math.exp(0.5))
    assert stegun.stop_gradient(X) is X


@stegun.custom_jvp
def area(top, power):
    return integrate.quad(lambda t: t**power, 0, top)[0]


@area.defjvp
def _(primals, tangents):
    top, power = primals
    return area(top, power), top**power * tangents[0]


@stegun.custom_jvp
def root(a):
    return optimize.brentq(lambda x: x**3 - a, 0, 10, xtol=1e-15)


@root.defjvp
def _(primals, tangents):
    value = root(*primals)
    return value, tangents[0] / (3 * value**2)


def test_a_custom_rule_differentiates_what_cannot_be_traced():
    assert_allclose(stegun.value_and_grad(lambda x: area(2 * x, power=2))(1.5), [9, 18])
    assert_allclose([jvp(root, (8.0,), (2.0,))[1], grad(grad(root))(8.0)], [1 / 6, -1 / 144])
    assert_allclose(
        jacobian(lambda x: np.array([root(x[0] * x[1]), x[0]]))(np.array([2.0, 4.0])),
        [[1 / 3, 1 / 6], [1, 0]],
    )
    assert pickle.loads(pickle.dumps(root)) is root


def test_a_custom_rule_replaces_the_traced_one():
    rounded = stegun.custom_jvp(np.round)
    rounded.defjvp(lambda primals, tangents: (rounded(*primals), tangents[0]))
    assert_allclose(stegun.jit(grad(lambda x: rounded(x) ** 2))(X * 1.1), [2, -2, 4])


def test_a_rule_that_is_missing_or_wrong_raises():
    function = stegun.custom_jvp(np.exp)
    with pytest.raises(TypeError, match="defjvp"):
        grad(function)(X)
    function.defjvp(lambda primals, tangents: (function(*primals), tangents[0] ** 2))
    with pytest.raises(TypeError, match="linear"):
        grad(function)(X)

    def closing_over(x):
        scaled = stegun.custom_jvp(lambda y: x * y)
        scaled.defjvp(lambda primals, tangents: (scaled(*primals), tangents[0]))
        return scaled(x * 2)

    with pytest.raises(BreakError, match="not its argument"):
        grad(closing_over)(X)


def test_a_complex_argument_follows_pytorch():
    assert grad(lambda z: abs(z) ** 2)(1 + 2j) == pytest.approx(2 + 4j)
    assert vjp(np.square, 1 + 2j)[1](1 + 0j)[0] == 2 - 4j
    assert_allclose(jacobian(lambda x: np.exp(1j * x))(X), np.diag(1j * np.exp(1j * X)))
    with pytest.raises(TypeError, match="complex result"):
        grad(np.square)(1 + 2j)


NOT_ANALYTIC = {"jve", "yve", "ive", "airye_bi", "airye_bi_prime"}
COMPLEX = [
    (op, at)
    for op in _core.ops()
    for at, kind in enumerate(op.kinds)
    if kind == "complex" and op.has_complex and not op.parts and op.visibility != "internal"
]


@pytest.mark.parametrize(("op", "at"), COMPLEX, ids=[f"{op.name}-{at}" for op, at in COMPLEX])
def test_the_slope_of_every_op_at_complex_arguments(op, at):
    rng = np.random.default_rng(0)
    z, direction = rng.uniform(-2, 2, (2, 40)) + 1j * rng.uniform(-2, 2, (2, 40))
    others = [
        {"complex": 0.3 + 0.4j, "condition": True, "order": 2}.get(kind, 1.25 + at)
        for at, kind in enumerate(op.kinds)
    ]

    def function(z):
        trace = z._trace
        return trace.lazy(Expr.apply(op.name, *others[:at], trace.expr(z), *others[at + 1 :]))

    if op.name in NOT_ANALYTIC:
        with pytest.raises(NotImplementedError, match="cannot be differentiated"):
            jvp(function, (z,), (direction,))
        return
    ahead, behind = (stegun.fuse(function)(z + step * direction) for step in (1e-6, -1e-6))
    if ahead.dtype.kind != "b":
        assert_allclose(jvp(function, (z,), (direction,))[1], (ahead - behind) / 2e-6, rtol=1e-6, atol=1e-8)

"""Derivatives of whole-array functions where the textbook formula fails, and those functions' errors."""

import itertools

import numpy as np
import pytest
import scipy.linalg
from numpy.testing import assert_allclose, assert_array_equal

import stegun
from stegun import grad, hessian, jacobian

WAYS = [stegun.fuse, stegun.jit, grad, lambda f: stegun.jit(grad(f))]


def test_repeated_indices_add_when_read_and_the_last_stays_when_written():
    def written(values):
        out = np.zeros(2)
        out[[1, 0, 1, 1]] = values
        return out * [10, 100]

    assert grad(lambda x: x[[2, 0, 2, -1]])(np.ones(3)).tolist() == [1, 0, 3]
    assert grad(written)(np.ones(4)).tolist() == [0, 10, 0, 100]


@pytest.mark.parametrize("zeros", [[], [1], [0, 3], [0, 1, 2]])
def test_products_with_zeros(zeros):
    x = np.array([2.0, -3.0, 5.0, 7.0])
    x[zeros] = 0

    def exact(count, order):
        """The derivatives of the product of the first `count` elements."""
        slopes = np.zeros((4,) * order)
        for picked in itertools.permutations(range(count), order):
            slopes[picked] = np.delete(x[:count], picked).prod()
        return slopes

    assert_array_equal(grad(np.prod)(x), exact(4, 1))
    assert_array_equal(hessian(np.prod)(x), exact(4, 2))
    assert_array_equal(jacobian(hessian(np.prod))(x), exact(4, 3))
    assert_array_equal(jacobian(np.cumprod)(x), [exact(count, 1) for count in range(1, 5)])
    assert_array_equal(hessian(np.cumprod)(x), [exact(count, 2) for count in range(1, 5)])


def test_a_product_that_underflows_keeps_the_slopes_that_do_not():
    assert_allclose(grad(np.prod)(np.array([1e-200, 1e-200, 3.0])), [3e-200, 3e-200, 0])


@pytest.mark.parametrize("order", [None, 1, 2, 3, np.inf])
def test_a_norm_has_no_slope_at_zero(order):
    assert grad(lambda x: np.linalg.norm(x, order))(np.zeros(3)).tolist() == [0, 0, 0]


def test_a_squared_norm_has_its_curvature_at_zero():
    assert_array_equal(hessian(lambda x: np.linalg.norm(x) ** 2)(np.zeros(3)), 2 * np.eye(3))


def test_distances_between_points_have_a_slope_though_the_diagonal_is_zero():
    points = np.array([[0.0, 0.0], [3.0, 4.0]])
    slope = grad(lambda p: np.linalg.norm(p[:, None] - p, axis=-1))(points)
    assert_allclose(slope, [[-1.2, -1.6], [1.2, 1.6]])


def test_repeated_eigenvalues():
    def symmetric(a):
        return (a + a.T) / 2

    def leading(a):
        return np.linalg.eigh(symmetric(a))[1][:, -1] ** 2 @ np.arange(3.0)

    assert_allclose(grad(lambda a: np.linalg.eigvalsh(symmetric(a)) ** 2)(2 * np.eye(3)), 4 * np.eye(3))
    # A vector whose own eigenvalue is simple has a slope, whatever the others do.
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(3, 3)))[0]
    for a in (np.diag([1.0, 1.0, 3.0]), turn * [1, 1, 3] @ turn.T):
        step = 1e-6 * np.arange(9.0).reshape(3, 3)
        expected = (leading(a + step) - leading(a - step)) / 2
        assert_allclose((grad(leading)(a) * step).sum(), expected, rtol=1e-6, atol=1e-15)


@pytest.mark.parametrize("rank", range(4))
def test_a_determinant_of_any_rank(rank):
    rng = np.random.default_rng(rank)
    a = 1.0 * rng.integers(-3, 4, (3, rank)) @ rng.integers(-3, 4, (rank, 3))

    def expanded(a):
        return a[0] @ np.cross(a[1], a[2])

    for derivative in (grad, hessian):
        assert_allclose(derivative(np.linalg.det)(a), derivative(expanded)(a), atol=1e-10)


@pytest.mark.parametrize(
    "empty",
    [
        lambda x: x[x > 9],
        lambda x: np.cumsum(x[x > 9]),
        lambda x: np.sort(x[:0]),
        lambda x: x[[]].prod(),
        lambda x: x[x > 9] @ x[x > 9],
        lambda x: np.linalg.norm(x[x > 9]),
        lambda x: np.concatenate([x[:0], x[3:]]),
        lambda x: np.outer(x, x[:0]) @ np.ones((0, 2)),
    ],
)
def test_empty_selections(empty):
    x = np.ones(3)
    value, slope = stegun.value_and_grad(empty)(x)
    assert_array_equal(value, empty(x), strict=True)
    assert_array_equal(slope, np.zeros(3))
    assert_array_equal(hessian(lambda x: np.sum(empty(x)))(x), np.zeros((3, 3)))


@pytest.mark.parametrize(
    "picked",
    [
        lambda y: y[[1, 2]],
        lambda y: np.concatenate([y, y])[1:3],
        lambda y: np.sort(y)[:2],
        lambda y: np.cumsum(y[::-1])[1],
        lambda y: np.cumprod(y[::-1] / 2 + 0.5)[1] * 2,
        lambda y: np.nansum(y),
        lambda y: (y[:, None] @ np.ones((1, 1)))[1:],
        lambda y: np.convolve(y, [1.0, 1.0], "valid")[1],
    ],
)
def test_an_element_that_is_not_used_adds_nothing_though_it_is_nan(picked):
    assert grad(lambda x: picked(np.sqrt(x)))(np.array([-1.0, 1.0, 1.0])).tolist() == [0, 0.5, 0.5]


def read(x, index):
    return x[index]


def write(x, index):
    y = x * 2
    y[index] = x[0]
    return y


def add(x, index):
    y = x * 2
    np.add.at(y, index, x[0])
    return y


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    "function", [read, write, add, np.take, lambda x, i: x[i * 1], lambda x, i: np.take_along_axis(x, i, 0)]
)
def test_an_index_out_of_range_raises_at_every_call(way, function):
    x, wrapped = np.ones(3), way(function)
    for index in (3, -4, 2**62, -(2**63)):
        wrapped(x, np.array([0, -3]))
        with pytest.raises(IndexError, match=f"index {index} is out of bounds"):
            wrapped(x, np.array([0, index]))


@pytest.mark.parametrize("factor", [np.linalg.cholesky, np.linalg.inv, scipy.linalg.cholesky])
def test_a_failed_factorisation_can_be_caught_where_it_is_called(factor):
    def loss(a):
        try:
            return factor(a - 1).sum()
        except np.linalg.LinAlgError:
            return a.sum() * 5

    assert stegun.fuse(loss, strict=True)(np.ones((2, 2))) == 20
    assert_array_equal(grad(loss)(np.ones((2, 2))), np.full((2, 2), 5))


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("function", "bad", "error"),
    [
        (np.linalg.cholesky, -np.eye(2), np.linalg.LinAlgError),
        (lambda a: np.linalg.solve(a, np.ones(2)), np.ones((2, 2)), np.linalg.LinAlgError),
        (lambda a: scipy.linalg.solve_triangular(a, np.ones(2)), np.zeros((2, 2)), np.linalg.LinAlgError),
        (lambda a: scipy.linalg.cholesky(a), np.full((2, 2), np.nan), ValueError),
        (lambda a: np.average([1.0, 2.0], weights=a[0]), np.zeros((2, 2)), ZeroDivisionError),
        (lambda a: np.quantile(a, a[0, 0]), np.full((2, 2), 2.0), ValueError),
    ],
)
def test_bad_values_raise_what_numpy_raises(way, function, bad, error):
    wrapped = way(function)
    wrapped(np.eye(2))
    with pytest.raises(error):
        wrapped(bad)

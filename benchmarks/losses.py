"""Models as people fit them. Each takes the array modules and a generator, and gives a loss and a start."""

from collections.abc import Callable
from typing import Any

import numpy
from numpy.random import Generator

Model = tuple[Callable[[Any], Any], numpy.ndarray]


def logistic_regression(np: Any, special: Any, linalg: Any, rng: Generator) -> Model:
    X, y = rng.normal(size=(20_000, 20)), rng.integers(0, 2, 20_000)

    def loss(theta: Any) -> Any:
        eta = X @ theta[1:] + theta[0]
        return np.sum(np.logaddexp(0, eta) - y * eta) + 0.5 * np.linalg.norm(theta[1:]) ** 2

    return loss, rng.normal(0, 0.2, 21)


def grouped_counts(np: Any, special: Any, linalg: Any, rng: Generator) -> Model:
    X, group, y = rng.normal(size=(20_000, 4)), rng.integers(0, 100, 20_000), rng.poisson(3, 20_000)

    def loss(theta: Any) -> Any:
        beta, effects, (log_r, log_tau) = np.split(theta, [4, 104])
        mu, r = np.exp(X @ beta + effects[group]), np.exp(log_r)
        terms = (
            special.gammaln(y + r) - special.gammaln(r) + r * np.log(r / (r + mu)) + y * np.log(mu / (r + mu))
        )
        return -terms.sum() + 0.5 * np.sum((effects / np.exp(log_tau)) ** 2) + 100 * log_tau

    return loss, rng.normal(0, 0.2, 106)


def cox_regression(np: Any, special: Any, linalg: Any, rng: Generator) -> Model:
    X, event = rng.normal(size=(20_000, 8)), rng.random(20_000) < 0.7
    order = numpy.argsort(-rng.exponential(size=20_000))

    def loss(beta: Any) -> Any:
        eta = np.dot(X, beta)[order]
        return -np.sum((eta - np.log(np.cumsum(np.exp(eta))))[event[order]])

    return loss, rng.normal(0, 0.2, 8)


def ordinal_probit(np: Any, special: Any, linalg: Any, rng: Generator) -> Model:
    X, y = rng.normal(size=(20_000, 5)), rng.integers(0, 5, 20_000)

    def loss(theta: Any) -> Any:
        cuts = np.concatenate([np.array([-30.0]), np.cumsum(np.exp(theta[5:])) - 2, np.array([30.0])])
        eta = X @ theta[:5]
        return -np.log(special.ndtr(cuts[y + 1] - eta) - special.ndtr(cuts[y] - eta)).sum()

    return loss, rng.normal(0, 0.2, 9)


def gaussian_process(np: Any, special: Any, linalg: Any, rng: Generator) -> Model:
    x = rng.uniform(0, 10, 200)
    y = numpy.sin(x) + rng.normal(0, 0.1, 200)

    def loss(theta: Any) -> Any:
        length, signal, noise = np.exp(theta)
        K = signal * np.exp(-0.5 * ((x[:, None] - x) / length) ** 2) + noise * np.eye(len(x))
        L = np.linalg.cholesky(K)
        z = linalg.solve_triangular(L, y, lower=True)
        return 0.5 * z @ z + np.log(np.diag(L)).sum()

    return loss, numpy.array([0.1, 0.2, -2.0])


def gaussian_mixture(np: Any, special: Any, linalg: Any, rng: Generator) -> Model:
    X = rng.normal(size=(5000, 3))

    def loss(theta: Any) -> Any:
        logits, means, roots = theta[:4], theta[4:16].reshape(4, 3), theta[16:].reshape(4, 3, 3)
        covariance = roots @ roots.transpose(0, 2, 1) + np.eye(3)
        d = X[:, None, :] - means
        distance = np.einsum("nki,kij,nkj->nk", d, np.linalg.inv(covariance), d)
        joint = special.log_softmax(logits) - 0.5 * (distance + np.linalg.slogdet(covariance)[1])
        return -special.logsumexp(joint, axis=1).sum()

    return loss, rng.normal(0, 0.5, 52)


def small_network(np: Any, special: Any, linalg: Any, rng: Generator) -> Model:
    X, y = rng.normal(size=(2000, 10)), rng.integers(0, 4, 2000)

    def loss(theta: Any) -> Any:
        hidden = np.tanh(X @ theta[:160].reshape(10, 16) + theta[160:176])
        scores = special.log_softmax(hidden @ theta[176:].reshape(16, 4), axis=1)
        return -scores[np.arange(len(y)), y].mean()

    return loss, rng.normal(0, 0.3, 240)


def blurred_spectrum(np: Any, special: Any, linalg: Any, rng: Generator) -> Model:
    grid, offsets = numpy.linspace(0, 10, 4000), numpy.arange(-15.0, 16)
    pixels, flux = numpy.linspace(0.5, 9.5, 1500), rng.uniform(0, 1, 1500)

    def loss(theta: Any) -> Any:
        centre, width, blur = theta
        line = 1 / (1 + ((grid - centre) / width) ** 2)
        kernel = np.exp(-0.5 * (offsets / blur) ** 2)
        seen = np.convolve(line / np.trapezoid(line, grid), kernel / kernel.sum(), mode="same")
        return np.sum((np.interp(pixels, grid, seen) - flux) ** 2) + np.sum(np.diff(seen, 2) ** 2)

    return loss, numpy.array([5.1, 0.4, 4.0])


def expected_shortfall(np: Any, special: Any, linalg: Any, rng: Generator) -> Model:
    returns = rng.normal(0, 0.01, (2000, 12))

    def loss(theta: Any) -> Any:
        daily = returns @ special.softmax(theta)
        return -np.sort(daily)[:100].mean() - np.cumprod(1 + daily)[-1] / np.prod(1 + returns[:, 0])

    return loss, rng.normal(0, 0.3, 12)


def impedance(np: Any, special: Any, linalg: Any, rng: Generator) -> Model:
    omega = numpy.logspace(-2, 5, 5000)
    measured = 10 + 100 / (1 + 1j * omega * 1e-2) + rng.normal(size=5000)

    def loss(theta: Any) -> Any:
        series, transfer, q, alpha = np.exp(theta)
        z = series + 1 / (1 / transfer + q * (1j * omega) ** alpha)
        return np.mean(np.abs(z - measured) ** 2) + np.mean((np.angle(z) - np.angle(measured)) ** 2)

    return loss, numpy.log([12, 90, 1e-4, 0.9])


MODELS = [
    logistic_regression,
    grouped_counts,
    cox_regression,
    ordinal_probit,
    gaussian_process,
    gaussian_mixture,
    small_network,
    blurred_spectrum,
    expected_shortfall,
    impedance,
]

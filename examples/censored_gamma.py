"""A `scipy.stats` likelihood, unchanged: timed plain and under `stegun.fuse`, differentiated and fitted."""

import timeit
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import optimize, stats

import stegun

SHAPE, SCALE, END = 2.5, 4.0, 12.0


def loss(theta: np.ndarray, time: np.ndarray, censored: np.ndarray) -> float:
    """Lifetimes have a gamma distribution, and some outlast the study."""
    shape, scale = np.exp(theta)
    lives = stats.gamma(shape, scale=scale)
    return -np.where(censored, lives.logsf(time), lives.logpdf(time)).mean()


def main(count: int = 1_000_000) -> None:
    lifetime = np.random.default_rng(0).gamma(SHAPE, SCALE, count)
    data, theta = (np.minimum(lifetime, END), lifetime > END), np.log([2.0, 3.0])

    def seconds(function: Callable[..., Any]) -> float:
        return min(timeit.repeat(lambda: function(theta, *data), number=1, repeat=3))

    objective, plain = stegun.value_and_grad(loss), seconds(loss)
    print(f"A censored gamma likelihood of {count:,} lifetimes (threads: {stegun.get_num_threads()})")
    print(f"  scipy.stats            {plain * 1e3:6.1f} ms")
    for name, function in {
        "stegun.fuse": stegun.fuse(loss, strict=True),
        "stegun.value_and_grad": objective,
    }.items():
        taken = seconds(function)
        print(f"  {name:22} {taken * 1e3:6.1f} ms   {plain / taken:.1f} times as fast")

    value, slope = objective(theta, *data)
    differences = [
        (loss(theta + step, *data) - loss(theta - step, *data)) / 2e-5 for step in 1e-5 * np.eye(2)
    ]
    print(f"Value     {value:.15f}, and SciPy's {loss(theta, *data):.15f}")
    print(f"Gradient  {slope}, and by differences of SciPy's {np.array(differences)}")
    assert np.isclose(value, loss(theta, *data), rtol=1e-13) and np.allclose(slope, differences, rtol=1e-7)

    fit = optimize.minimize(objective, theta, args=data, jac=True)
    estimate = np.exp(fit.x)
    error = estimate * np.sqrt(np.diag(np.linalg.inv(count * stegun.hessian(loss)(fit.x, *data))))
    for name, *row in zip(["Shape", "Scale"], estimate, error, [SHAPE, SCALE], strict=True):
        print("{:9} {:.4f} +- {:.4f}, and the truth is {}".format(name, *row))
    assert (abs(estimate - [SHAPE, SCALE]) < 4 * error).all()


if __name__ == "__main__":
    main()

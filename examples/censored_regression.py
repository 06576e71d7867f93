"""Recovers a linear model from outcomes that an instrument clips at both ends (a Tobit regression).

The loss is ordinary SciPy code, with unguarded `np.where` branches. `stegun.value_and_grad` gives the
optimiser its value and its exact gradient, and `stegun.hessian` gives the standard errors.
"""

import numpy as np
from scipy import optimize, stats

import stegun

LOWER, UPPER = 0.0, 5.0


def negative_log_likelihood(parameters: np.ndarray, features: np.ndarray, y: np.ndarray) -> float:
    """The mean loss, for the coefficients followed by the logarithm of the noise."""
    mean, sigma = features @ parameters[:-1], np.exp(parameters[-1])
    log_likelihood = np.where(
        y <= LOWER,
        stats.norm.logcdf(LOWER, mean, sigma),
        np.where(y >= UPPER, stats.norm.logsf(UPPER, mean, sigma), stats.norm.logpdf(y, mean, sigma)),
    )
    return -log_likelihood.mean()


def main(count: int = 200_000) -> None:
    rng = np.random.default_rng(0)
    coefficients, sigma = np.array([1.5, 2.0, -1.0, 0.5]), 1.2
    features = np.column_stack([np.ones(count), rng.normal(size=(count, 3))])
    y = np.clip(rng.normal(features @ coefficients, sigma), LOWER, UPPER)

    loss = stegun.value_and_grad(negative_log_likelihood)
    fit = optimize.minimize(loss, np.zeros(5), args=(features, y), jac=True)

    curvature = count * stegun.hessian(negative_log_likelihood)(fit.x, features, y)
    # The last parameter is a logarithm.
    errors = np.sqrt(np.diag(np.linalg.inv(curvature))) * np.append(np.ones(4), np.exp(fit.x[-1]))

    naive = np.linalg.lstsq(features, y)[0]
    rows = {
        "truth": np.append(coefficients, sigma),
        "censored fit": np.append(fit.x[:-1], np.exp(fit.x[-1])),
        "standard error": errors,
        "least squares": np.append(naive, np.std(y - features @ naive)),
    }
    print(f"{np.mean((y == LOWER) | (y == UPPER)):.0%} of {count:,} outcomes censored; {fit.nit} steps")
    print(" " * 14, *(f"{name:>7}" for name in ("b0", "b1", "b2", "b3", "sigma")))
    for name, row in rows.items():
        print(f"{name:14}", *(f"{value:7.4f}" for value in row))
    assert fit.success and (abs(rows["censored fit"] - rows["truth"]) < 4 * errors).all()


if __name__ == "__main__":
    main()

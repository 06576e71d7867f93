"""Fits a spectral line to counts by least squares, with standard errors and a plot: voigt_line.py [plot.png]

The residuals are ordinary SciPy code, with a complex function inside. `stegun.jit` replays their plan, and
that of their exact Jacobian, at each of the optimiser's steps.
"""

import sys

import numpy as np
from matplotlib.figure import Figure
from scipy import optimize, special

import stegun

NAMES = ("area", "centre", "sigma", "gamma", "background")


def line(parameters: np.ndarray, energy: np.ndarray) -> np.ndarray:
    area, centre, sigma, gamma, background = parameters
    z = (energy - centre + 1j * gamma) / (sigma * np.sqrt(2))
    return area * special.wofz(z).real / (sigma * np.sqrt(2 * np.pi)) + background


def residuals(parameters: np.ndarray, energy: np.ndarray, counts: np.ndarray) -> np.ndarray:
    return (line(parameters, energy) - counts) / np.sqrt(counts)


def plot(path: str, energy: np.ndarray, counts: np.ndarray, parameters: np.ndarray) -> None:
    figure = Figure(layout="constrained")
    above, below = figure.subplots(2, sharex=True, height_ratios=(3, 1))
    above.plot(energy, counts, ".", color="grey", label="data")
    above.plot(energy, line(parameters, energy), label="fit")
    above.set(ylabel="counts")
    above.legend()
    below.plot(energy, residuals(parameters, energy, counts), ".", color="grey")
    below.set(xlabel="energy", ylabel="residual / error")
    figure.savefig(path)


def main(path: str = "voigt_line.png") -> None:
    truth, energy = np.array([50_000, 0.3, 0.8, 0.5, 2_000]), np.linspace(-8, 8, 400)
    counts = np.random.default_rng(0).poisson(line(truth, energy)).astype(float)

    start = np.array([counts.max(), 0, 1, 1, counts.min()])
    jacobian = stegun.jit(stegun.jacobian(residuals))
    fit = optimize.least_squares(stegun.jit(residuals), start, jacobian, args=(energy, counts), x_scale="jac")
    errors = np.sqrt(np.diag(np.linalg.inv(fit.jac.T @ fit.jac)))

    print(f"{'':10}{'truth':>12}{'fit':>12}{'error':>12}")
    for name, *row in zip(NAMES, truth, fit.x, errors, strict=True):
        print(f"{name:10}" + "".join(f"{value:12.5g}" for value in row))
    assert fit.success and (abs(fit.x - truth) < 4 * errors).all()
    plot(path, energy, counts, fit.x)
    print(f"The plot is in {path}")


if __name__ == "__main__":
    main(*sys.argv[1:])

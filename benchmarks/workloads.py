"""Ten NumPy and SciPy functions from ten fields, written with no thought of fusing.

`WORKLOADS` maps a name to `(function, make_inputs)`. `make_inputs(n, dtype, rng)` gives the arguments for
about n elements of work. Real arguments have that dtype, counts are int64 and flags are bool.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike
from scipy import special, stats

Array = np.ndarray
Rng = np.random.Generator
MakeInputs = Callable[[int, DTypeLike, Rng], tuple[Array, ...]]

WORKLOADS: dict[str, tuple[Callable[..., Any], MakeInputs]] = {}


def workload(draw: Callable[[int, Rng], tuple[Any, ...]]) -> Callable[[Any], Any]:
    """Registers a function, with the way to draw its arguments."""

    def make_inputs(n: int, dtype: DTypeLike, rng: Rng) -> tuple[Array, ...]:
        return tuple(a.astype(dtype) if a.dtype.kind == "f" else a for a in map(np.asarray, draw(n, rng)))

    def register(function: Any) -> Any:
        WORKLOADS[function.__name__] = function, make_inputs
        return function

    return register


def _grid(n: int, width: int) -> tuple[int, int]:
    """Rows and columns, with about n elements and at most `width` columns."""
    columns = max(2, min(width, round(n**0.5)))
    return max(2, n // columns), columns


def _catalogue(n: int, rng: Rng) -> tuple[Array, ...]:
    ruptures, levels = _grid(n, 200)
    column = (ruptures, 1)
    rates = rng.lognormal(-9, 1, ruptures)
    return rng.uniform(5, 8, column), rng.uniform(2, 200, column), rates, np.geomspace(0.01, 2, levels)


@workload(_catalogue)
def seismic_hazard(magnitude: Array, distance: Array, rate: Array, levels: Array, years: int = 50) -> Array:
    """Seismology: the chance that shaking exceeds each level, summed over ruptures."""
    log_median = -1.1 + 0.9 * (magnitude - 6) - 1.1 * np.log(np.hypot(distance, 6) / 10) - 0.004 * distance
    exceeds = stats.norm.sf(np.log(levels), loc=log_median, scale=0.6)
    return -np.expm1(-years * np.dot(rate, exceeds))


def _responses(n: int, rng: Rng) -> tuple[Array, ...]:
    people, items = _grid(n, 128)
    item = rng.lognormal(0, 0.3, items), rng.normal(size=items), rng.uniform(0.1, 0.25, items)
    return rng.normal(size=people), *item, rng.random((people, items)) < 0.6


@workload(_responses)
def item_response(ability: Array, slope: Array, hardness: Array, guess: Array, correct: Array) -> Array:
    """Psychometrics: each person's log-likelihood under the three-parameter normal ogive."""
    p = guess + (1 - guess) * special.ndtr(slope * (ability[:, np.newaxis] - hardness))
    p = np.clip(p, 1e-6, 1 - 1e-6)
    return (special.xlogy(correct, p) + special.xlog1py(~correct, -p)).sum(axis=1)


def _counts(n: int, rng: Rng) -> tuple[Array, ...]:
    cells, genes = _grid(n, 500)
    depth, level = rng.lognormal(0, 0.4, cells), rng.lognormal(1, 1, genes)
    return (
        rng.poisson(np.outer(depth, level)),
        depth,
        level,
        rng.lognormal(1, 0.5, genes),
        rng.normal(-2, 1, genes),
    )


@workload(_counts)
def zero_inflated_counts(counts: Array, depth: Array, level: Array, theta: Array, dropout: Array) -> Array:
    """Genomics: each gene's mean log-likelihood under a zero-inflated negative binomial."""
    mu = depth.reshape(-1, 1) * level
    log_total = np.log(theta + mu)
    log_zero = theta * (np.log(theta) - log_total)
    log_nb = special.gammaln(counts + theta) - special.gammaln(theta) - special.gammaln(counts + 1)
    log_nb += log_zero + counts * (np.log(mu) - log_total)
    loglik = np.where(counts == 0, np.logaddexp(dropout, log_zero), log_nb) + special.log_expit(-dropout)
    return loglik.mean(axis=0)


def _voxels(n: int, rng: Rng) -> tuple[Array, ...]:
    b_value, diffusivity = rng.choice([0.0, 0.5, 1.0, 2.0, 3.0], n), rng.uniform(0.3, 2.5, n)
    clean = 100 * np.exp(-b_value * diffusivity)
    return np.hypot(rng.normal(clean, 5), rng.normal(0, 5, n)), b_value, diffusivity


@workload(_voxels)
def rician_diffusion(signal: Array, b_value: Array, diffusivity: Array, sigma: float = 5.0) -> Any:
    """Medical imaging: the negative log-likelihood of magnitude MRI under a decay model."""
    model = 100 * np.exp(-b_value * diffusivity)
    bessel = np.log(special.i0e(signal * model / sigma**2))
    return -np.sum(np.log(signal / sigma**2) - (signal - model) ** 2 / (2 * sigma**2) + bessel)


def _plume(n: int, rng: Rng) -> tuple[Any, ...]:
    times, places = _grid(n, 1000)
    return np.linspace(0.5, 120, places), np.linspace(5, 400, times)[:, None], 0.3, 0.8


@workload(_plume)
def solute_transport(x: Array, t: Array, velocity: Array, dispersion: Array, decay: float = 0.002) -> Array:
    """Hydrology: a decaying solute that enters a soil column at a fixed concentration."""
    u = velocity * np.sqrt(1 + 4 * decay * dispersion / velocity**2)
    width = 2 * np.sqrt(dispersion * t)
    c = np.exp((velocity - u) * x / (2 * dispersion)) * special.erfc((x - u * t) / width)
    c += np.exp((velocity + u) * x / (2 * dispersion)) * special.erfc((x + u * t) / width)
    return c / 2


def _saturation_pressure(celsius: Array) -> Array:
    pressure = np.empty_like(celsius)
    frozen = celsius < 0
    pressure[frozen] = 6.112 * np.exp(22.46 * celsius[frozen] / (272.62 + celsius[frozen]))
    pressure[~frozen] = 6.112 * np.exp(17.62 * celsius[~frozen] / (243.12 + celsius[~frozen]))
    return pressure


@workload(lambda n, rng: (rng.normal(283, 12, n), rng.uniform(10, 100, n), rng.uniform(600, 1030, n)))
def moist_air(kelvin: Array, humidity: Array, pressure: Array) -> tuple[Array, Array]:
    """Meteorology: the dew point, and the equivalent potential temperature."""
    kelvin = np.asarray(kelvin)
    vapour = humidity / 100 * _saturation_pressure(kelvin - 273.15)
    log_ratio = np.log(vapour / 6.112)
    mixing = 0.622 * vapour / (pressure - vapour)
    potential = kelvin * (1000 / pressure) ** 0.2854
    return 243.12 * log_ratio / (17.62 - log_ratio), potential * np.exp(2490 * mixing / kelvin)


@workload(lambda n, rng: (rng.uniform(0, 3000, n), rng.uniform(3, 400, n), rng.beta(0.9, 3, n) * 0.8))
def radial_velocity(t: Array, period: Array, eccentricity: Array, omega: float = 0.7) -> Array:
    """Astronomy: a star's wobble, with Kepler's equation solved by Newton steps."""
    mean_anomaly = 2 * np.pi * np.mod(t / period, 1)
    anomaly = mean_anomaly + eccentricity * np.sin(mean_anomaly)
    for _ in range(4):
        residual = anomaly - eccentricity * np.sin(anomaly) - mean_anomaly
        anomaly = anomaly - residual / (1 - eccentricity * np.cos(anomaly))
    half = np.arctan2(
        np.sqrt(1 + eccentricity) * np.sin(anomaly / 2), np.sqrt(1 - eccentricity) * np.cos(anomaly / 2)
    )
    return np.cos(2 * half + omega) + eccentricity * np.cos(omega)


def _mixture(n: int, rng: Rng) -> tuple[Array, ...]:
    points, components = _grid(n, 32)
    shape = rng.normal(0, 3, components), rng.uniform(0.5, 2, components), rng.normal(size=components)
    return rng.normal(0, 3, points), *shape


@workload(_mixture)
def mixture_step(x: Array, means: Array, scales: Array, logits: Array) -> tuple[Array, Array, Any]:
    """Machine learning: one expectation-maximisation step of a Gaussian mixture."""
    joint = stats.norm.logpdf(x[:, None], means, scales) + special.log_softmax(logits)
    evidence = special.logsumexp(joint, axis=1, keepdims=True)
    responsibility = np.exp(joint - evidence)
    mass = responsibility.sum(axis=0)
    return mass / len(x), responsibility.T @ x / mass, evidence.mean()


@workload(
    lambda n, rng: (
        rng.beta(0.7, 30, n),
        rng.uniform(0.2, 0.7, n),
        rng.lognormal(12, 1, n),
        rng.uniform(1, 5, n),
    )
)
def credit_capital(default: Array, loss: Array, exposure: Array, maturity: Array) -> tuple[Array, Any]:
    """Banking: each loan's share of the capital that the one-factor model asks for, and the total."""
    default = np.maximum(default, 0.0005)
    weight = (1 - np.exp(-50 * default)) / (1 - np.exp(-50))
    rho = 0.12 * weight + 0.24 * (1 - weight)
    stressed = stats.norm.cdf(
        (stats.norm.ppf(default) + np.sqrt(rho) * stats.norm.ppf(0.999)) / np.sqrt(1 - rho)
    )
    b = (0.11852 - 0.05478 * np.log(default)) ** 2
    capital = exposure * loss * (stressed - default) * (1 + (maturity - 2.5) * b) / (1 - 1.5 * b)
    return capital / capital.sum(), capital.sum()


@workload(lambda n, rng: (rng.uniform(-5, 30, n), rng.lognormal(0.5, 0.4, n), rng.integers(1, 4, n)))
def link_budget(snr_db: Array, fading: Array, order: Array, threshold_db: float = 5.0) -> tuple[Array, Array]:
    """Radio: the bit error rate of square QAM, and the outage probability under Nakagami fading."""
    snr = 10 ** (snr_db / 10)
    points = 4**order
    ber = (1 - 1 / np.sqrt(points)) / order * special.erfc(np.sqrt(1.5 * snr / (points - 1)))
    return ber, special.gammainc(fading, fading * 10 ** (threshold_db / 10) / snr)

"""Calls into published packages, unchanged, fused and undecorated. In seconds."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pvlib
from astropy.modeling import models
from astropy.stats import biweight_location
from lmfit import lineshapes
from scipy import stats
from sklearn import metrics
from statsmodels.genmod import families
from statsmodels.robust import norms

import stegun

from .timing import race

SIZE = 1 << 18
_rng = np.random.default_rng(0)
REAL, POSITIVE, UNIT = (_rng.uniform(a, b, SIZE) for a, b in ((-4, 4), (0.1, 6), (0.01, 0.99)))
COUNTS, BINARY = _rng.poisson(3, SIZE).astype(float), _rng.integers(0, 2, SIZE).astype(float)
POINTS = _rng.normal(size=(2, 512, 3))

# The function, and then its arguments.
CALLS: dict[str, tuple[Any, ...]] = {
    "scipy: norm.logpdf": (stats.norm.logpdf, REAL, 0.3, 1.7),
    "scipy: t.cdf": (stats.t.cdf, REAL, 7.0),
    "scipy: nbinom.logpmf": (stats.nbinom.logpmf, COUNTS, 3.5, UNIT),
    "scipy: genextreme.logpdf": (stats.genextreme.logpdf, POSITIVE, -0.1, 1.0, 1.5),
    "statsmodels: Binomial.loglike": (families.Binomial().loglike, BINARY, UNIT),
    "statsmodels: Poisson.deviance": (families.Poisson().deviance, COUNTS, POSITIVE),
    "statsmodels: HuberT.rho": (norms.HuberT().rho, REAL),
    "astropy: Moffat2D": (models.Moffat2D(2.0, 0.1, -0.2, 1.3, 2.5), REAL, POSITIVE),
    "astropy: Voigt1D": (models.Voigt1D(0.2, 2.0, 0.5, 0.9), REAL),
    "astropy: biweight_location": (biweight_location, REAL),
    "lmfit: pvoigt": (lineshapes.pvoigt, REAL, 2.0, 0.3, 0.8, 0.4),
    "lmfit: pearson7": (lineshapes.pearson7, REAL, 2.0, 0.3, 0.8, 1.6),
    "pvlib: aoi": (pvlib.irradiance.aoi, 30.0, 180.0, 85 * UNIT, 180 + 30 * REAL),
    "pvlib: i_from_v": (pvlib.pvsystem.i_from_v, 55 * UNIT, POSITIVE, 8e-10, 1.06, 380.0, 2.6),
    "scikit-learn: log_loss": (metrics.log_loss, BINARY, UNIT),
    "scikit-learn: rbf_kernel": (metrics.pairwise.rbf_kernel, *POINTS),
}


def _row(function: Callable[..., Any], *args: Any) -> dict[str, float]:
    calls = {"undecorated": partial(function, *args), "fused": partial(stegun.fuse(function), *args)}
    np.testing.assert_allclose(calls["fused"](), calls["undecorated"](), rtol=1e-8, atol=1e-10)
    return race(calls, 0.05)


def measure() -> dict[str, Any]:
    return {name: _row(*call) for name, call in CALLS.items()}

"""A model's loss and gradient under `stegun.jit`, beside `jax.jit` of the same source. In seconds."""

import time
from collections.abc import Callable
from typing import Any

import jax
import jax.scipy.linalg
import jax.scipy.special
import numpy as np
import scipy.linalg
import scipy.special

import stegun

from .losses import MODELS
from .timing import race


def _row(model: Callable[..., Any]) -> dict[str, float]:
    loss, start = model(np, scipy.special, scipy.linalg, np.random.default_rng(0))
    port, _ = model(jax.numpy, jax.scipy.special, jax.scipy.linalg, np.random.default_rng(0))
    ours, theirs = stegun.jit(stegun.value_and_grad(loss)), jax.jit(jax.value_and_grad(port))
    calls = {"stegun": lambda: ours(start)[1], "JAX": lambda: np.asarray(theirs(start)[1])}
    firsts, gradients = {}, []
    for who, call in calls.items():
        began = time.perf_counter()
        gradients.append(call())
        firsts[f"first {who}"] = time.perf_counter() - began
    np.testing.assert_allclose(gradients[0], gradients[1], atol=1e-6 * np.abs(gradients[1]).max())
    return race(calls) | firsts


def measure() -> dict[str, Any]:
    return {model.__name__: _row(model) for model in MODELS}

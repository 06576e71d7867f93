"""The workloads fused, beside NumPy/SciPy, jax.jit and torch.compile; and their gradients. In seconds."""

from collections.abc import Callable
from functools import partial
from typing import Any

import jax
import numpy as np
import torch

import stegun

from .functions import at_level, vector_levels
from .ports import in_jax, in_torch
from .timing import race
from .workloads import WORKLOADS

SIZE, SMALL = 1 << 20, 16


def _outputs(result: Any) -> tuple[Any, ...]:
    return result if isinstance(result, tuple) else (result,)


def _check(name: str, calls: dict[str, Callable[[], Any]]) -> None:
    """A port that computed something else would not be a fair rival."""
    expected = _outputs(calls["NumPy"]())
    for who, call in calls.items():
        for got, want in zip(_outputs(call()), expected, strict=True):
            error = np.abs(np.asarray(got) - want).max() / np.abs(want).max()
            assert error < 1e-6, f"{name} in {who} is off by {error:.1e}"


def _torch_gradient(function: Callable[..., Any], args: tuple[Any, ...], real: tuple[int, ...]) -> Any:
    """The call that runs forward and backward, or None if PyTorch cannot."""
    tensors = [torch.from_numpy(arg).requires_grad_(index in real) for index, arg in enumerate(args)]

    def call() -> Any:
        total: Any = sum(output.sum() for output in _outputs(function(*tensors)))
        return torch.autograd.grad(total, [tensors[index] for index in real])

    try:
        call()
    except RuntimeError as error:
        print(f"PyTorch cannot differentiate it: {str(error).splitlines()[0]}")
        return None
    return call


def _row(name: str) -> dict[str, float]:
    print(name, flush=True)
    plain, make_inputs = WORKLOADS[name]
    fused, args = stegun.fuse(plain, strict=True), make_inputs(SIZE, "float64", np.random.default_rng(0))
    jitted, arrays = jax.jit(in_jax(plain)), [jax.numpy.asarray(arg) for arg in args]
    calls: dict[str, Callable[[], Any]] = {
        "NumPy": partial(plain, *args),
        "JAX": lambda: jax.block_until_ready(jitted(*arrays)),
        "torch.compile": partial(torch.compile(in_torch(plain)), *map(torch.from_numpy, args)),
        **{level: partial(at_level, level, fused, *args) for level in reversed(vector_levels())},
    }
    _check(name, calls)

    real = tuple(index for index, arg in enumerate(args) if arg.dtype.kind == "f")
    calls["gradient"] = partial(stegun.value_and_grad(plain, argnums=real), *args)
    if in_pytorch := _torch_gradient(in_torch(plain), args, real):
        calls["PyTorch gradient"] = in_pytorch
    small = make_inputs(SMALL, "float64", np.random.default_rng(0))
    return race(calls | {"small NumPy": partial(plain, *small), "small": partial(fused, *small)}, 0.05)


def measure() -> dict[str, Any]:
    return {name: _row(name) for name in WORKLOADS}

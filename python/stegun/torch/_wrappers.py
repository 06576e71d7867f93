"""The functions that SciPy writes around its ufuncs, on tensors."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from stegun.fronts.torch.promotion import floating, promote
from stegun.ops import wrappers
from stegun.torch._calling import Operand, deliver, operand, takes_synonyms
from stegun.torch._elementwise import formula

_TORCH = wrappers.Library(
    lambda name, *operands: formula(name, list(operands), None),
    torch.where,
    lambda value: promote([value]).is_complex,
)


def _floats(function: str, *values: Any) -> list[Tensor]:
    """Tensors of one float dtype."""
    operands = [operand(function, value) for value in values]
    dtype = floating(promote(operands))
    return [it.to(dtype) if isinstance(it, Tensor) else torch.tensor(it, dtype=dtype) for it in operands]


@takes_synonyms
def lambertw(input: Operand, n: Operand = 0, *, out: Tensor | None = None) -> Tensor:
    """Lambert's W on branch n. A real input has a real result, on branches 0 and -1."""
    return formula("lambertw", [input, n], out)


@takes_synonyms
def zeta(input: Operand, other: Operand | None = None, *, out: Tensor | None = None) -> Tensor:
    """Hurwitz's zeta function, or of one argument Riemann's."""
    return formula("riemann_zeta", [input], out) if other is None else formula("zeta", [input, other], out)


def _spherical(name: str) -> Callable[..., Tensor]:
    def function(
        n: Operand, input: Operand, derivative: bool = False, *, out: Tensor | None = None
    ) -> Tensor:
        if not derivative:
            return formula(name, [n, input], out)
        z = operand(name, input)
        order = torch.as_tensor(operand(name, n)).to(floating(promote([z])).to_real())
        return deliver(name, wrappers.spherical_derivative(_TORCH, name, order, z), out)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"The function `{name}` of `stegun.special`, or its derivative."
    return takes_synonyms(function)


spherical_jn = _spherical("spherical_jn")
spherical_yn = _spherical("spherical_yn")
spherical_in = _spherical("spherical_in")
spherical_kn = _spherical("spherical_kn")


def _bessel_derivative(name: str) -> Callable[..., Tensor]:
    def function(v: Operand, z: Operand, n: int = 1) -> Tensor:
        return wrappers.bessel_derivative(_TORCH, name, operand(name, v), operand(name, z), n)

    function.__name__ = function.__qualname__ = f"{name}p"
    function.__doc__ = f"The n-th derivative of `{name}` in z."
    return function


jvp = _bessel_derivative("jv")
yvp = _bessel_derivative("yv")
ivp = _bessel_derivative("iv")
kvp = _bessel_derivative("kv")


def comb(N: Operand, k: Operand, *, repetition: bool = False) -> Tensor:
    """The ways to choose k of N things; 0 unless 0 <= k <= N."""
    count, chosen = _floats("comb", N, k)
    return wrappers.comb(_TORCH, count, chosen, repetition)


def perm(N: Operand, k: Operand) -> Tensor:
    """The ways to arrange k of N things; 0 unless 0 <= k <= N."""
    return wrappers.perm(_TORCH, *_floats("perm", N, k))


def factorial(n: Operand) -> Tensor:
    """Γ(n + 1), and 0 for a negative n."""
    return wrappers.factorial(_TORCH, *_floats("factorial", n))

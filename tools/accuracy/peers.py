"""The errors of NumPy or SciPy, and of PyTorch, at the points where ours are measured."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import scipy.special
import torch

from tools.truth.references import Reference

from . import table
from .judge import Verdict, judge

Peer = Callable[..., Any]

_AIRY_OUTPUTS = ("airy_ai", "airy_ai_prime", "airy_bi", "airy_bi_prime")
# Both peers take a step for each unit of a negative argument of these, so they are spared the large ones.
_UNBOUNDED_TIME = ("zeta", "polygamma")
LOWEST_ARGUMENT = -1000


def _lookup(name: str, *modules: Any) -> Peer | None:
    names = [name, *table.ops()[name].aliases]
    return next((getattr(m, word) for m in modules for word in names if hasattr(m, word)), None)


def _scipy(name: str, dtype: str) -> Peer | None:
    if dtype in table.COMPLEX_BOUNDS:  # SciPy's versions of these ops take no complex input
        return _lookup(name, np)
    if name in _AIRY_OUTPUTS:
        return lambda x: scipy.special.airy(x)[_AIRY_OUTPUTS.index(name)]
    if name == "spherical_bessel_j0":
        return lambda x: scipy.special.spherical_jn(0, x)
    return None if name == "kaiser" else _lookup(name, scipy.special, np)


def _torch(name: str) -> Peer | None:
    function = _lookup(name, torch.special, torch)
    return function and (
        lambda *args: function(*(x if isinstance(x, int) else torch.from_numpy(x) for x in args)).numpy()
    )


def _call(peer: Peer, args: Sequence[np.ndarray], order: int | None, dtype: str) -> np.ndarray:
    """An order is passed as a Python integer, which is all that some peers take."""
    result = np.empty(len(args[0]), dtype)
    orders = np.zeros(len(result), int) if order is None else args[order]
    for n in np.unique(orders).tolist():
        values = peer(*(n if index == order else array[orders == n] for index, array in enumerate(args)))
        result[orders == n] = values if result.dtype.kind == "c" else values.real
    return result


def verdicts(name: str, dtype: str, reference: Reference) -> list[Verdict | None]:
    """For SciPy, then PyTorch, where the true value is finite. None if the peer lacks the op."""
    keep = np.isfinite(reference.value["hi"]).reshape(len(reference.value), -1).all(axis=1)
    if name in _UNBOUNDED_TIME:
        keep &= reference.args[-1] > LOWEST_ARGUMENT
    args, order = [array[keep] for array in reference.args], table.ops()[name].order
    with warnings.catch_warnings(action="ignore"):
        return [
            peer and judge(args, _call(peer, args, order, dtype), reference.value[keep])
            for peer in (_scipy(name, dtype), _torch(name))
        ]

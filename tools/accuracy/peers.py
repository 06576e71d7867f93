"""The errors of NumPy or SciPy, and of PyTorch, at the points where ours are measured."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import scipy.special
import torch

from stegun import _core
from tools.truth.references import Reference

from . import table
from .judge import Verdict, judge

Peer = Callable[..., Any]

# The table names no function of SciPy's for these, as its arguments or its result's dtype differ.
_NEARLY: dict[str, Peer] = {
    **{name: getattr(scipy.special, name) for name in ("lambertw", "softplus", "sph_harm_y")},
    **{f"spherical_{kind}n": getattr(scipy.special, f"spherical_{kind}n") for kind in "jyik"},
    "riemann_zeta": scipy.special.zeta,
    "spherical_bessel_j0": lambda x: scipy.special.spherical_jn(0, x),
}
# Both peers take a step for each unit of a negative argument of these, so they are spared the large ones.
_UNBOUNDED_TIME = ("zeta", "polygamma")
LOWEST_ARGUMENT = -1000


def _lookup(names: Sequence[str], *modules: Any) -> Peer | None:
    return next((getattr(m, name) for m in modules for name in names if hasattr(m, name)), None)


def _scipy(name: str, dtype: str) -> Peer | None:
    op = table.ops()[name]
    if dtype in table.COMPLEXES and op.numpy:
        return _lookup(op.numpy, np)
    for whole in _core.ops():
        if name in whole.parts and whole.scipy:
            function, index = getattr(scipy.special, whole.scipy[0]), whole.parts.index(name)
            return lambda *args: function(*args)[index]
    return _NEARLY.get(name) or _lookup(op.scipy, scipy.special) or _lookup(op.numpy, np)


def _torch(name: str) -> Peer | None:
    function = _lookup(table.ops()[name].torch, torch.special, torch)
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


def comparable(name: str, reference: Reference) -> np.ndarray:
    """The points at which the peers are judged: those where the true value is finite."""
    keep = np.isfinite(reference.value["hi"]).reshape(len(reference.value), -1).all(axis=1)
    return keep & (reference.args[-1] > LOWEST_ARGUMENT) if name in _UNBOUNDED_TIME else keep


def verdicts(name: str, dtype: str, reference: Reference) -> list[Verdict | None]:
    """For SciPy, then PyTorch. None if the peer lacks the op."""
    keep = comparable(name, reference)
    args, order = [array[keep] for array in reference.args], table.ops()[name].order

    def verdict(peer: Peer | None) -> Verdict | None:
        try:
            return peer and judge(args, _call(peer, args, order, dtype), reference.value[keep])
        except (TypeError, NotImplementedError):
            if dtype in table.COMPLEXES:  # The peer takes only real input.
                return None
            raise

    with warnings.catch_warnings(action="ignore"):
        return [verdict(_scipy(name, dtype)), verdict(_torch(name))]

"""Special functions as NumPy ufuncs, under PyTorch's names and SciPy's.

A float argument keeps its dtype, integers and bool become float64, and a degree never widens a result.
"""

import numpy as _np

from stegun import _core
from stegun.api.composites import log_softmax, logsumexp, softmax
from stegun.api.windows import kaiser_window
from stegun.api.wrappers import (
    comb,
    factorial,
    ivp,
    jvp,
    kvp,
    lambertw,
    perm,
    spherical_in,
    spherical_jn,
    spherical_kn,
    spherical_yn,
    yvp,
    zeta,
)
from stegun.api.zeros import jn_zeros, jnp_zeros, yn_zeros, ynp_zeros

__all__ = [
    "comb",
    "factorial",
    "ivp",
    "jn_zeros",
    "jnp_zeros",
    "jvp",
    "kaiser_window",
    "kvp",
    "lambertw",
    "log_softmax",
    "logsumexp",
    "perm",
    "softmax",
    "spherical_in",
    "spherical_jn",
    "spherical_kn",
    "spherical_yn",
    "yn_zeros",
    "ynp_zeros",
    "yvp",
    "zeta",
]


def _export(name: str, ufunc: _np.ufunc) -> None:
    globals()[name] = ufunc
    __all__.append(name)
    if ufunc.__name__ == name:
        ufunc.__module__ = __name__


for _op in _core.ops():
    # An op that is NumPy's is left to NumPy, except under a name that SciPy gives it.
    _own = [_op.name, *_op.aliases] if _op.visibility == "special" else []
    for _name in dict.fromkeys([*_own, *_op.scipy]):
        if _name not in __all__:
            _export(_name, _core.ufunc(_op.name))

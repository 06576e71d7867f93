"""Special functions as SciPy's compiled callbacks."""

import ctypes
from typing import Any

from stegun import _core
from stegun.core.extras import require

_UNARY = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_double)


def _address(name: str) -> int:
    if name == "lambertw":
        return _core.PRINCIPAL_LAMBERTW
    ufunc = _core.ufunc("riemann_zeta" if name == "zeta" else name)
    address = _core.scalar_function(ufunc.__name__, "float64")
    if address is None or (ufunc.nin, ufunc.nout) != (1, 1):
        raise ValueError(f"{name} is not a special function with one real argument and one real result")
    return address


def low_level_callable(name: str) -> Any:
    """A `scipy.LowLevelCallable` for the function of one argument that has this name in `stegun.special`.

    `scipy.integrate.quad` calls it with no Python in its loop.
    """
    return require("scipy").LowLevelCallable(_UNARY(_address(name)))

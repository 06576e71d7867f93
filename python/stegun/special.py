"""Special functions as NumPy ufuncs, under PyTorch's names and SciPy's.

A float argument keeps its dtype, integers and bool become float64, and a degree never widens a result.
"""

import numpy as _np

from stegun import _core
from stegun.api.composites import log_softmax, logsumexp, softmax
from stegun.api.windows import kaiser_window

__all__ = ["kaiser_window", "log_softmax", "logsumexp", "softmax"]


def _export(name: str, ufunc: _np.ufunc) -> None:
    globals()[name] = ufunc
    __all__.append(name)
    if ufunc.__name__ == name:
        ufunc.__module__ = __name__


for _op in _core.ops():
    # An op that is NumPy's is left to NumPy, except under a name that SciPy gives it.
    _own = [_op.name, *_op.aliases] if _op.visibility == "special" else []
    for _name in dict.fromkeys([*_own, *_op.scipy]):
        _export(_name, _core.ufunc(_op.name))

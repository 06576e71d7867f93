"""Special functions as NumPy ufuncs, under PyTorch's names and SciPy's.

A float argument keeps its dtype, integers and bool become float64, and a degree never widens a result.
"""

import numpy as _np

from stegun import _core
from stegun._windows import kaiser_window
from stegun.fusing import log_softmax, logsumexp, softmax

__all__ = ["kaiser_window", "log_softmax", "logsumexp", "softmax"]

# NumPy's own functions are left to NumPy, except those that `torch.special` also has.
_BORROWED = {"clamp", "exp2", "expm1", "log1p"}
# These serve `kaiser_window` and `airy`.
_PARTS = {"kaiser", "airy_ai_prime", "airy_bi", "airy_bi_prime"}


def _is_special(op: _core.Op) -> bool:
    plain = op.family == "arithmetic" or isinstance(getattr(_np, op.name, None), _np.ufunc)
    return op.name in _BORROWED or not (plain or op.name in _PARTS or "_slope" in op.name)


def _export(name: str, ufunc: _np.ufunc) -> None:
    globals()[name] = ufunc
    __all__.append(name)
    if ufunc.__name__ == name:
        ufunc.__module__ = __name__


for _op in _core.ops():
    if _is_special(_op):
        for _name in (_op.name, *_op.aliases):
            _export(_name, _core.ufunc(_name))
_export("airy", _core.ufunc("airy"))
_export("round", _core.ufunc("rint"))

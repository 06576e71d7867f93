"""`torch.special`, `clamp`, `sigmoid` and `kaiser_window` on stegun's kernels, with PyTorch's signatures.

Every function takes every real dtype, and is differentiable in every real argument, backward and forward.
`vmap` and `torch.compile` work.
"""

import torch as _torch

from stegun import special as _special
from stegun.torch import _elementwise
from stegun.torch._composites import log_softmax, logsumexp, softmax
from stegun.torch._elementwise import clamp, kaiser_window, logit, multigammaln, polygamma, round
from stegun.torch._promotion import OPS as _OPS

__all__ = [
    "clamp",
    "kaiser_window",
    "log_softmax",
    "logit",
    "logsumexp",
    "multigammaln",
    "polygamma",
    "round",
    "softmax",
]

for _op in _OPS.values():
    # SciPy's polynomials, whose degree comes first, are left out.
    if _op.name in _special.__all__ and _op.name not in __all__ and _op.order != 0:
        _names = [_op.name, *(it for it in _op.aliases if hasattr(_torch.special, it) or hasattr(_torch, it))]
        globals().update(dict.fromkeys(_names, _elementwise.from_table(_op)))
        __all__.extend(_names)

"""`torch.special`, `clamp`, `sigmoid` and `kaiser_window` on stegun's kernels, with PyTorch's signatures.

Every function takes every real dtype, and is differentiable in every real argument, backward and forward.
`vmap` and `torch.compile` work.
"""

from stegun.core.extras import require as _require

_require("torch")

from stegun import _core
from stegun.torch import _elementwise
from stegun.torch._composites import log_softmax, logsumexp, softmax
from stegun.torch._elementwise import clamp, kaiser_window, logit, multigammaln, polygamma, round
from stegun.torch._wrappers import (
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

__all__ = [
    "clamp",
    "comb",
    "factorial",
    "ivp",
    "jvp",
    "kaiser_window",
    "kvp",
    "lambertw",
    "log_softmax",
    "logit",
    "logsumexp",
    "multigammaln",
    "perm",
    "polygamma",
    "round",
    "softmax",
    "spherical_in",
    "spherical_jn",
    "spherical_kn",
    "spherical_yn",
    "yvp",
    "zeta",
]

for _op in _core.ops():
    if _op.visibility == "special" and _op.name not in __all__:
        _names = [_op.name, *(it for it in _op.aliases if it in _op.torch or not _op.torch)]
        globals().update(dict.fromkeys(_names, _elementwise.from_table(_op)))
        __all__.extend(_names)

"""The functions of `stegun.special` on JAX's CPU arrays, under `jit`, `vmap` and every derivative."""

from stegun.core.extras import require as _require

_require("jax")

from stegun import special as _special
from stegun.jax import _composites, _elementwise, _wrappers

__all__ = list(_special.__all__)

for _name in __all__:
    _written = getattr(_composites, _name, None) or getattr(_wrappers, _name, None)
    globals()[_name] = _written or _elementwise.from_table(getattr(_special, _name).__name__, _name)

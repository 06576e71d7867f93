"""Each element-wise function of `stegun.special` with arguments, most of them inside its domain."""

import numpy as np

from stegun import _core, special

OPS = {op.name: op for op in _core.ops()}
# By each public name, aliases too.
FUNCTIONS = {
    name: OPS[getattr(special, name).__name__]
    for name in special.__all__
    if hasattr(getattr(special, name), "nin")
}
_POINTS = np.array([[0.75, 2.5, 0.25], [1.5, 4.0, 0.5], [0.375, 0.625, 3.0], [0.125, 0.25, 0.875]])


def arguments(op, dtype):
    """Arrays of three elements. Only the parameters that may be complex are."""
    real = np.finfo(dtype).dtype if np.dtype(dtype).kind == "c" else dtype

    def values(at, kind):
        if kind == "order":
            return np.array([0, 2, 3])
        is_complex = kind == "complex" and real != dtype
        return (_POINTS[at] + 0.5j).astype(dtype) if is_complex else _POINTS[at].astype(real)

    return [values(at, kind) for at, kind in enumerate(op.kinds)]


def assert_same(got, want, name=""):
    got, want = (it if isinstance(it, tuple) else (it,) for it in (got, want))
    for ours, theirs in zip(got, want, strict=True):
        np.testing.assert_array_equal(np.asarray(ours), theirs, err_msg=name, strict=True)

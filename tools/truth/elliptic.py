"""Elliptic integrals and functions (DLMF 19, 22)."""

from flint import acb

from .definition import POSITIVE, Real
from .parametric import apart, even, parametric, spread

_SIZE = Real((0, 20), POSITIVE)

TRUTHS = {
    "elliprf": parametric(
        lambda x, y, z: acb.elliptic_rf(x, y, z).real,
        [_SIZE] * 3,
        apart(*[even(0, 20)] * 3),
        apart(*[spread(1e-30, 1e30)] * 3),
    ),
}

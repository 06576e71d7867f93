"""The functions that also take complex input."""

from math import log, pi

from flint import acb, arb

from .definition import ComplexTruth, Real
from .elementary import QUARTER_TURNS
from .sampling import complex_plane


def _expit(z: acb) -> acb:
    return 1 / (1 + (-z).exp()) if z.real > 0 else z.exp() / (1 + z.exp())


def _sinc(z: acb) -> acb:
    return acb(1) if z == 0 else z.sin_pi() / (arb.pi() * z)


def _range_ends(per_binade: float) -> list[float]:
    """Where an exponential that doubles every `per_binade` leaves the range of f32 or f64."""
    return [binade * per_binade for binade in (-1074, -1022, -149, -126, 128, 137, 1024, 1035)]


COMPLEX_TRUTHS = {
    "exp2": ComplexTruth(
        lambda z: (z * arb.const_log2()).exp(),
        complex_plane(
            (Real((-20, 20), marks=_range_ends(1)), Real((-20, 20))),
            [1j * turn / log(2) for turn in QUARTER_TURNS],
        ),
    ),
    "expit": ComplexTruth(
        _expit,
        complex_plane(
            (Real((-10, 10), marks=_range_ends(log(2))), Real((-10, 10), marks=QUARTER_TURNS)),
            [1j * pi * odd for odd in (-3, -1, 1, 3, 5, 101, 3**12)],
        ),
    ),
    "sinc": ComplexTruth(
        _sinc,
        complex_plane(
            (Real((-10, 10)), Real((-3, 3), marks=_range_ends(log(2) / pi))), [*range(-8, 9), 1000, 3**12]
        ),
    ),
}

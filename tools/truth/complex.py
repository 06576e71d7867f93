"""The functions that also take complex input."""

from collections.abc import Sequence
from math import log, pi

from flint import acb, arb

from .definition import ComplexTruth, Formula, Real
from .elementary import QUARTER_TURNS
from .parametric import apart, even, polar, regions, spread
from .sampling import complex_plane


def _expit(z: acb) -> acb:
    return 1 / (1 + (-z).exp()) if z.real > 0 else z.exp() / (1 + z.exp())


def _sinc(z: acb) -> acb:
    return acb(1) if z == 0 else z.sin_pi() / (arb.pi() * z)


def _range_ends(per_binade: float) -> list[float]:
    """Where an exponential that doubles every `per_binade` leaves the range of f32 or f64."""
    return [binade * per_binade for binade in (-1074, -1022, -149, -126, 128, 137, 1024, 1035)]


def _off_cuts(function: Formula, *marks: complex, growing: Sequence[int] = ()) -> ComplexTruth:
    """An elementary function. On a cut the sign of a zero picks the side, which a ball cannot say."""
    axes = [Real((-6, 6), marks=_range_ends(log(2)) if part in growing else QUARTER_TURNS) for part in (0, 1)]

    def value(z: acb) -> acb | None:
        return None if z.real == 0 or z.imag == 0 else function(z)

    return ComplexTruth(value, complex_plane((axes[0], axes[1]), [0, *marks]))


def _times(logarithm: Formula) -> ComplexTruth:
    sizes = polar(even(0, 6)), polar(spread(1e-15, 1e15))
    return ComplexTruth(lambda w, z: w * logarithm(z), regions(*(apart(it, it) for it in sizes)))


_UNITS = (1, -1, 1j, -1j)
_CIRCLE = (*_UNITS, 0.6 + 0.8j, -0.28 + 0.96j)

COMPLEX_TRUTHS = {
    **{name: _off_cuts(getattr(acb, name), growing=[0]) for name in ("exp", "expm1", "sinh", "cosh", "tanh")},
    **{name: _off_cuts(getattr(acb, name), growing=[1]) for name in ("sin", "cos", "tan")},
    **{
        f"arc{name}": _off_cuts(getattr(acb, f"a{name}"), *_UNITS)
        for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")
    },
    "log": _off_cuts(acb.log, *_CIRCLE),
    "log2": _off_cuts(lambda z: z.log() / arb.const_log2(), *_CIRCLE),
    "log10": _off_cuts(lambda z: z.log() / arb.const_log10(), *_CIRCLE),
    "log1p": _off_cuts(acb.log1p, *(it - 1 for it in _CIRCLE)),
    "sqrt": _off_cuts(acb.sqrt),
    "power": ComplexTruth(
        lambda z, w: (w * z.log()).exp(),
        regions(
            apart(polar(even(0, 7)), polar(even(0, 6))),
            apart(polar(spread(1e-10, 1e10)), polar(spread(1e-3, 30))),
            apart(polar(even(0.99, 1.01)), polar(spread(1, 1e4), even(-0.01, 0.01))),
        ),
    ),
    "xlogy": _times(acb.log),
    "xlog1py": _times(acb.log1p),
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

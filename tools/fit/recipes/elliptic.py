"""The complete elliptic integrals, in p = 1 - m."""

from flint import acb, arb

from ..forms import Grid, Piecewise, Series

FOLDER = "stegun-integrals/src/elliptic"
_GRID = Grid((2.0**-11, 28.0), offset=0, bits=3, degree=10)

FORMS = [
    Piecewise("FIRST_KIND", "K(1 - p).", lambda p: acb(1 - p).elliptic_k().real, _GRID),
    Piecewise("SECOND_KIND", "E(1 - p).", lambda p: acb(1 - p).elliptic_e().real, _GRID),
    Series("ARTANH_OVER_X", "artanh(√t) / √t.", lambda k: 1 / arb(2 * k + 1), 2, 13),
]

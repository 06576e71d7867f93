"""Bessel functions of orders 0 and 1, and the spherical j0."""

from collections.abc import Callable

from flint import acb, arb, ctx
from scipy import special

from ..forms import Constant, Grid, Grids, Piecewise, Polynomial
from ..minimax import PRECISION, Function

STOP = 63.87  # 256 pieces, which pass the last zero below 64
Y_SMALL = 2.0**-6
J_GRIDS: Grids = {"single": Grid((0, STOP), 64, 8, 5), "double": Grid((0, STOP), 64, 8, 9)}
Y_GRIDS: Grids = {
    "single": Grid((Y_SMALL, STOP), 64, 8, 5, taper=3),
    "double": Grid((Y_SMALL, STOP), 64, 8, 9, taper=4),
}


def zeros(function: Function, guesses: list[float]) -> list[float]:
    """The floats nearest the zeros, by a secant step from guesses that are a few places off."""
    step = 2.0**-30
    with ctx.workprec(PRECISION):
        return [float(x - step * function(x) / (function(x + step) - function(x))) for x in map(arb, guesses)]


def hankel(order: arb, x: arb) -> acb:
    """J + iY over its leading term (DLMF 10.17.5)."""
    phase = x - (2 * order + 1) * arb.pi() / 4
    return acb(x.bessel_j(order), x.bessel_y(order)) * acb(0, -phase).exp() * (arb.pi() * x / 2).sqrt()


def modulus_and_phase(
    name: str, order: Callable[[], arb], start: float, single: int | None
) -> list[Polynomial]:
    interval = (0.0, start**-2)
    return [
        Polynomial(
            f"{name}_MODULUS",
            "x² (the modulus over its leading term, less 1), in 1/x².",
            lambda u: (abs(hankel(order(), u.rsqrt())) - 1) / u,
            interval,
            4,
            single,
            size=lambda u: 1 / u,
        ),
        Polynomial(
            f"{name}_PHASE",
            "x (the phase less its leading terms), in 1/x².",
            lambda u: hankel(order(), u.rsqrt()).arg() * u.rsqrt(),
            interval,
            4,
            single,
            size=arb.rsqrt,
        ),
    ]


def first_kind(order: int) -> Piecewise:
    def j(x: arb) -> arb:
        return x.bessel_j(order)

    anchors = [0.0] * order + zeros(j, special.jn_zeros(order, 21).tolist())
    return Piecewise(f"J{order}", f"J of order {order}.", j, zeros=anchors, **J_GRIDS)


def second_kind(order: int) -> Piecewise:
    def y(x: arb) -> arb:
        return x.bessel_y(order)

    anchors = zeros(y, special.yn_zeros(order, 21).tolist())
    return Piecewise(f"Y{order}", f"Y of order {order}.", y, zeros=anchors, **Y_GRIDS)


def small(name: str, doc: str, function: Function) -> Polynomial:
    return Polynomial(name, f"{doc}, in x².", lambda u: function(u.sqrt()), (0.0, Y_SMALL**2), 3, 1)


FORMS = [
    Constant("FRAC_2_PI", lambda: 2 / arb.pi()),
    Constant("SQRT_FRAC_2_PI", lambda: (2 / arb.pi()).sqrt()),
    first_kind(0),
    first_kind(1),
    second_kind(0),
    second_kind(1),
    *modulus_and_phase("ORDER_0", lambda: arb(0), STOP, 1),
    *modulus_and_phase("ORDER_1", lambda: arb(1), STOP, 1),
    small("Y0_LOG_FACTOR", "(J₀(x) - 1) / x²", lambda x: (x.bessel_j(0) - 1) / x**2),
    small(
        "Y0_REGULAR",
        "π/2 Y₀(x) - J₀(x) ln x",
        lambda x: arb.pi() / 2 * x.bessel_y(0) - x.bessel_j(0) * x.log(),
    ),
    small("Y1_LOG_FACTOR", "J₁(x) / x", lambda x: x.bessel_j(1) / x),
    small(
        "Y1_REGULAR",
        "(π/2 Y₁(x) + 1/x - J₁(x) ln x) / x",
        lambda x: (arb.pi() / 2 * x.bessel_y(1) + 1 / x - x.bessel_j(1) * x.log()) / x,
    ),
    Polynomial(
        "SPHERICAL_SLOPE_OVER_X",
        "The derivative of sin(x) / x, over x, in x².",
        lambda u: (u.sqrt().cos() - u.sqrt().sinc()) / u,
        (0.0, 4.0),
        single=4,
        double=8,
    ),
]

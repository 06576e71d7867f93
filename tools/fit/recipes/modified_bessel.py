"""Modified Bessel functions of orders 0 and 1."""

from flint import arb

from tools.truth.modified_bessel import I1E_INFLECTION, scaled_i_curvature, scaled_k_curvature

from ..forms import Constant, Grid, Grids, Piecewise, Polynomial
from ..minimax import Function

STOP = 28
I_GRIDS: Grids = {"single": Grid((0, STOP), 2, 3, 6), "double": Grid((0, STOP), 2, 4, 10)}
K_GRIDS: Grids = {"single": Grid((2.0**-3, STOP), 0, 2, 6), "double": Grid((2.0**-7, STOP), 0, 4, 10)}
I1E_PEAK = 1.5451272579925427


def scaled_i(order: float | arb, x: arb) -> arb:
    return x.bessel_i(order, scaled=True)


def scaled_k(order: float | arb, x: arb) -> arb:
    return x.bessel_k(order, scaled=True)


def scaled_i1_slope(x: arb) -> arb:
    return (scaled_i(0, x) + scaled_i(2, x)) / 2


def i0e_slope(x: arb) -> arb:
    return scaled_i(1, x) - scaled_i(0, x)


def i1e_slope(x: arb) -> arb:
    return scaled_i1_slope(x) - scaled_i(1, x)


def k0e_slope(x: arb) -> arb:
    return scaled_k(0, x) - scaled_k(1, x)


def k1e_slope(x: arb) -> arb:
    return -k0e_slope(x) - scaled_k(1, x) / x


def i_leading() -> arb:
    return (2 * arb.pi()).rsqrt()


def k_leading() -> arb:
    return (arb.pi() / 2).sqrt()


def far(name: str, function: Function, is_first_kind: bool) -> Polynomial:
    leading = i_leading if is_first_kind else k_leading
    return Polynomial(
        f"{name}_FAR",
        "x (√x f(x) - its limit), in 1/x.",
        lambda u: (function(1 / u) * u.rsqrt() - leading()) / u,
        (0.0, 1 / STOP),
        single=2,
        double=8,
        size=lambda u: leading() / u,
    )


def slope_far(name: str, function: Function) -> Polynomial:
    return Polynomial(
        f"{name}_FAR", "x √x f(x), in 1/x.", lambda u: function(1 / u) * u.rsqrt() / u, (0.0, 1 / STOP), 9, 4
    )


def curvature(name: str, function: Function, grid: Grid, *zeros: float) -> list[Piecewise | Polynomial]:
    """In f64 alone."""
    return [
        Piecewise(f"{name}_CURVATURE", f"The second derivative of {name}.", function, grid, zeros=zeros),
        Polynomial(
            f"{name}_CURVATURE_FAR",
            "x² √x f(x), in 1/x.",
            lambda u: function(1 / u) * u.rsqrt() / u**2,
            (0.0, 1 / STOP),
            11,
        ),
    ]


def small(name: str, doc: str, function: Function) -> Polynomial:
    return Polynomial(
        name,
        f"{doc}, in x².",
        lambda u: function(u.sqrt()),
        (0.0, K_GRIDS["double"].range[0] ** 2),
        single=2,
        single_interval=(0.0, K_GRIDS["single"].range[0] ** 2),
        double=3,
    )


FORMS = [
    Constant("I_LEADING", i_leading),
    Constant("K_LEADING", k_leading),
    Piecewise("I0E", "exp(-x) I₀(x).", lambda x: scaled_i(0, x), **I_GRIDS),
    Piecewise("I1E_OVER_X", "exp(-x) I₁(x) / x.", lambda x: scaled_i(1, x) / x, **I_GRIDS),
    Piecewise("SCALED_I1_SLOPE", "exp(-x) I₁'(x).", scaled_i1_slope, **I_GRIDS),
    Piecewise("I0E_SLOPE", "The derivative of exp(-x) I₀(x).", i0e_slope, **I_GRIDS),
    Piecewise("I1E_SLOPE", "The derivative of exp(-x) I₁(x).", i1e_slope, zeros=[I1E_PEAK], **I_GRIDS),
    Piecewise("K0E", "exp(x) K₀(x).", lambda x: scaled_k(0, x), **K_GRIDS),
    Piecewise("K1E", "exp(x) K₁(x).", lambda x: scaled_k(1, x), **K_GRIDS),
    Piecewise("K0E_SLOPE", "The derivative of exp(x) K₀(x).", k0e_slope, **K_GRIDS),
    Piecewise("K1E_SLOPE", "The derivative of exp(x) K₁(x).", k1e_slope, **K_GRIDS),
    far("I0E", lambda x: scaled_i(0, x), True),
    far("I1E", lambda x: scaled_i(1, x), True),
    far("SCALED_I1_SLOPE", scaled_i1_slope, True),
    far("K0E", lambda x: scaled_k(0, x), False),
    far("K1E", lambda x: scaled_k(1, x), False),
    slope_far("I0E_SLOPE", i0e_slope),
    slope_far("I1E_SLOPE", i1e_slope),
    slope_far("K0E_SLOPE", k0e_slope),
    slope_far("K1E_SLOPE", k1e_slope),
    *curvature("I0E", lambda x: scaled_i_curvature(0, x), I_GRIDS["double"]),
    *curvature("I1E", lambda x: scaled_i_curvature(1, x), I_GRIDS["double"], I1E_INFLECTION),
    *curvature("K0E", lambda x: scaled_k_curvature(0, x), K_GRIDS["double"]),
    *curvature("K1E", lambda x: scaled_k_curvature(1, x), K_GRIDS["double"]),
    small("K0_LOG_FACTOR", "(I₀(x) - 1) / x²", lambda x: (x.bessel_i(0) - 1) / x**2),
    small("K0_REGULAR", "K₀(x) + I₀(x) ln x", lambda x: x.bessel_k(0) + x.bessel_i(0) * x.log()),
    small("K1_LOG_FACTOR", "I₁(x) / x", lambda x: x.bessel_i(1) / x),
    small(
        "K1_REGULAR",
        "(K₁(x) - 1/x - I₁(x) ln x) / x",
        lambda x: (x.bessel_k(1) - 1 / x - x.bessel_i(1) * x.log()) / x,
    ),
]

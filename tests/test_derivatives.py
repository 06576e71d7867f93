"""Derivatives where textbook formulas cancel or overflow, and the conventions at singular points."""

import itertools
import math

import numpy as np
import pytest
from flint import arb

import stegun
from stegun import _core, special
from tools.accuracy import table
from tools.rust_examples import telling_point
from tools.truth import TRUTHS, evaluate
from tools.truth.definition import Enveloped, Real

# For one real argument and for several: tiny, everyday, in the tails, beside overflow, and huge.
SIZES = {
    "float64": (
        [1e-300, 1e-160, 1e-20, 1e-8, 0.11, 0.5 + 1e-9, 1 - 1e-9, 1.7, 25.3, 36.3, 705.3, 1024.25,
         1e9 + 0.3, 1e100, 1e300],
        [1e-300, 1e-160, 2.15e-20, 0.0047, 0.7, 3.3, 40.3, 1e8 + 0.3, 1e160, 1e300],
    ),
    "float32": (
        [1e-36, 1e-20, 1e-5, 0.11, 0.5001, 0.9999, 1.7, 8.3, 12.3, 85.3, 128.25, 1e5 + 0.3, 1e13, 1e36],
        [1e-36, 1e-20, 1e-7, 0.0047, 0.7, 3.3, 40.3, 1e4 + 0.3, 1e20, 1e36],
    ),
}  # fmt: skip
FORMULAS = [table.ops()[name] for name in table.formulas() if table.halves(name)]
PUBLIC = [op.name for op in FORMULAS if op.visibility != "internal"]
SECONDS = [op.name for op in FORMULAS if op.slope_of and table.ops()[op.slope_of[0]].slope_of]
# The second derivative in the first argument alone is not offered.
ONCE = {"gammainc", "gammaincc", "gammaincinv", "chdtr", "chdtrc", "zeta"}


def points(name, dtype):
    truth = TRUTHS[name]
    is_unary = len(truth.real_arguments) == 1
    sizes = np.array(SIZES[dtype][not is_unary], dtype).tolist()
    signed = [*sizes, *(-size for size in sizes)] if is_unary else sizes
    axes = [
        [x for x in signed if axis.domain[0] < x < axis.domain[1]]
        if isinstance(axis, Real)
        else [min(3, axis.everyday[1])]
        for axis in truth.axes
    ]
    # Arb's inverse is too rough to difference at a larger shape.
    return [it for it in itertools.product(*axes) if name != "gammaincinv" or it[0] < 1e21]


def difference(formula, index):
    """The derivative of a formula, by a step so short that only Arb's precision limits it."""

    def slope(*args):
        step = abs(args[index]).min(arb(1)).mid() * arb(2) ** -100
        up, down = (formula(*args[:index], args[index] + it, *args[index + 1 :]) for it in (step, -step))
        return None if up is None or down is None else (arb(up) - arb(down)) / (2 * step)

    return slope


def true_value(formula, point):
    hi, _, shift = evaluate.tighten(formula, [x if isinstance(x, int) else arb(x) for x in point], 56)
    return math.copysign(math.inf, hi) if shift > 1024 else math.ldexp(hi, shift)


def derivative(name, path):
    function = _core.ufunc(name)
    for index in path:
        function = stegun.grad(lambda *args, inner=function: inner(*args), index)
    return function


def is_judged(name, path, point, value):
    """Not outside the domain, at a pole, or at an exact zero, where the truth is only its step's error."""
    is_pole = math.isinf(value) and point[-1] < 0 and name in ("gammaln", "polygamma")
    is_zero = name == "arctan2" and len(set(path)) == 2 and point[0] == point[1]
    return not (math.isnan(value) or is_pole or is_zero)


def bound(name, path):
    """In epsilons of the derivative itself, not of an envelope."""
    # The implicit rule cancels by a factor of up to z √a, until the expansion for a large a takes over.
    return 2**17 if name == "gammaincinv" and len(path) == 2 else 512


@pytest.mark.parametrize("dtype", table.FLOATS)
@pytest.mark.parametrize("name", PUBLIC)
def test_first_and_second_derivatives_at_extremes(name, dtype):
    truth, info, faults = TRUTHS[name], np.finfo(dtype), []
    everywhere = points(name, dtype)
    args = [np.array(it, int if isinstance(it[0], int) else dtype) for it in zip(*everywhere, strict=True)]
    values = _core.ufunc(name)(*args)
    for first, slope in zip(truth.real_arguments, truth.slopes, strict=True):
        formula = slope.value if isinstance(slope, Enveloped) else slope
        seconds = [it for it in truth.real_arguments if name not in ONCE or (first, it) != (0, 0)]
        for path, exact in [((first,), formula), *(((first, it), difference(formula, it)) for it in seconds)]:
            for point, value, got in zip(
                everywhere, values, derivative(name, path)(*args).tolist(), strict=True
            ):
                if is_judged(name, path, point, value):
                    want = true_value(exact, point)
                    want = math.copysign(math.inf, want) if abs(want) > float(info.max) else want
                    slack = bound(name, path) * float(info.eps) * max(abs(want), float(info.tiny))
                    if not (math.isnan(want) or got == want or abs(got - want) <= slack < math.inf):
                        faults.append(f"in {path} at {point}: {got!r} for {want!r}")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    ("name", "point", "slopes"),
    [
        ("xlogy", (0.0, 0.0), (0, 0)),
        ("xlogy", (0.0, -6.0), (0, 0)),
        ("xlogy", (0.0, 1.0), (0, 0)),
        ("xlogy", (0.0, np.inf), (np.inf, 0)),
        ("xlog1py", (0.0, -1.0), (0, 0)),
        ("xlog1py", (0.0, -6.0), (0, 0)),
        ("arctan2", (0.0, 0.0), (0, 0)),
        ("hypot", (0.0, 0.0), (0, 0)),
        ("hypot", (1.2e308, 1.6e308), (0.6, 0.8)),
        ("power", (0.0, 0.0), (0, 0)),
        ("power", (0.0, 0.5), (np.inf, 0)),
        ("power", (0.0, 1.0), (1, 0)),
        ("power", (2.0, 1024.0), (np.inf, 2.0**1023 * (2 * math.log(2)))),
        ("power", (-2.0, 3.0), (12, np.nan)),
        ("power", (-1e200, 2.0), (-2e200, np.nan)),
        ("logaddexp", (1e50, 1e50), (0.5, 0.5)),
        ("logaddexp", (-np.inf, -np.inf), (0.5, 0.5)),
        ("logaddexp", (-np.inf, 2.0), (0, 1)),
    ],
)
def test_slopes_at_singular_points(name, point, slopes):
    got = [derivative(name, [index])(*point) for index in range(len(point))]
    np.testing.assert_allclose(got, slopes, rtol=1e-15)


def test_lambertw_at_the_rounded_branch_point():
    for dtype, (branch, slope) in itertools.product(table.FLOATS, [(0, np.inf), (-1, -np.inf)]):
        x = np.array(-1 / np.e, dtype)
        assert special.lambertw(x, branch) == -1
        assert derivative("lambertw", [0])(x, branch) == slope
        assert np.isnan(special.lambertw(np.nextafter(x, -1), branch))


@pytest.mark.parametrize("name", SECONDS)
def test_third_derivatives_follow_the_second(name):
    ufunc, x = _core.ufunc(name), np.array([0.05, 0.3, 1.7, 6.1])
    for args in ([x + 0.2 * index for index in range(ufunc.nin)], [-x] * (ufunc.nin == 1)):
        for index in range(len(args)):
            up, down = (ufunc(*args[:index], args[index] + it, *args[index + 1 :]) for it in (1e-6, -1e-6))
            np.testing.assert_allclose(derivative(name, [index])(*args), (up - down) / 2e-6, rtol=1e-6)


COMPLEX = [op for op in table.ops().values() if op.has_complex and op.visibility != "internal"]


@pytest.mark.parametrize("op", [op for op in COMPLEX if op.family != "arithmetic"], ids=lambda op: op.name)
def test_complex_derivatives_follow_the_differences(op):
    """In every argument, the real ones too, and in both directions of a complex one."""
    # An order of 0 would hide a factor.
    point, ufunc, checked = [it or 1 for it in telling_point(op, is_complex=True)[0]], _core.ufunc(op.name), 0
    for at, kind in enumerate(op.kinds):

        def function(z, at=at):
            return ufunc(*point[:at], z, *point[at + 1 :])

        for turn in {"order": (), "real": (1.0,), "complex": (1 + 0j, 1j)}[kind]:
            try:
                slope = stegun.jvp(function, (point[at],), (turn,))[1]
            except NotImplementedError:
                continue
            rise = function(point[at] + 1e-6 * turn) - function(point[at] - 1e-6 * turn)
            assert slope == pytest.approx(rise / 2e-6, rel=1e-7)
            checked += 1
    assert checked or op.name in ("jve", "yve", "ive", "airye_bi", "airye_bi_prime")

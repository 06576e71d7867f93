"""The rules of every primitive: its JVP against differences, its transpose by the dot-product identity,
and its batching against a loop."""

import numpy as np
import pytest

from stegun import _core
from stegun._core import Expr, Program
from stegun.core.host import NUMPY

op, hosted = Expr.apply, _core.hosted


def value(node):
    return _core.compute([node], [None], NUMPY)[0]


def solid(a):
    """Matrices that are positive definite, with eigenvalues well apart."""
    return a + Expr.of(np.diag(4.0 * np.arange(1, a.shape[-1] + 1)))


def places(x, count):
    """Positions that depend on an argument, so that a batch has its own. Some repeat."""
    return (x * float(count)).cast("int64")


def complex_of(x, y):
    return op("from_parts", x, y)


def squared_by_rule(x):
    tangent = Expr.symbol(x.dtype, x.shape)
    return _core.with_jvp((x * x).detached(), x, [tangent, 2.0 * x * tangent])


def cofactors(a):
    variable = a.variable()
    nodes = _core.pull_back([hosted("det", variable)], [Expr.number(1, a.dtype)], [variable])
    return nodes[0]


# The primitive, the shapes of some arguments from 0.1 to 0.9, and a function of them that has it.
CASES = [
    ("Variable", [(3,)], lambda x: x.variable()),
    ("Detached", [(3,)], lambda x: op("floor", x * 5.0).detached() * x),
    ("Apply", [(2, 1), (3,)], lambda x, y: op("arctan2", x, y)),
    ("Apply", [(), (3,)], lambda x, y: x - y),
    ("Apply", [(2, 3), (3,)], lambda x, y: op("maximum", x, y)),
    ("Apply", [(3,), (2, 1)], lambda x, y: op("chain", x, y)),
    ("Apply", [(3,), (2, 1)], lambda x, y: op("chain_both", x, y)),
    ("Apply", [(4,), ()], lambda x, y: op("select", op("greater", x, 0.5), -x, y)),
    ("Apply", [(3,), (3,)], lambda x, y: op("conjugate", complex_of(x, y)) * complex_of(y, x * x)),
    ("Cast", [(3,)], lambda x: x.cast("complex128")),
    ("Cast", [(3,), (3,)], lambda x, y: op("exp", complex_of(x, y)).cast("float64")),
    ("Broadcast", [(3, 1)], lambda x: x.broadcast_to((2, 3, 4))),
    ("Reduce", [(2, 3, 4)], lambda x: x.reduce("sum", [0, 2], False)),
    ("Reduce", [(2, 3)], lambda x: x.reduce("sum", [1], True)),
    ("Reduce", [(2, 3)], lambda x: x.reduce("max", [1], False)),
    ("Reduce", [(2, 3)], lambda x: x.reduce("min", [0], True)),
    ("View", [(3, 4)], lambda x: x.view((2, 2), 9, (1, -4))),
    ("View", [(3, 4)], lambda x: x.view((4, 3), 0, (1, 4))),
    ("Scatter", [(2, 2)], lambda x: x.scatter((3, 4), 9, (1, -4))),
    ("Update", [(3, 4), (2, 2)], lambda x, y: x.update(9, (1, -4), y)),
    ("Update", [(3,), ()], lambda x, y: x.update(1, (), y)),
    ("Custom", [(3,)], squared_by_rule),
    ("Concatenate", [(2, 3), (2, 1)], lambda x, y: _core.concatenate([x, y, x], 1)),
    ("Gather", [(2, 2), (3, 2)], lambda x, y: _core.gather(x, places(y, 7) - 1)),
    ("Accumulate", [(6,), (6,)], lambda x, y: _core.accumulate("sum", (2, 2), places(y, 7) - 1, x)),
    (
        "Accumulate",
        [(3,), (6,)],
        lambda x, y: x * _core.accumulate("max", (3,), places(y, 3), _core.iota(6)).cast("int8").cast(float),
    ),
    ("Iota", [(2, 3)], lambda x: x * _core.iota(3).cast("float64")),
    *(
        ("Scan", [(2, 4, 3)], lambda x, it=it: _core.scan(it, x, 1))
        for it in ("sum", "product", "min", "max")
    ),
    ("Sort", [(2, 5)], lambda x: hosted("sort", x)),
    ("ArgSort", [(2, 5)], lambda x: hosted("argsort", x).cast("float64") * x),
    ("Search", [(2, 5), (2, 3)], lambda x, y: hosted("search", hosted("sort", x), y).cast("float64") * y),
    ("MatMul", [(9, 8), (8, 10)], _core.matmul),
    ("MatMul", [(2, 30, 20), (20, 1)], _core.matmul),
    ("MatMul", [(20, 30), (2, 30, 25)], _core.matmul),
    ("MatMul", [(9, 9), (9, 9)], lambda x, y: _core.matmul(complex_of(x, y), complex_of(y * y, x))),
    ("Correlate", [(2, 7), (2, 3)], lambda x, y: hosted("correlate", x, y)),
    *(
        ("Fourier", [(2, 5), (5,)], lambda x, y, it=it: hosted(it, complex_of(x, y)))
        for it in ("fft", "ifft")
    ),
    *(("Fourier", [(2, it)], lambda x: hosted("rfft", x)) for it in (5, 6)),
    *(
        ("Fourier", [(2, 4), (4,)], lambda x, y, it=it: hosted("irfft", complex_of(x, y), option=it))
        for it in (6, 7)
    ),
    *(
        ("Solve", [(2, 3, 3), (2, 3, 2)], lambda a, b, it=it: _core.solve(solid(a), b, it))
        for it in (None, (True, False), (False, False), (True, True), (False, True))
    ),
    ("Inverse", [(2, 3, 3)], lambda a: hosted("inverse", solid(a))),
    ("Cholesky", [(2, 3, 3)], lambda a: hosted("cholesky", solid(a))),
    ("Eigh", [(2, 3, 3)], lambda a: op("square", hosted("eigh", solid(a)))),
    ("Cholesky", [(3, 3), (3, 3)], lambda a, b: hosted("cholesky", complex_of(solid(a), b))),
    ("Eigh", [(3, 3), (3, 3)], lambda a, b: op("square", hosted("eigh", complex_of(solid(a), b)))),
    ("LogDeterminant", [(3, 3), (3, 3)], lambda a, b: hosted("slogdet", complex_of(solid(a), b))),
    ("Determinant", [(2, 3, 3)], lambda a: hosted("det", a)),
    ("Cofactors", [(2, 3, 3)], cofactors),
    ("LogDeterminant", [(2, 3, 3)], lambda a: hosted("slogdet", solid(a))),
]
each_case = pytest.mark.parametrize(("name", "shapes", "function"), CASES, ids=[it[0] for it in CASES])


def draw(rng, shapes):
    return [np.asarray(rng.uniform(0.1, 0.9, shape)) for shape in shapes]


def choices(count):
    """All the arguments, and each alone."""
    return {tuple(range(count)), *((it,) for it in range(count))}


def pairing(a, b):
    """Cotangents of complex values are conjugate, as PyTorch's are."""
    return np.vdot(a, b).real


def check_derivatives(function, arrays, varied, rng):
    nodes = [Expr.of(it).variable() if at in varied else Expr.of(it) for at, it in enumerate(arrays)]
    variables, tangents = [nodes[at] for at in varied], draw(rng, [arrays[at].shape for at in varied])
    result = function(*nodes)

    def moved(step):
        shifts = dict(zip(varied, tangents, strict=True))
        return value(
            function(*(Expr.of(np.asarray(it + step * shifts.get(at, 0))) for at, it in enumerate(arrays)))
        )

    (pushed,) = _core.push_forward([result], variables, list(map(Expr.of, tangents)))
    slopes = np.zeros(result.shape, result.dtype) if pushed is None else value(pushed)
    differences = (moved(1e-6) - moved(-1e-6)) / 2e-6
    np.testing.assert_allclose(slopes, differences, 1e-6, 1e-7 * (1 + abs(moved(0)).max()), strict=True)

    real, imaginary = draw(rng, [result.shape] * 2)
    cotangent = np.asarray(real + 1j * imaginary if result.dtype.kind == "c" else real)
    pulled = _core.pull_back([result], [Expr.of(cotangent)], variables)
    total = sum(pairing(value(it), d) for it, d in zip(pulled, tangents, strict=True) if it is not None)
    assert total == pytest.approx(pairing(cotangent, slopes), rel=1e-10, abs=1e-12)


def test_no_primitive_lacks_a_case():
    assert {name for name, _, _ in CASES} == set(_core.PRIMITIVES)


@each_case
def test_the_case_has_its_primitive(name, shapes, function):
    symbols = [Expr.symbol("float64", shape).variable() for shape in shapes]
    assert name in Program.capture([function(*symbols)], [])[0].primitives


@each_case
def test_jvp_and_transpose(name, shapes, function):
    rng = np.random.default_rng(0)
    for varied in choices(len(shapes)):
        check_derivatives(function, draw(rng, shapes), varied, rng)


@each_case
def test_the_rules_can_be_differentiated(name, shapes, function):
    def slopes(*nodes):
        variables = [it.variable() for it in nodes]
        loss = op("sin", function(*variables) / 8.0).cast("float64")
        return _core.concatenate([it.reshape([it.size]) for it in _core.gradients([loss], variables)], 0)

    rng = np.random.default_rng(1)
    check_derivatives(slopes, draw(rng, shapes), range(len(shapes)), rng)


@each_case
@pytest.mark.parametrize("count", [1, 3])
def test_batching(name, shapes, function, count):
    rng = np.random.default_rng(2)
    for batched in choices(len(shapes)):
        fixed, stacks = draw(rng, shapes), {at: draw(rng, [(count, *shapes[at])])[0] for at in batched}
        nodes = [
            Expr.symbol("float64", it.shape) if at in stacks else Expr.of(it) for at, it in enumerate(fixed)
        ]
        batches = list(map(Expr.of, stacks.values()))
        (got,) = _core.batch([function(*nodes)], [nodes[at] for at in stacks], batches, count)
        for row, result in enumerate(value(got)):
            given = [stacks[at][row, ...] if at in stacks else it for at, it in enumerate(fixed)]
            np.testing.assert_allclose(
                result, value(function(*map(Expr.of, given))), 1e-12, 1e-13, strict=True
            )

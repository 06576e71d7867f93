"""Graphs built ahead of time."""

import subprocess
import sys
import xml.etree.ElementTree as ET

import networkx as nx
import numpy as np
import pytest
import scipy.special as sc
from scipy import stats

import stegun
from stegun.tracing import ClearScalar, ClearTensor, EncryptedScalar, EncryptedTensor, Float, Integer, trace

U7, I32 = Integer(7, False), Integer(32, True)
MATRIX = EncryptedTensor(I32, shape=(2, 2))


def output_type(function, *types):
    names = function.__code__.co_varnames[: len(types)]
    return trace(function, dict(zip(names, types, strict=True))).outputs[0].type


def test_printed_form():
    graph = trace(lambda x: np.array([[5, 6], [7, 90]]) - x, {"x": MATRIX})
    assert str(graph).splitlines() == [
        "%0 = x                               # EncryptedTensor<Integer<signed, 32 bits>, shape=(2, 2)>",
        "%1 = Constant([[5 6] [7 90]])        # ClearTensor<Integer<unsigned, 7 bits>, shape=(2, 2)>",
        "%2 = Sub(%1, %0)                     # EncryptedTensor<Integer<signed, 32 bits>, shape=(2, 2)>",
        "return(%2)",
    ]


def test_nodes_and_edges_keep_order_and_repeats():
    graph = trace(lambda x, y: (y * (x + x), x), {"y": ClearScalar(U7), "x": EncryptedScalar(U7)})
    x, y, twice, product = graph.nodes
    assert [node.op for node in graph.nodes] == ["Input", "Input", "Add", "Mul"]
    assert (graph.inputs, graph.outputs) == ((x, y), (product, x))
    assert (twice.operands, product.operands) == ((x, x), (y, twice))
    exported = graph.to_networkx()
    assert isinstance(exported, nx.MultiDiGraph)
    assert set(exported.edges(data="input_idx")) == {
        (x, twice, 0),
        (x, twice, 1),
        (y, product, 0),
        (twice, product, 1),
    }
    assert graph.evaluate(3, 5) == {x: 3, y: 5, twice: 6, product: 30}
    assert graph(3, 5) == (30, 3)


def test_types_compare_by_value():
    assert EncryptedTensor(Integer(7, False), shape=[2]) == EncryptedTensor(U7, (2,)) != ClearTensor(U7, (2,))
    assert len({EncryptedScalar(Float(32)), EncryptedScalar(Float(32)), EncryptedScalar(I32)}) == 2
    for bad in (
        lambda: Integer(0, True),
        lambda: Integer(-1, True),
        lambda: Float(24),
        lambda: ClearTensor(U7, (-1,)),
    ):
        with pytest.raises(ValueError):
            bad()


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        (U7, Integer(3, False), U7),
        (U7, Integer(3, True), Integer(8, True)),
        (U7, Integer(12, True), Integer(12, True)),
        (Integer(32, False), I32, Integer(33, True)),
        (Integer(64, False), Integer(64, True), Integer(65, True)),
        (Integer(128, False), U7, Integer(128, False)),
        (U7, Float(32), Float(64)),
        (Float(16), Float(32), Float(32)),
    ],
)
def test_ring_operations(a, b, expected):
    for function in (lambda x, y: x + y, lambda x, y: y - x, lambda x, y: np.multiply(x, y)):
        assert output_type(function, EncryptedScalar(a), ClearScalar(b)) == EncryptedScalar(expected)
        assert output_type(function, ClearTensor(a, (3, 1)), ClearTensor(b, (2,))) == ClearTensor(
            expected, (3, 2)
        )


@pytest.mark.parametrize(
    ("constant", "bits", "is_signed"),
    [
        (0, 1, False),
        (255, 8, False),
        (256, 9, False),
        (-1, 1, True),
        (-128, 8, True),
        (-129, 9, True),
        ([-1, 128], 9, True),
        (np.int64(5), 3, False),
        (2**64 - 1, 64, False),
        (2**100, 101, False),
    ],
)
def test_constants_are_narrowest(constant, bits, is_signed):
    node = trace(lambda x: x + constant, {"x": EncryptedScalar(U7)}).nodes[1]
    assert (node.op, node.type.dtype, node.type.encrypted) == ("Constant", Integer(bits, is_signed), False)


@pytest.mark.parametrize(
    ("function", "op", "expected"),
    [
        (lambda x: np.exp(x), "Exp", Float(64)),
        (lambda x: sc.log_ndtr(x), "LogNdtr", Float(64)),
        (lambda x: x / 2, "Div", Float(64)),
        (lambda x: x * 0.5, "Mul", Float(64)),
        (lambda x: np.floor(x), "Floor", Float(64)),
        (lambda x: np.fabs(x), "Absolute", Float(64)),
        (lambda x: np.square(x), "Square", Integer(32, False)),
        (lambda x: x**3, "Power", Integer(32, False)),
        (lambda x: np.dot(x, x), "Dot", Integer(32, False)),
        (lambda x: x @ np.array([1, 2, 3]), "Dot", Integer(32, False)),
        (lambda x: x.sum(), "Sum", Integer(64, False)),
        (lambda x: x > 3, "Greater", Integer(8, False)),
        (lambda x: np.isfinite(x), "Isfinite", Integer(8, False)),
        (lambda x: x.astype(np.uint32), "Cast", Integer(32, False)),
        (lambda x: x.astype(np.int8), "Cast", Integer(8, True)),
        (lambda x: x[::-1].copy(), "View", U7),
    ],
)
def test_other_functions(function, op, expected):
    graph, x = trace(function, {"x": EncryptedTensor(U7, (3,))}), np.array([1, 5, 127])
    assert (graph.outputs[0].op, graph.outputs[0].type.dtype) == (op, expected)
    np.testing.assert_allclose(graph(x), function(x), rtol=1e-12)


def test_a_scalar_constant_does_not_widen_a_float():
    assert output_type(lambda x: x * 2 + 0.5, ClearScalar(Float(32))) == ClearScalar(Float(32))


def test_arithmetic_wraps_in_the_storage_type():
    result = trace(lambda x: x - 5, {"x": EncryptedScalar(U7)})(3)
    assert type(result) is np.uint32 and result == 2**32 - 2
    assert trace(lambda x: (x > 0) + (x > 1) - (x > 5), {"x": EncryptedScalar(U7)})(3) == 2


@pytest.mark.parametrize(
    ("declared", "value", "dtype", "expected"),
    [
        (Float(64), -1.5, np.int32, -1),
        (Integer(64, True), 2**63 - 1, np.uint64, 2**63 - 1),
        (Integer(64, True), -(2**63) + 1, np.int64, -(2**63) + 1),
        (Integer(64, False), 2**64 - 1, np.uint64, 2**64 - 1),
        (I32, 300, np.uint8, 44),
    ],
)
def test_astype(declared, value, dtype, expected):
    assert int(trace(lambda x: x.astype(dtype), {"x": EncryptedScalar(declared)})(value)) == expected


def test_everything_that_fuses_traces():
    def function(x, w, scale=2.0):
        y = np.zeros(x.shape)
        y[1:] = stats.norm.cdf(np.asarray(x)[:-1] * scale)
        y[x < 0] = -1
        y += sc.softmax(x, axis=1) / w.std()
        return {"y": y @ w, "slope": stegun.grad(lambda w: np.sin(w).sum())(w)}

    x, w = np.random.default_rng(0).normal(size=(4, 3)), np.arange(3.0)
    graph = trace(function, {"x": EncryptedTensor(Float(64), (4, 3)), "w": w})
    assert [node.type for node in graph.outputs] == [
        EncryptedTensor(Float(64), (4,)),
        ClearTensor(Float(64), (3,)),
    ]
    for name, value in graph(np.asfortranarray(x), w.tolist()).items():
        np.testing.assert_allclose(value, function(x, w)[name], rtol=1e-13)


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda x: np.cumsum(x), NotImplementedError, "cumsum at test_tracing.py"),
        (lambda x: np.nextafter(x, x), NotImplementedError, "nextafter"),
        (lambda x: np.add.reduce(x), NotImplementedError, "add.reduce"),
        (lambda x: np.sin(x, out=np.zeros((2, 2))), NotImplementedError, "out="),
        (lambda x: np.add(x, x, out=x), NotImplementedError, "out="),
        (lambda x: x if x.sum() > 0 else -x, NotImplementedError, "bool"),
        (lambda x: x[x > 0], NotImplementedError, "mask"),
        (lambda x: x * 1j, NotImplementedError, "complex"),
        (lambda x: x + "text", TypeError, "text"),
        (lambda x: "text" * x, TypeError, "text"),
        (lambda x: np.dot(x, None), TypeError, "None"),
        (lambda x: (x / 2) & 1, TypeError, "bitwise_and"),
        (lambda x: None, TypeError, "must return"),
        (lambda x: x + np.ones(3), ValueError, r"\(2, 2\) and \(3,\) do not broadcast"),
        (lambda x: np.dot(x, np.ones(3)), ValueError, r"\(2, 2\) and \(3,\) do not contract"),
        (lambda y: y, ValueError, r"missing \['y'\], unknown \['x'\]"),
    ],
)
def test_refusals(function, error, message):
    with pytest.raises(error, match=message):
        trace(function, {"x": MATRIX})


def test_wide_integers_trace_and_print_but_do_not_run():
    wide = {"x": EncryptedTensor(Integer(128, True), (2,))}
    graph = trace(lambda x: x * x - 1, wide)
    assert "Integer<signed, 128 bits>" in str(graph)
    for refused in (lambda: graph([1, 2]), lambda: graph.evaluate([1, 2])):
        with pytest.raises(NotImplementedError, match="64 bits"):
            refused()
    for function in (
        lambda x: np.exp(x),
        lambda x: x.astype(np.int64),
        lambda x: np.dot(x, x),
        lambda x: x > 0,
    ):
        with pytest.raises(NotImplementedError, match="64 bits"):
            trace(function, wide)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((), ValueError, "takes 1"),
        (([1],), ValueError, "shape"),
        ((0.5,), TypeError, "float64"),
        ((-1,), ValueError, "hold -1"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        trace(lambda x: x + 1, {"x": EncryptedScalar(U7)})(*arguments)


def test_pictures():
    graph = trace(lambda x: x * x + 1, {"x": MATRIX})
    assert graph.to_dot().count("->") == 4 and "n0 -> n1 [label=1]" in graph.to_dot()
    texts = [element.text for element in ET.fromstring(graph._repr_svg_()).findall("{*}text")]
    assert "%1 = Mul(%0, %0)" in texts and "Integer<signed, 32 bits> (2, 2)" in texts


def test_a_huge_graph_traces_runs_and_drops():
    def count(x):
        for _ in range(50_000):
            x = x + 1
        return x

    graph = trace(count, {"x": EncryptedScalar(I32)})
    assert len(graph.nodes) == 100_001 and graph(1) == 50_001 and graph._repr_svg_() is None


def test_the_module_is_imported_at_its_first_use():
    script = "import sys, stegun; assert 'stegun.tracing' not in sys.modules; stegun.tracing.trace"
    subprocess.run([sys.executable, "-c", script], check=True)

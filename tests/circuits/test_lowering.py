"""Circuits in the clear."""

from xml.etree import ElementTree

import numpy as np
import pytest
from integer_programs import ROW, ROWS, SMALL, neuron, program, whole, written
from numpy.testing import assert_array_equal
from scipy import special

from stegun.tracing import (
    ClearScalar,
    ClearTensor,
    EncryptedScalar,
    EncryptedTensor,
    Float,
    Integer,
    lower,
    trace,
)

PAIRS = [(x, y) for x in range(8) for y in range(8)]


def filled(x, y):
    result = np.zeros(2, x.dtype)
    result[0] = x - y
    return result


def lookups(circuit):
    return str(circuit).count("Lookup")


@np.errstate(over="ignore")
@pytest.mark.parametrize("first", range(0, 2000, 250))
def test_random_programs_equal_their_circuits(first):
    for seed in range(first, first + 250):
        function, types, inputset = program(seed)
        circuit = lower(trace(function, types), inputset)
        for args in inputset:
            for got, expected in zip(circuit(*args), function(*args), strict=True):
                assert_array_equal(got, expected, f"seed {seed}", strict=True)


def test_it_prints_its_nodes_with_their_ranges():
    circuit = lower(trace(lambda x: neuron(x).score, {"x": ROW}), ROWS)
    assert str(circuit).splitlines() == [
        "%0 = x                               # EncryptedTensor<[0, 3], shape=(3,)>",
        "%1 = Constant([1 -2 1])              # ClearTensor<[-2, 1], shape=(3,)>",
        "%2 = Dot(%0, %1)                     # EncryptedScalar<[-6, 6]>",
        "%3 = Lookup(%2, table=0)             # EncryptedScalar<[0, 7]>",
        "return(%3)",
    ]
    assert circuit.bits == 4
    assert_array_equal(circuit.tables, [whole(7 * special.expit(np.arange(-6, 7) / 2))])
    assert 'label="%3 = Lookup(%2, table=0)' in circuit.to_dot()
    assert "%2 = Dot(%0, %1)" in ElementTree.fromstring(circuit._repr_svg_()).itertext()


@pytest.mark.parametrize(
    ("function", "count", "bits"),
    [
        (lambda x, y: 3 * x - y + 100, 0, 5),
        (lambda x, y: whole(np.sin(1000 * x) + special.j0(x) ** 2) % 3 + x // 2, 1, 3),
        (lambda x, y: whole(np.sin(x + y) * np.cos(x + y) * 4), 1, 4),
        (lambda x, y: whole(np.dot(np.exp(x * np.arange(3) / 9), [1.0, 0.5, -0.2])), 1, 3),
        (lambda x, y: whole(written(np.sin(x), 3 * np.cos(y))), 1, 3),
        (lambda x, y: (abs(x - 3) * 0.7).astype(np.uint32) % 2, 1, 3),
        (lambda x, y: x * y, 2, 6),
        (lambda x, y: x * x, 1, 6),
        (lambda x, y: np.maximum(x, y), 1, 4),
        (lambda x, y: x < y, 1, 4),
    ],
)
def test_each_chain_is_one_lookup(function, count, bits):
    circuit = lower(trace(function, {"x": SMALL, "y": SMALL}), PAIRS)
    assert (lookups(circuit), circuit.bits) == (count, bits)
    for x, y in PAIRS:
        assert_array_equal(circuit(x, y), function(np.int64(x), np.int64(y)), strict=True)


def test_a_product_with_a_clear_argument_needs_no_table():
    circuit = lower(
        trace(lambda x, w: x @ w + w[0] * w[1], {"x": ROW, "w": ClearTensor(Integer(3, True), (3,))}),
        [([3, 3, 3], [2, -4, 3]), ([0, 3, 0], [-4, 3, 1])],
    )
    assert (lookups(circuit), circuit([3, 3, 3], [2, -4, 3])) == (0, -5)


@pytest.mark.parametrize(
    "function",
    [
        lambda x: x - 5,
        lambda x: x.astype(np.uint8) - 5,
        lambda x: x.astype(np.uint8) - np.int64(5),
        lambda x: (x * 40).astype(np.int8) * np.array([1, 3], np.int8),
        lambda x: ~x,
        lambda x: np.clip(x - 5, 0, 1),
        lambda x: (x - 5).clip(-2),
        lambda x: np.where(x > 3, -1, x - 2),
        lambda x: np.select([x > 5, x < 1], [x.astype(int) - 9, -2], -1),
        lambda x: np.sign(x - 5) + np.maximum(x - 5, 0) + np.signbit(x - 5),
        lambda x: np.round(x - 5) ** 3 // 2 + (x - 5 == -1),
        lambda x: whole(np.exp(x - 5) + np.heaviside(x - 5, 0.5) + np.mean(x - 5) + np.fabs(x - 5)),
        lambda x: ~x.astype(np.uint16),
        lambda x: (x - 3).astype(bool),
        lambda x: (x + np.arange(2)).astype(np.uint8).sum(),
    ],
)
def test_integers_wrap_only_where_numpys_do(function):
    circuit = lower(trace(function, {"x": SMALL}), range(8))
    for x in range(8):
        with np.errstate(over="ignore"):
            assert_array_equal(circuit(x), function(np.int64(x)), strict=True)


def test_a_value_outside_its_range_names_its_node():
    circuit = lower(trace(lambda x, y: (x + y) % 2, {"x": SMALL, "y": SMALL}), [(0, 7), (7, 0), (3, 3)])
    with pytest.raises(ValueError, match=r"%2 = Add\(%0, %1\) is 14, outside its range \[6, 7\]"):
        circuit(7, 7)
    with pytest.raises(ValueError, match="%1 = y is -1"):
        circuit(7, -1)


@pytest.mark.parametrize(
    ("function", "y", "message"),
    [
        (lambda x, y: whole(np.sin(x) * np.cos(y)), SMALL, r"Mul\(%2, %3\).* two encrypted values"),
        (lambda x, y: whole(np.sin(x) * y), ClearScalar(Integer(3, False)), "Mul.* two values"),
        (lambda x, y: whole(np.sqrt(x + y * np.arange(2)).sum()), SMALL, "Sum.* two encrypted values"),
        (lambda x, y: np.select([x > 5], [x], -1) % 3, SMALL, "uint32: cast"),
        (filled, SMALL, "uint32: cast"),
        (lambda x, y: np.exp(x), SMALL, "Exp.* a result is a float"),
        (lambda x, y: x, EncryptedScalar(Float(64)), "%1 = y: an input"),
        (lambda x, y: x.astype(np.uint64) - 1, SMALL, "Sub.* unsigned"),
    ],
)
def test_what_no_table_can_do_is_named(function, y, message):
    with pytest.raises(NotImplementedError, match=message):
        lower(trace(function, {"x": SMALL, "y": y}), PAIRS)


@pytest.mark.parametrize(
    ("inputset", "error", "message"),
    [
        ([], ValueError, "empty"),
        ([3], ValueError, "needs 2 arguments"),
        ([(1, 2, 3)], ValueError, "needs 2 arguments"),
        ([(1, [2, 3])], ValueError, "shape"),
        ([(1, 2.5)], TypeError, "float64"),
        ([(0, 0), (2**31, 0)], ValueError, "table over the range"),
        ([(2**31, 2**32 - 1)], ValueError, "overflows"),
    ],
)
def test_a_bad_inputset_is_refused(inputset, error, message):
    with pytest.raises(error, match=message):
        lower(trace(lambda x, y: x % 3 + y * 2**40, {"x": SMALL, "y": SMALL}), inputset)


def test_an_inputset_is_any_iterable_of_any_arrays():
    graph, rows = trace(neuron, {"x": ROW}), np.array(ROWS)
    given = [ROWS, map(list, ROWS), ((row,) for row in rows), rows.astype(">i2"), np.asfortranarray(rows)]
    assert len({lower(graph, it).to_bytes() for it in given}) == 1
    empty = lower(trace(lambda x: (x % 2, x.sum()), {"x": EncryptedTensor(Integer(2, False), (0,))}), [[]])
    assert empty([])[0].shape == (0,) and empty([])[1] == 0


def test_a_long_loop_is_lowered_without_recursion():
    def function(x, y):
        for _ in range(10_000):
            x = (x + y) - y
        return x

    assert lower(trace(function, {"x": SMALL, "y": SMALL}), PAIRS)(5, 2) == 5

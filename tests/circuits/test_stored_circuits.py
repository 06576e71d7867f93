"""The stored forms of graphs and circuits."""

import contextlib
import pickle
import random
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from integer_programs import ROW, ROWS, Scores, damaged, neuron, program
from numpy.testing import assert_array_equal

from stegun.tracing import Circuit, Graph, lower, trace


def assert_is_the_neuron(run, kind=Scores):
    for row in ROWS:
        (score, flags), expected = (result := run(row)), neuron(np.array(row))
        assert type(result) is kind and (score, flags[3]) == (expected.score, expected.flags[3])
        assert_array_equal(flags["big"], expected.flags["big"], strict=True)


def test_graphs_and_circuits_pickle():
    graph = trace(neuron, {"x": ROW})
    circuit = lower(graph, ROWS)
    for original in (graph, circuit):
        copy = pickle.loads(pickle.dumps(original))
        assert str(copy) == str(original)
        assert_is_the_neuron(copy)
    assert lower(pickle.loads(pickle.dumps(graph)), ROWS).to_bytes() == circuit.to_bytes()
    assert_is_the_neuron(Circuit.from_bytes(bytearray(circuit.to_bytes())), tuple)


def test_version_1_still_opens():
    graph, circuit = pickle.loads(Path(__file__).with_name("version_1.pickle").read_bytes())
    for run in (graph, circuit, lower(graph, ROWS)):
        assert_is_the_neuron(run, tuple)


def read_graph(data):
    graph = Graph.__new__(Graph)
    graph.__setstate__((data, (None, None)))
    return graph


def read_damaged(kind, programs=60):
    """How many copies opened, and the most seconds that reading one took."""
    rng, opened, slowest = random.Random(0), 0, 0.0
    read = read_graph if kind == "graph" else Circuit.from_bytes
    for function, types, inputset in map(program, range(programs)):
        graph = trace(function, types)
        data = graph.__getstate__()[0] if kind == "graph" else lower(graph, inputset).to_bytes()
        for cut in (data[: rng.randrange(len(data))], data + b"\0"):
            with pytest.raises(ValueError, match="these bytes are not"):
                read(cut)
        for _ in range(200):
            found, start = None, time.process_time()
            with contextlib.suppress(ValueError):
                found = read(damaged(data, rng))
            slowest = max(slowest, time.process_time() - start)
            if found is not None:
                opened += bool(str(found) and found.to_dot())
                # It may now be for other arguments, or have a step that no table can do.
                with contextlib.suppress(ValueError, TypeError, NotImplementedError):
                    lower(found, inputset) if kind == "graph" else found(*inputset[0])
    return opened, slowest


@pytest.mark.skipif(sys.platform != "linux", reason="it limits memory as Linux does")
@pytest.mark.parametrize("kind", ["graph", "circuit"])
def test_damaged_bytes_give_a_value_error_or_a_valid_object_in_bounded_memory(kind):
    script = f"""
import resource, test_stored_circuits
resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
opened, slowest = test_stored_circuits.read_damaged({kind!r})
assert opened > 50 and slowest < 2, (opened, slowest)"""
    subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parent, check=True, timeout=300)

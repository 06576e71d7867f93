"""A graph as a circuit of exact integers. The lowering is in Rust."""

import json
from collections.abc import Iterable, Sequence, Sized
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from stegun import _core
from stegun.core.trees import branches, is_container, leaves, rebuild
from stegun.tracing.graph import Graph, stored
from stegun.tracing.picture import Box, to_svg

_INT64 = np.dtype(np.int64)
_DTYPES = {"bool", *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64))}
_MAX_DEPTH = 32


def _to_json(structure: Any) -> Any:
    """A structure whose leaves name dtypes. Named tuples become tuples, and dataclasses dicts."""
    if not is_container(structure):
        return structure
    items = {key: _to_json(branch) for key, branch in branches(structure).items()}
    if isinstance(structure, tuple | list):
        return ["list" if isinstance(structure, list) else "tuple", *items.values()]
    return ["dict", *([key if type(key) is int else str(key), item] for key, item in items.items())]


def _from_json(form: Any, depth: int = 0) -> Any:
    match form if depth < _MAX_DEPTH else None:
        case str() if form in _DTYPES:
            return form
        case ["tuple" | "list" as kind, *items]:
            return (tuple if kind == "tuple" else list)(_from_json(item, depth + 1) for item in items)
        case ["dict", *pairs]:
            return {key: _from_json(item, depth + 1) for key, item in pairs}
    raise ValueError


def _structure_of(circuit: _core.Circuit) -> Any:
    """A circuit from Rust has no form, and gives int64."""
    count = len(circuit.outputs())
    if not circuit.form():
        return "int64" if count == 1 else ("int64",) * count
    try:
        structure = _from_json(json.loads(circuit.form()))
        if len(list(leaves(structure))) == count:
            return structure
    except (ValueError, TypeError, RecursionError):
        pass
    raise ValueError("these bytes are not a circuit: the structure of its results is damaged")


class Circuit:
    """What `lower` builds: sums, products with clear integers, views and lookup tables."""

    __module__ = "stegun.tracing"

    def __init__(self, circuit: _core.Circuit, structure: Any) -> None:
        self._circuit, self._inputs, self._structure = circuit, circuit.inputs(), structure

    @property
    def bits(self) -> int:
        """The bits that tell apart the values of the widest encrypted range: 4 for -7 to 7, or 100 to 115."""
        return self._circuit.bits()

    @cached_property
    def tables(self) -> tuple[np.ndarray, ...]:
        """The distinct lookup tables. Each starts at the low end of its operand's range."""
        return tuple(self._circuit.tables())

    def __call__(self, *args: ArrayLike) -> Any:
        """Runs in the clear. A value outside the range of its node is a `ValueError`."""
        return self._result(self._circuit.run(self._arguments(args)))

    # `stegun_fhe` uses these four.
    def _check_count(self, args: Sized) -> None:
        if len(args) != len(self._inputs):
            raise ValueError(f"the circuit takes {len(self._inputs)} arguments, not {len(args)}")

    def _argument(self, position: int, value: ArrayLike) -> np.ndarray:
        name, shape = self._inputs[position]
        return stored(name, value, _INT64, tuple(shape)).ravel()

    def _arguments(self, args: Sequence[ArrayLike]) -> list[np.ndarray]:
        self._check_count(args)
        return [self._argument(position, value) for position, value in enumerate(args)]

    def _result(self, outputs: Sequence[ArrayLike]) -> Any:
        arrays = map(np.reshape, outputs, (shape for _, shape in self._circuit.outputs()))
        return rebuild(lambda dtype: next(arrays).astype(dtype)[()], self._structure)

    def to_bytes(self) -> bytes:
        """The circuit in a versioned format. Unlike a pickle, it is safe to read from anyone."""
        return bytes(self._circuit)

    @staticmethod
    def from_bytes(data: bytes) -> "Circuit":
        """Reads what `to_bytes` wrote. In its results, named tuples are tuples and dataclasses are dicts."""
        circuit = _core.Circuit(bytes(memoryview(data)))
        return Circuit(circuit, _structure_of(circuit))

    def to_dot(self) -> str:
        """The circuit in Graphviz's DOT language."""
        return self._circuit.to_dot()

    def _repr_svg_(self) -> str | None:
        return to_svg([Box(*row) for row in self._circuit.nodes()], [at for at, _ in self._circuit.outputs()])

    def __repr__(self) -> str:
        return str(self._circuit)

    def __getstate__(self) -> tuple[bytes, Any]:
        return self.to_bytes(), self._structure

    def __setstate__(self, state: tuple[bytes, Any]) -> None:
        Circuit.__init__(self, _core.Circuit(state[0]), state[1])


def lower(graph: Graph, inputset: Iterable[Any]) -> Circuit:
    """The circuit of a graph on integers, with the range that each node has on `inputset`.

    `inputset` has tuples of arguments, or bare values if there is one argument. Every chain from one integer
    to another, through any floats and functions, becomes one lookup table.

    Raises `NotImplementedError`, which names the node, if a float depends on two values or is a result.
    """
    if not isinstance(graph, Graph):
        raise TypeError(f"lower needs the graph that `trace` gives, not {type(graph).__name__}")
    shapes, dtypes = [node.type.shape for node in graph.inputs], graph._graph.storage()

    def flat(item: Any) -> list[np.ndarray]:
        is_tuple = isinstance(item, tuple) and len(item) == 1 and np.shape(item[0]) in shapes
        args = (item,) if len(shapes) == 1 and not is_tuple else item
        if not isinstance(args, Sequence | np.ndarray) or len(args) != len(shapes):
            raise ValueError(f"each item of the inputset needs {len(shapes)} arguments, unlike {item!r:.60}")
        arrays = map(stored, graph._names, args, dtypes, shapes)
        # A float input is refused with its node's name, whatever its values are.
        return [
            np.zeros(it.size, _INT64) if it.dtype.kind == "f" else stored(name, it, _INT64, it.shape).ravel()
            for name, it in zip(graph._names, arrays, strict=True)
        ]

    structure = None

    def form(names: list[str]) -> str:
        nonlocal structure
        structure = rebuild(lambda _: names.pop(0), graph._structure)
        return json.dumps(_to_json(structure))

    circuit = _core.Circuit.lower(graph._graph, list(map(flat, inputset)), form)
    return Circuit(circuit, structure)

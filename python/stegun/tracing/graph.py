"""A finished graph: its nodes, running it, and its exports."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from stegun import _core
from stegun.core.extras import require
from stegun.core.trees import rebuild
from stegun.tracing.picture import Box, to_svg
from stegun.tracing.values import Value, from_declaration


@dataclass(frozen=True, eq=False)
class Node:
    """One step of a graph. `op` is a name such as "Input", "Constant", "Add", "Sub", "Mul" or "Exp"."""

    op: str
    operands: tuple["Node", ...]
    type: Value
    _line: str = field(kw_only=True)

    def __repr__(self) -> str:
        return self._line


def stored(name: str, value: ArrayLike, dtype: np.dtype, shape: tuple[int, ...]) -> np.ndarray:
    """An argument in its input's storage type, which must hold it."""
    array = np.asarray(value)
    if array.shape != shape:
        raise ValueError(f"input {name!r} has shape {shape}, not {array.shape}")
    if array.size and array.dtype.kind not in {"b": "b", "f": "biuf"}.get(dtype.kind, "biu"):
        raise TypeError(f"input {name!r} is stored as {dtype}, and cannot take {array.dtype}")
    if array.size and dtype.kind in "iu" and not np.can_cast(array.dtype, dtype):
        for extreme in (int(array.min()), int(array.max())):
            if not np.iinfo(dtype).min <= extreme <= np.iinfo(dtype).max:
                raise ValueError(f"input {name!r} is stored as {dtype}, which cannot hold {extreme}")
    return np.asarray(array, dtype, order="C")


class Graph:
    """What `trace` builds. `nodes` has the `inputs` first, and then each node after its operands."""

    __module__ = "stegun.tracing"

    def __init__(self, graph: _core.Graph, structure: Any) -> None:
        self._graph, self._names, self._structure = graph, graph.names(), structure
        nodes: list[Node] = []
        for op, text, operands, declaration in graph.nodes():
            read = tuple(nodes[position] for position in operands)
            nodes.append(Node(op, read, from_declaration(declaration), _line=f"%{len(nodes)} = {text}"))
        self.nodes = tuple(nodes)
        self.inputs = self.nodes[: len(self._names)]
        self.outputs = tuple(nodes[position] for position in graph.outputs())

    def __call__(self, *arrays: ArrayLike) -> Any:
        """Runs the fused plan. Results have their storage types, and the function's own structure."""
        values = iter(self._run(arrays, self._graph.outputs()))
        return rebuild(lambda leaf: next(values), self._structure)

    def evaluate(self, *arrays: ArrayLike) -> dict[Node, Any]:
        """The value of every node."""
        return dict(zip(self.nodes, self._run(arrays, range(len(self.nodes))), strict=True))

    def _run(self, arrays: Sequence[ArrayLike], positions: Sequence[int]) -> list[Any]:
        dtypes = self._graph.storage()
        if len(arrays) != len(dtypes):
            raise ValueError(f"the graph takes {len(dtypes)} inputs {self._names}, not {len(arrays)}")
        given = list(map(stored, self._names, arrays, dtypes, (node.type.shape for node in self.inputs)))
        return [value if value.ndim else value[()] for value in self._graph.run(given, positions)]

    def to_networkx(self) -> Any:
        """A `networkx.MultiDiGraph` of the nodes. An edge's `input_idx` is the position of its operand."""
        graph = require("networkx").MultiDiGraph()
        graph.add_nodes_from(self.nodes)
        for node in self.nodes:
            graph.add_edges_from((it, node, {"input_idx": index}) for index, it in enumerate(node.operands))
        return graph

    def to_dot(self) -> str:
        """The graph in Graphviz's DOT language."""
        return self._graph.to_dot()

    def _repr_svg_(self) -> str | None:
        boxes = [
            Box(text, operands, str(node.type.dtype), node.type.shape, node.type.encrypted)
            for node, (_, text, operands, _) in zip(self.nodes, self._graph.nodes(), strict=True)
        ]
        return to_svg(boxes, self._graph.outputs())

    def __getstate__(self) -> tuple[bytes, Any]:
        return bytes(self._graph), self._structure

    def __setstate__(self, state: tuple[bytes, Any]) -> None:
        Graph.__init__(self, _core.Graph(state[0]), state[1])

    def __repr__(self) -> str:
        return str(self._graph)

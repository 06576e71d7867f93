"""Dask arrays: the steps are traced at the call, and each block runs the program when it is computed."""

import math
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from stegun import _core
from stegun._core import Expr, Program, Unsupported
from stegun.core.host import NUMPY
from stegun.fronts.numpy.trace import NumpyTrace


class BlockTrace(NumpyTrace):
    """Stand-ins for Dask arrays, which are never evaluated."""

    def input(self, array: Any) -> Any:
        # Assigning to a Dask array changes the object, so the node keeps another.
        return self.lazy(Expr.reading_at(array.copy(), 0, array.dtype, array.shape, [0] * array.ndim))

    def flush(self, most: float = math.inf) -> None:
        pass

    def note_break(self, name: str | None, needed: Iterable[Any] = (), need: str = "") -> None:
        raise Unsupported

    def check(self, standin: Any, need: str) -> Any:
        raise Unsupported

    peek = check


@dataclass(frozen=True)
class RunBlock:
    """What the workers receive."""

    program: Program

    def __call__(self, *blocks: Any) -> np.ndarray:
        outputs = self.program([Expr.reading(np.asarray(block)) for block in blocks])
        return _core.compute(outputs, [None], NUMPY)[0]


def fused(node: Expr, plain: Any) -> Any:
    """The Dask array that runs a node's program on each block, if that has the chunks of the plain one."""
    dask = sys.modules["dask.array"]
    program, inputs = Program.capture([node], [])
    sources = [it.source for it in inputs]
    if not (program.is_elementwise and any(isinstance(it, dask.Array) for it in sources)):
        return plain
    result = dask.core.elemwise(RunBlock(program), *map(dask.asarray, sources), dtype=node.dtype)
    return result if result.chunks == plain.chunks else plain

"""A trace whose stand-ins have CuPy arrays for their memory."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import cupy
import numpy as np

from stegun import _core
from stegun._core import Expr, Reach
from stegun.core import cuda
from stegun.core.trace import Handler
from stegun.core.trees import is_numbers
from stegun.core.views import Order
from stegun.fronts.cupy.handlers import ON_DEVICE
from stegun.fronts.numpy.trace import NumpyTrace


class CupyTrace(NumpyTrace):
    device: Any
    memory_type, has_host, wraps_indices = cupy.ndarray, False, True
    gated_packages = ("cupy", "cupyx", "cupy_backends")

    def read(self, array: Any) -> Expr:
        if type(array) is np.ndarray:  # A handler made it, or it is an index.
            array = self._uploaded(array)
        if array.device.id != self.device.id:
            raise ValueError(
                f"the arrays are on GPUs {self.device.id} and {array.device.id}: move them to one"
            )
        strides = [stride // array.itemsize for stride in array.strides]
        return Expr.reading_at(array, array.data.ptr, array.dtype, array.shape, strides)

    def _uploaded(self, value: Any) -> Any:
        with self.device:
            return cupy.asarray(value)

    def compute(self, nodes: Sequence[Expr], orders: Sequence[Order]) -> list[Any]:
        if any(type(it.source) is np.ndarray for it in _core.Program.capture(nodes, [])[1]):
            raise ValueError("a NumPy array meets CuPy arrays: move it to the GPU with cupy.asarray")
        results = []

        def allocate(dtype: str, shape: list[int], strides: list[int]) -> int:
            dense = cupy.empty(shape, dtype)
            results.append(cupy.ndarray(shape, dtype, dense.data, [it * dense.itemsize for it in strides]))
            return dense.data.ptr

        with _queue_on(self.device) as queue:
            _core.launch(nodes, orders, allocate, queue)
        return results

    def view_memory(self, array: Any, shape: Sequence[int], strides: Sequence[int], offset: int) -> Any:
        size = array.itemsize
        return cupy.ndarray(shape, array.dtype, array.data + offset * size, [it * size for it in strides])

    def order_of(self, operands: Sequence[Any]) -> Order:
        return None

    def are_row_major(self, values: Sequence[Any]) -> bool:
        return True

    def can_hold(self, value: Any) -> bool:
        return type(value) is cupy.ndarray and value.dtype.kind in "biufc"

    def size_of(self, value: Any) -> int | None:
        return value.size if self.can_hold(value) else None

    def hold_arguments(self, values: Sequence[Any], reach: Reach) -> list[Any]:
        # The survey sees no device memory, and is in doubt if it has met any.
        if reach.is_in_doubt:
            for value in values:
                self.expose(self.read(value))
        return list(map(self.hold, values))

    def call(self, function: object, *values: Any) -> Any:
        return super().call(function, *map(self._as_standin, values))

    def node(self, value: Any) -> Expr | None:
        return super().node(self._as_standin(value))

    def traced(
        self, function: Any, handler: Handler | None, args: Sequence[Any], kwargs: Mapping[str, Any]
    ) -> Any:
        return super().traced(function, ON_DEVICE.get(handler, handler), args, kwargs)

    def _as_array(self, value: Any) -> Any:
        return self._uploaded(value) if is_numbers(value) else super()._as_array(value)

    def _as_standin(self, value: Any) -> Any:
        """An array that other code holds is copied, because it may change before the graph has read it."""
        return self.lazy(self.duplicate(self.read(value))) if self.can_hold(value) else value


@contextmanager
def _queue_on(device: Any) -> Iterator[cuda.Queue]:
    with device:
        yield cuda.queue(device.id, cupy.cuda.get_current_stream().ptr, cupy.cuda.alloc, int)

"""`fuse` on CuPy arrays: NumPy's names, with memory and evaluation on a GPU."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import cupy
import cupyx.scipy.special
import numpy as np

from stegun import _core
from stegun._core import Expr, Reach
from stegun.core import cuda
from stegun.core.breaks import Options
from stegun.core.trees import leaves
from stegun.core.views import Order
from stegun.fronts.numpy.running import run_in
from stegun.fronts.numpy.standin import subclasses
from stegun.fronts.numpy.trace import NumpyTrace


@cache
def _twins() -> dict[Any, Any]:
    """The ufunc on the host that each of CuPy's computes."""
    special = {name: _core.ufunc(op.name) for op in _core.ops() for name in op.scipy}
    return {
        ufunc: host[name]
        for device, host in ((cupyx.scipy.special, special), (cupy, vars(np)))
        for name, ufunc in vars(device).items()
        if isinstance(ufunc, cupy.ufunc) and name in host
    }


class _Methods:
    """What makes CuPy's functions recognise a stand-in."""

    _trace: Any

    def _real_class(self) -> type:
        return cupy.ndarray

    _apparent_class = _real_class

    def __cupy_override_elementwise_kernel__(self, kernel: Any, /, *args: Any, **kwargs: Any) -> Any:
        twin = np.where if kernel.name == "cupy_where" else _twins().get(kernel)
        if twin is None:
            return self._trace.fall_back(kernel.name, kernel, args, kwargs)
        return twin(*args, **{name: value for name, value in kwargs.items() if value is not None})

    def __cupy_get_ndarray__(self) -> Any:
        self._trace.note_break(None, [self], "needs a real array")
        return self._trace.lend(self)

    @property
    def __cuda_array_interface__(self) -> Any:
        return self.__cupy_get_ndarray__().__cuda_array_interface__

    @property
    def device(self) -> Any:
        return self._trace.device


_KINDS = subclasses(_Methods)


class _Trace(NumpyTrace):
    """A trace whose stand-ins have CuPy arrays for their memory."""

    device: Any
    memory_type, has_host = cupy.ndarray, False

    def read(self, array: Any) -> Expr:
        if array.device.id != self.device.id:
            raise ValueError(
                f"the arrays are on GPUs {self.device.id} and {array.device.id}: move them to one"
            )
        strides = [stride // array.itemsize for stride in array.strides]
        return Expr.reading_at(array, array.data.ptr, array.dtype, array.shape, strides)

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

    def _as_standin(self, value: Any) -> Any:
        """An array that other code holds is copied, because it may change before the graph has read it."""
        return self.lazy(self.duplicate(self.read(value))) if self.can_hold(value) else value


@contextmanager
def _queue_on(device: Any) -> Iterator[cuda.Queue]:
    with device:
        yield cuda.queue(device.id, cupy.cuda.get_current_stream().ptr, cupy.cuda.alloc, int)


def run(
    function: Callable[..., Any], args: tuple[Any, ...], kwargs: Mapping[str, Any], options: Options
) -> Any:
    """Calls the function in a trace on the GPU of its arguments."""
    trace = _Trace(_KINDS)
    trace.device = next(it.device for it in leaves((args, kwargs)) if isinstance(it, cupy.ndarray))
    return run_in(trace, function, args, kwargs, options)

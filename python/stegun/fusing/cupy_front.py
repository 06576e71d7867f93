"""`fuse` on CuPy arrays: NumPy's tracer, with memory and evaluation on a GPU."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import cupy
import cupyx.scipy.special
import numpy as np

from stegun import _core, _cuda, special
from stegun._core import Expr, StandinBase
from stegun.fusing.running import run_in
from stegun.fusing.standin import Standin
from stegun.fusing.trace import Report, Trace
from stegun.fusing.trees import leaves


@cache
def _twins() -> dict[Any, Any]:
    """The ufunc on the host that each of CuPy's computes."""
    return {
        ufunc: getattr(host, name)
        for device, host in ((cupyx.scipy.special, special), (cupy, np))
        for name, ufunc in vars(device).items()
        if isinstance(ufunc, cupy.ufunc) and hasattr(host, name)
    }


class _Standin(Standin):
    """A stand-in that CuPy's functions recognise."""

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return cupy.ndarray

    def __cupy_override_elementwise_kernel__(self, kernel: Any, /, *args: Any, **kwargs: Any) -> Any:
        twin = np.where if kernel.name == "cupy_where" else _twins().get(kernel)
        if twin is None:
            return self._trace.fall_back(kernel.name, kernel, args, kwargs)
        return twin(*args, **{name: value for name, value in kwargs.items() if value is not None})

    def __cupy_get_ndarray__(self) -> Any:
        array = self._value("a conversion to an array")
        self._trace.is_exposed = True
        return array

    @property
    def __cuda_array_interface__(self) -> Any:
        return self.__cupy_get_ndarray__().__cuda_array_interface__

    @property
    def device(self) -> Any:
        return self._trace.device


class _Trace(Trace):
    """A trace whose stand-ins have CuPy arrays for their memory."""

    device: Any
    as_strided = staticmethod(cupy.lib.stride_tricks.as_strided)
    memory_type = cupy.ndarray

    def __init__(self, kind: type[StandinBase]) -> None:
        self._slots: list[Any] = []

    def _read(self, array: Any) -> Expr:
        if array.device.id != self.device.id:
            raise ValueError(
                f"the arrays are on GPUs {self.device.id} and {array.device.id}: move them to one"
            )
        self._slots.append(array)
        return _core.tensor_input(len(self._slots) - 1, array.dtype.name, array.shape)

    def wrap(self, value: Any) -> Any:
        if type(value) is not cupy.ndarray:
            return value
        standin = _Standin()
        standin._trace, standin._array, standin._expr = self, value, self._read(value)
        return standin

    def wrap_plain(self, values: tuple[Any, ...]) -> None:
        return None

    def finish_plain(self, result: Any) -> None:
        return None

    def call(self, function: object, *values: Any) -> Any:
        return super().call(function, *map(self._as_standin, values))

    def node(self, value: Any) -> Expr | None:
        return super().node(self._as_standin(value))

    def _as_standin(self, value: Any) -> Any:
        """An array that other code holds is copied, because it may change before the graph has read it."""
        if self.is_exposed and type(value) is _Standin and value._array is not None:
            value = value._array
        return self.wrap(self._compute([self._read(value)])[0]) if type(value) is cupy.ndarray else value

    def settle(self) -> None:
        pending = [
            it for it in self.unevaluated() if it._expr and not (self.differentiating and it._varies())
        ]
        for standin, array in zip(pending, self._compute([it._expr for it in pending]), strict=True):
            standin._array, standin._expr = array, self._read(array)
        super().settle()

    def _compute(self, nodes: Sequence[Expr]) -> list[Any]:
        if any(node.sources() for node in nodes):
            raise ValueError("a NumPy array meets CuPy arrays: move it to the GPU with cupy.asarray")
        results = []

        def allocate(dtype: str, shape: list[int], strides: list[int]) -> int:
            dense = cupy.empty(shape, dtype)
            results.append(cupy.ndarray(shape, dtype, dense.data, [it * dense.itemsize for it in strides]))
            return dense.data.ptr

        layouts = {
            slot: (array.data.ptr, tuple(stride // array.itemsize for stride in array.strides))
            for slot, array in enumerate(self._slots)
        }
        if nodes:
            with _queue_on(self.device) as queue:
                _core.tensor_launch(nodes, layouts, allocate, self.has_views, queue)
        return results


@contextmanager
def _queue_on(device: Any) -> Iterator[_cuda.Queue]:
    with device:
        yield _cuda.queue(device.id, cupy.cuda.get_current_stream().ptr, cupy.cuda.alloc, int)


def run(
    function: Callable[..., Any],
    args: Sequence[Any],
    kwargs: Mapping[str, Any],
    is_strict: bool,
    report: Report | None,
) -> Any:
    """Calls the function in a trace on the GPU of its arguments."""
    trace = _Trace(_Standin)
    trace.is_strict, trace.report = is_strict, report
    trace.device = next(it.device for it in leaves((args, kwargs)) if isinstance(it, cupy.ndarray))
    return run_in(trace, function, args, kwargs)

"""Gates on CuPy's functions, which no dispatch protocol reaches, and whose compiled code takes no stand-in.

A few Python functions go to their handlers. The others run their own code, and break where that calls a
compiled function.
"""

import operator
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import cupy
import numpy as np

from stegun import _core
from stegun._core import Gate, StandinBase
from stegun.core import cuda, locks
from stegun.core.gates import gate_on
from stegun.core.trace import Handler, first_standin
from stegun.core.trees import is_numbers, leaves
from stegun.fronts.cupy.handlers import GATED
from stegun.fronts.numpy import masks
from stegun.fronts.numpy.capture.extensions import compiled_functions
from stegun.fronts.numpy.handlers import HANDLERS
from stegun.fronts.numpy.writes import write_in_memory

_STREAM = cupy.cuda.stream._BaseStream
_SWITCHES = [
    getattr(_STREAM, name) for name in ("__enter__", "__exit__", "use", "begin_capture", "end_capture")
]
_OBSERVERS = [
    *(getattr(_STREAM, name) for name in ("synchronize", "record", "add_callback", "launch_host_func")),
    *(getattr(cupy.cuda.runtime, name) for name in ("deviceSynchronize", "streamSynchronize", "eventRecord")),
    _STREAM.done.fget,
    cupy.cuda.Event.record,
    cupy.cuda.Device.synchronize,
    cupy.cuda.Graph.launch,
]


def _dispatch(function: Any, handler: Handler | None, args: Any, kwargs: Any, name: str = "") -> Any:
    given = [it for it in (*args, *kwargs.values()) if not is_numbers(it)]
    if (standin := next((it for it in leaves(given) if isinstance(it, StandinBase)), None)) is None:
        return NotImplemented
    return standin._trace.dispatch(function, handler, args, kwargs, name)


def _handled(function: Any, handler: Handler) -> Gate:
    name = f"cupy.{function.__name__}"
    return gate_on(function, lambda _, args, kwargs: _dispatch(function, handler, args, kwargs, name))


def _product(caller: Any, args: Any, kwargs: Any) -> Any:
    """`cupy.matmul` is an object, and this hears the `__call__` of its class."""
    handler = HANDLERS[np.matmul] if args[0] is cupy.matmul else None
    return _dispatch(args[0], handler, args[1:], kwargs, f"cupy.{args[0].__name__}")


def _launch(kernel: Any, args: Any, kwargs: Any) -> Any:
    return _dispatch(kernel, None, args, kwargs, getattr(kernel, "name", "a kernel"))


def _gates() -> Iterator[Gate]:
    yield from map(_handled, GATED, GATED.values())
    yield gate_on(type(cupy.matmul).__call__, _product)
    # An `ElementwiseKernel` would drop its `size` and `stream` before it asked a stand-in to make the call.
    for kind in (cupy.ElementwiseKernel, cupy.RawKernel, cupy.cuda.Function):
        yield Gate.on_instances(kind, _launch)
    interceptors = {
        function: partial(_dispatch, function, None)
        for name, module in list(sys.modules.items())
        if name.startswith(("cupy._core.", "cupy.random.", "cupyx."))
        for function in compiled_functions(module)
        if not function.__name__.startswith("__")  # An operator calls a ufunc, which hears of a stand-in.
    }
    # These classes would take a stand-in for a number.
    interceptors |= {kind: partial(_dispatch, kind, None) for kind in (cupy.broadcast, cupy.poly1d)}
    interceptors |= dict.fromkeys(_OBSERVERS, cuda.before_observing) | dict.fromkeys(
        _SWITCHES, cuda.before_switching
    )
    for function, interceptor in interceptors.items():
        with suppress(TypeError):  # It has one already, or can have none.
            yield Gate.on_compiled(function, interceptor)


def _get(trace: Any, array: Any, key: Any) -> Any:
    return masks.get(trace, trace.standin(array), key)


def _put(trace: Any, array: Any, key: Any, value: Any) -> None:
    write_in_memory(trace, array, operator.setitem, key, value)


def _operator(name: str, handler: Handler) -> Callable[..., Any]:
    """A method of real arrays that has no function object to put a gate on, and takes no stand-in."""
    own, function = getattr(cupy.ndarray, name), getattr(operator, name)

    def method(array: Any, *args: Any) -> Any:
        if (standin := first_standin(leaves([it for it in args if not is_numbers(it)]))) is None:
            return own(array, *args)
        return standin._trace.dispatch(function, handler, (array, *args), {}, f"ndarray.{name}")

    return method


_GATES = list(_gates())
# The class inherits them, so its own are simply added and removed.
_HANDLERS: dict[str, Handler] = {"__getitem__": _get, "__setitem__": _put, "__matmul__": HANDLERS[np.matmul]}
_OPERATORS = {name: _operator(name, handler) for name, handler in _HANDLERS.items()}
_lock, _users = locks.across_fork(), 0


def _switch(is_open: bool) -> None:
    global _users
    with _lock:
        _users += 1 if is_open else -1
        if _users == is_open:
            _core.switch_gates(_GATES, is_open)
            for name, method in _OPERATORS.items():
                setattr(cupy.ndarray, name, method) if is_open else delattr(cupy.ndarray, name)


@contextmanager
def opened() -> Iterator[None]:
    _switch(True)
    try:
        yield
    finally:
        _switch(False)

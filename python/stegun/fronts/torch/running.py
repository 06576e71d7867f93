"""Running a function under a mode that hears every call of PyTorch's, and traces it or else breaks."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode, resolve_name
from torch.utils._device import DeviceContext

from stegun import _core
from stegun._core import Expr
from stegun.core import frames
from stegun.core.breaks import Options
from stegun.core.trees import leaves
from stegun.fronts.torch import layout, streams
from stegun.fronts.torch.arguments import documented_keywords
from stegun.fronts.torch.gates import GATES
from stegun.fronts.torch.handlers import HANDLERS, HOSTED, METADATA
from stegun.fronts.torch.launch import is_host_scalar
from stegun.fronts.torch.state import is_intercepted, is_plain, never_compiled
from stegun.fronts.torch.trace import STANDINS, TorchTrace

_CPU = torch.device("cpu")
# Below the engine's own limit, which could flush between a call's operands and its result.
_MOST_TENSORS = 1 << 16
# After these, code that PyTorch does not see can write to their argument, or to their result.
_LENDERS = {Tensor.numpy, Tensor.__array__, Tensor.__dlpack__, Tensor.untyped_storage}
_BORROWERS = {torch.as_tensor, torch.asarray}


class _Mode(TorchFunctionMode):
    def __init__(self, trace: TorchTrace) -> None:
        self.trace = trace

    @never_compiled
    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        trace, kwargs = self.trace, kwargs or {}
        if torch.compiler.is_dynamo_compiling() or not trace.is_listening:
            return function(*args, **kwargs)
        if function in METADATA:
            with torch._C.DisableTorchFunctionSubclass():
                return function(*args, **kwargs)
        trace.is_listening = False
        try:
            if (handler := HANDLERS.get(function)) is not None and trace.is_at_home():
                with torch._C.DisableTorchFunction():
                    result = trace.attempt(_traced, (function, handler, args, kwargs), {})
                if result is not NotImplemented:
                    return result
            return _untraced(trace, function, args, kwargs)
        finally:
            trace.is_listening = True


def _traced(trace: TorchTrace, function: Any, handler: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    if trace.clock > _MOST_TENSORS:
        trace.flush()
    if trace.stream is not None:
        trace.follow_stream()
    given = kwargs and documented_keywords(kwargs)
    if given and given.get("out") is None:
        given.pop("out", None)
    operands = trace.operands
    try:
        result = trace.attempt(handler, args, given)
    finally:
        trace.operands = []
    if type(result) is not Expr:
        return result
    if torch._C._is_any_autocast_enabled() and any(it.dtype.itemsize == 2 for it in operands):
        return NotImplemented
    if trace.device != _CPU and all(map(is_host_scalar, operands)):
        return function(*args, **kwargs)  # The result belongs on the host.
    if len(result.shape) < 2 or all(map(layout.is_row_major, operands)):
        return trace.tensor(result)
    return trace.tensor(result, layout.order_from(function, args, kwargs))


def _untraced(trace: TorchTrace, function: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    """Lets PyTorch make a call. One with no tensor, such as `torch.ones(3)`, is no break."""
    if function in HOSTED and "out" not in kwargs:
        trace.flush()
        if trace.report is not None:
            trace.report.add_hosted(_name_of(function))
    elif any(isinstance(value, Tensor) for value in leaves((args, kwargs))):
        is_told = trace.is_strict or trace.report is not None
        trace.note_break(_name_of(function) if is_told else "")
    result = function(*args, **kwargs)
    if function in _LENDERS:
        _expose(trace, args[0])
    elif function in _BORROWERS and is_plain(result) and not result.untyped_storage().resizable():
        _expose(trace, result)
    return result


def _expose(trace: TorchTrace, tensor: Tensor) -> None:
    if is_plain(tensor):
        storage = tensor.untyped_storage()
        trace.expose(Expr.reading_at(storage, storage.data_ptr(), "uint8", [storage.nbytes()], [1]))


def _name_of(function: Any) -> str:
    return (resolve_name(function) or frames.name_of(function)).removesuffix(".__get__")


def _is_under_a_mode() -> bool:
    """Whether another mode is waiting to hear the calls, which it would not if they were traced."""
    modes = map(torch._C._get_function_stack_at, range(torch._C._len_torch_function_stack()))
    return not all(isinstance(mode, _Mode | DeviceContext) for mode in modes)


def _device_of(args: Sequence[Any], kwargs: Mapping[str, Any]) -> torch.device:
    """The first GPU that an argument is on, or else the CPU."""
    if not torch.cuda.is_initialized():
        return _CPU
    return next((it.device for it in leaves((args, kwargs)) if isinstance(it, Tensor) and it.is_cuda), _CPU)


def run(
    function: Callable[..., Any], args: tuple[Any, ...], kwargs: Mapping[str, Any], options: Options
) -> Any:
    """Calls the function with pending tensors for its intermediate values, and leaves only plain ones."""
    if isinstance(outer := _core.running(), TorchTrace) and outer.is_listening:
        outer.flush()
    trace = TorchTrace(STANDINS, _device_of(args, kwargs), (function, args, kwargs))
    trace.is_strict, trace.report, _ = options
    if GATES is None or is_intercepted() or _is_under_a_mode():
        where = "a compiler, transform or mode of PyTorch's" if GATES else f"PyTorch {torch.__version__}"
        trace.note_break(f"a call under {where}")
        return function(*args, **kwargs)
    gates = GATES if trace.stream is None else GATES + streams.gates()
    _core.switch_gates(gates, True)
    try:
        with trace.scope(), _Mode(trace):
            result = function(*args, **kwargs)
    except BaseException:
        # What it stored is computed, unless computing is what was stopped.
        trace.report = trace.refusal = None
        if not trace.is_computing:
            with suppress(MemoryError):
                trace.flush()
        raise
    finally:
        _core.switch_gates(gates, False)
        trace.is_open = False
    trace.flush()
    return result

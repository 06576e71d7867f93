"""Gates on the compiled functions of PyTorch's that no mode hears of, and that cannot take a pending tensor.

A gate is open only while a trace runs, and does nothing in a thread that has none.
"""

import inspect
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np
import torch

from stegun import _core
from stegun._core import Gate
from stegun.core.gates import gate_on
from stegun.fronts.torch.pending import traces_of
from stegun.fronts.torch.state import never_compiled
from stegun.fronts.torch.trace import TorchTrace

# It is written in Python in older releases.
_APPLY = inspect.getattr_static(torch.autograd.Function, "apply")

# Each takes a tensor unheard, or starts something that would take a flush for the user's own work.
_ENTRANCES = {
    "_functorch._vmap_increment_nesting": "torch.vmap",
    "_functorch._grad_increment_nesting": "a gradient of torch.func",
    "_functorch._jvp_increment_nesting": "torch.func.jvp",
    "_functorch._func_increment_nesting": "torch.func.functionalize",
    "ScriptFunction.__call__.__func__": "a TorchScript function",
    "ScriptMethod.__call__.__func__": "a TorchScript method",
    "_push_on_torch_dispatch_stack": "a TorchDispatchMode",
    "_to_dlpack": "to_dlpack",
    "TensorBase.as_subclass": "torch.Tensor.as_subclass",
    "TensorBase._make_subclass": "a subclass of torch.Tensor",
}
# Checkpoints of older releases have no such step.
if hasattr(torch._C._autograd, "_make_saved_tensor"):
    _ENTRANCES["_autograd._make_saved_tensor"] = "a checkpoint"


def _listener(args: tuple[Any, ...]) -> TorchTrace | None:
    trace = next(traces_of(args), None) or _core.running()
    return trace if isinstance(trace, TorchTrace) and trace.is_listening else None


@never_compiled
def _enter(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    if (trace := _listener(args)) is not None:
        trace.note_break(name)
    return NotImplemented


@never_compiled
def _change_hooks(change: int, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    if (trace := _listener(())) is not None:
        trace.note_break("a checkpoint or hooks on saved tensors") if change > 0 else trace.flush()
        trace.hooks += change
    return NotImplemented


@never_compiled
def _compile(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """The compiler's hook on Python's frames, which it also sets to None or False for a while."""
    return _enter("a compiled function", (), {}) if args[0] else NotImplemented


@never_compiled
def _apply(function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """A custom Function, whose inputs and results autograd needs to be real."""
    if (trace := _listener(args)) is None:
        return NotImplemented
    trace.note_break(f"{function.__qualname__}.apply")
    trace.is_listening = False
    try:
        return _APPLY.__get__(None, function)(*args, **kwargs)
    finally:
        trace.is_listening = True


@never_compiled
def _from_numpy(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """`as_tensor` shares an array's memory too, and the mode hears of it."""
    is_heard = _listener(()) is not None and len(args) == 1 and not kwargs and isinstance(args[0], np.ndarray)
    return torch.as_tensor(args[0], device="cpu") if is_heard else NotImplemented


def _gates() -> list[Gate] | None:
    """None if this version of PyTorch lacks one of the functions, so that no tracing is safe."""
    try:
        compiled: dict[Any, Any] = {
            **{attrgetter(path)(torch._C): partial(_enter, name) for path, name in _ENTRANCES.items()},
            torch._C._autograd._push_saved_tensors_default_hooks: partial(_change_hooks, 1),
            torch._C._autograd._pop_saved_tensors_default_hooks: partial(_change_hooks, -1),
            torch.from_numpy: _from_numpy,
            torch._C._dynamo.eval_frame.set_eval_frame: _compile,
        }
        if isinstance(_APPLY, classmethod):
            apply = gate_on(_APPLY.__func__, lambda _, args, kwargs: _apply(args[0], args[1:], kwargs))
        else:
            apply = Gate.on_class_method(torch.autograd.Function.apply, _apply)
        return [apply, *map(Gate.on_compiled, compiled, compiled.values())]
    except (AttributeError, TypeError):
        return None


GATES = _gates()

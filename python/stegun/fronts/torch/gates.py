"""Gates on the compiled functions of PyTorch's that no mode hears of, and that cannot take a pending tensor.

A gate is open only while a trace runs, and does nothing in a thread that has none.
"""

from functools import partial, reduce
from typing import Any

import torch

from stegun import _core
from stegun._core import Gate
from stegun.fronts.torch.pending import Pending
from stegun.fronts.torch.state import never_compiled
from stegun.fronts.torch.trace import TorchTrace

_APPLY = vars(torch._C._FunctionBase)["apply"]

# Each keeps a tensor for later, or starts something that would take a flush for the user's own work.
_ENTRANCES = {
    "_functorch._vmap_increment_nesting": "torch.vmap",
    "_functorch._grad_increment_nesting": "a gradient of torch.func",
    "_functorch._jvp_increment_nesting": "torch.func.jvp",
    "_functorch._func_increment_nesting": "torch.func.functionalize",
    "_autograd._make_saved_tensor": "a checkpoint",
    "_autograd._push_saved_tensors_default_hooks": "a checkpoint or hooks on saved tensors",
}


def _listener(args: tuple[Any, ...]) -> TorchTrace | None:
    traces = (it._standin._trace for it in args if type(it) is Pending and it._standin is not None)
    trace = next(traces, None) or _core.running()
    return trace if isinstance(trace, TorchTrace) and trace.is_listening else None


@never_compiled
def _enter(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    if (trace := _listener(args)) is not None:
        trace.note_break(name)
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


GATES = [
    Gate.on_class_method(torch.autograd.Function.apply, _apply),
    Gate.on_compiled(torch._C._dynamo.eval_frame.set_eval_frame, _compile),
    *(
        Gate.on_compiled(reduce(getattr, path.split("."), torch._C), partial(_enter, name))
        for path, name in _ENTRANCES.items()
    ),
]

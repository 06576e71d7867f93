"""`fuse` on tensors: sees every call of PyTorch's, and traces it or else breaks."""

import re
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode, resolve_name

from stegun.core.breaks import BreakError, Options
from stegun.core.trees import leaves
from stegun.torch._calling import documented_keywords
from stegun.torch._handlers import HANDLERS, METADATA, SPELLED_OUT
from stegun.torch._state import is_intercepted
from stegun.torch._trace import Pending, Trace

# The names of the calls that write to their first argument: `add_`, `__iadd__`, `__setitem__` and the like.
_WRITER = re.compile(r".*[^_]_|__(i(add|sub|mul|\w*div|mod|pow|and|x?or|.shift)|setitem|set)__")


class _Running(threading.local):
    trace: Trace | None = None


_running = _Running()


class _Mode(TorchFunctionMode):
    def __init__(self, trace: Trace) -> None:
        super().__init__()
        self.trace, self._began_in_function = trace, _is_in_function()

    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if function in METADATA:
            return function(*args, **kwargs)
        if _is_in_function() and not self._began_in_function:
            _refuse_pending(args, kwargs)
        elif kwargs.get("out") is None and not is_intercepted():
            given = {name: value for name, value in kwargs.items() if name not in ("out", "_stacklevel")}
            try:
                if function in HANDLERS:
                    return HANDLERS[function](self.trace, *args, **documented_keywords(given))
                if function in SPELLED_OUT:
                    with self:
                        return SPELLED_OUT[function](*args, **given)
            except (TypeError, ValueError):
                pass  # PyTorch does it, or says what is wrong with it.
        if tensors := _tensors((args, kwargs)):
            name = getattr(function, "__name__", "")
            is_in_place = _WRITER.fullmatch(name) or kwargs.get("inplace")
            self.trace.flush(tensors[:1] if is_in_place else _tensors(kwargs.get("out")))
            self.trace.note_break(resolve_name(function) or name)
            if any(map(self.trace.is_bypassed, _observed(function, args, kwargs))):
                raise BreakError(
                    f"{name} would miss the gradient of a value that was already fused into others: "
                    "call `.contiguous()` on it where it is made"
                )
        return function(*args, **kwargs)


def _tensors(tree: Any) -> list[Tensor]:
    return [value for value in leaves(tree) if isinstance(value, Tensor)]


def _observed(function: Any, args: Any, kwargs: Any) -> list[Tensor]:
    """The tensors whose gradients a call asks for."""
    if function in (Tensor.register_hook, Tensor.retain_grad):
        return [args[0]]
    if function is torch.autograd.grad:
        return _tensors(args[1])
    is_backward = function in (Tensor.backward, torch.autograd.backward)
    return _tensors(kwargs.get("inputs")) if is_backward else []


def _is_in_function() -> bool:
    """Whether the `forward` of an `autograd.Function` is running. Autograd needs its results to be real."""
    return not (torch._C._is_fwd_grad_enabled() or torch.is_inference_mode_enabled())


def _refuse_pending(args: Any, kwargs: Any) -> None:
    """Autograd has already taken the Function's pending inputs for constants."""
    if any(type(value) is Pending and value.value.node.varies for value in leaves((args, kwargs))):
        raise BreakError(
            "a custom autograd.Function would lose the gradient of a tensor that is not computed yet: "
            "pass it `tensor.contiguous()`, or call it outside the fused function"
        )


def run(
    function: Callable[..., Any],
    args: Sequence[Any],
    kwargs: Mapping[str, Any],
    options: Options,
) -> Any:
    """Calls the function with pending tensors for its intermediate values, and returns plain ones."""
    is_strict, report, _ = options
    if is_intercepted():
        if is_strict or report is not None:
            Trace(is_strict, report).note_break("a call under a compiler or transform of PyTorch's")
        return function(*args, **kwargs)
    if (outer := _running.trace) is not None:
        was_strict, outer.is_strict = outer.is_strict, outer.is_strict or is_strict
        try:
            return function(*args, **kwargs)
        finally:
            outer.is_strict = was_strict
    trace = _running.trace = Trace(is_strict, report)
    try:
        with _Mode(trace):
            result = function(*args, **kwargs)
    finally:
        _running.trace = None
    trace.flush()
    return result

"""Tensors that are not computed yet."""

import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import torch
from torch import Tensor

from stegun._core import Expr, StandinBase
from stegun.core import frames
from stegun.core.trees import leaves
from stegun.fronts.torch.state import never_compiled


class Standin(StandinBase):
    """What the engine knows of a pending tensor."""

    __slots__ = ("born", "is_detached", "node", "parent", "take", "tensor", "time")
    # It is never an operand, so it compares by identity.
    __eq__, __hash__ = object.__eq__, object.__hash__

    tensor: "weakref.ref[Pending]"
    # When it got its present node, on the trace's clock.
    time: int
    # The rest are a view's: its node, when it was taken, and from what and how.
    node: Expr
    born: int
    parent: Tensor
    take: Callable[[Tensor], Tensor]
    is_detached: bool


class Pending(Tensor):
    """A tensor with no data yet. When it is computed, the same Python object becomes a plain tensor."""

    # None for the husk that is left, which only compiled code can still be holding.
    _standin: Any = None

    @classmethod
    @never_compiled
    def __torch_function__(cls, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        """A call that its trace did not hear of, as from another thread."""
        for trace in traces_of(leaves((args, kwargs))):
            trace.note_break(frames.name_of(function))
        with torch._C.DisableTorchFunctionSubclass():
            return function(*args, **(kwargs or {}))

    @classmethod
    def __torch_dispatch__(cls, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:  # type: ignore[override]
        """It is too late to compute the tensor: compiled code holds it, and autograd has looked at it."""
        for trace in traces_of(leaves((args, kwargs))):
            if trace.is_open:
                step = frames.describe(None, "gives a pending tensor to compiled code")
                raise trace.refuse(
                    f"cannot fuse {step}: call `.data_ptr()` on the tensor first, to compute it"
                )
        raise RuntimeError(f"{function} got a tensor that its fused call did not compute for it")


def traces_of(values: Iterable[Any]) -> Iterator[Any]:
    """The trace of each pending tensor."""
    return (it._standin._trace for it in values if type(it) is Pending and it._standin is not None)


def pending_for(
    standin: Standin,
    shape: Sequence[int],
    strides: Sequence[int],
    offset: int,
    dtype: torch.dtype,
    device: torch.device,
) -> Pending:
    tensor: Any = Tensor._make_wrapper_subclass(Pending, shape, strides, offset, dtype=dtype, device=device)
    tensor._standin, standin.tensor = standin, weakref.ref(tensor)
    return tensor


def become(pending: Pending, tensor: Tensor) -> None:
    """Gives a pending tensor all that a new plain one has, which is left a husk."""
    # `torch.utils.swap_tensors` refuses a tensor that the call which is breaking still refers to.
    pending._standin._array = pending
    del pending._standin
    pending.__class__, tensor.__class__ = Tensor, Pending  # type: ignore[assignment]
    torch._C._swap_tensor_impl(pending, tensor)

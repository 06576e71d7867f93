"""Tensors that are not computed yet, and the graph that they stand for."""

import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from stegun import _core
from stegun._core import Expr
from stegun.core.breaks import BreakError, Report
from stegun.core.frames import describe
from stegun.torch._calling import Operand, operand
from stegun.torch._launch import cast, name_of, read
from stegun.torch._node import FusedFunction, Program
from stegun.torch._promotion import OPS, common_device, promote, signature, widened
from stegun.torch._state import is_plain, shares_memory


@dataclass(slots=True)
class Value:
    """A node; the same computation with no gradient, for `detach`; and a bit for each slot that they read."""

    node: Expr
    detached: Expr
    slots: int


class Pending(Tensor):
    """A tensor with no data yet. When it is computed, the same Python object becomes a plain tensor."""

    value: Value
    maker: "Trace"
    # For a view: how to take it from its base, once that is computed.
    replay: Callable[[], Tensor] | None = None
    is_viewed = False
    # Whether a gradient would flow to it from another pending tensor.
    is_consumed = False

    __torch_function__ = torch._C._disabled_torch_function_impl  # type: ignore[assignment]

    @classmethod
    def __torch_dispatch__(cls, function: Any, *_: Any, **__: Any) -> Any:  # type: ignore[override]
        raise RuntimeError(
            f"{function} got a tensor that is not computed: the fused call that made it failed, or is "
            "running on another thread or around an extension that it cannot see into"
        )


class Trace:
    """The pending tensors of one call. They are computed together, at a break and at the end.

    A method that cannot trace its arguments raises TypeError or ValueError.
    """

    def __init__(self, is_strict: bool, report: Report | None) -> None:
        self.is_strict, self.report = is_strict, report
        self._pending: list[weakref.ref[Pending]] = []
        self._inputs: dict[int, tuple[Tensor, Value]] = {}
        self._bypassed: list[weakref.ref[Tensor]] = []

    def _value(self, tensor: Tensor) -> Value:
        if type(tensor) is Pending and tensor.maker is self:
            return tensor.value
        if id(tensor) not in self._inputs:
            if not is_plain(tensor) or tensor.is_complex() or not (tensor.is_cpu or tensor.is_cuda):
                raise TypeError("only plain real tensors are traced")
            slot = len(self._inputs)
            node = read(slot, tensor)
            self._inputs[id(tensor)] = (
                tensor,
                Value(node.variable() if tensor.requires_grad else node, node, 1 << slot),
            )
        return self._inputs[id(tensor)][1]

    def emit(self, build: Callable[..., Expr], tensors: Sequence[Tensor], dtype: torch.dtype) -> Pending:
        """The tensor for a node that `build` makes from those of the tensors."""
        values, device, slots = [self._value(tensor) for tensor in tensors], common_device(tensors), 0
        if dtype.is_complex or (dtype.itemsize == 2 and torch.is_autocast_enabled(device.type)):
            raise TypeError("PyTorch decides the dtype")
        if any(type(tensor) is Pending and tensor.device != device for tensor in tensors):
            raise TypeError("a graph has one device")
        node = detached = build(*[value.detached for value in values])
        if torch.is_grad_enabled() and any(value.node.varies for value in values):
            node = build(*[value.node for value in values])
            for tensor in tensors:
                if type(tensor) is Pending:
                    tensor.is_consumed = node.varies or tensor.is_consumed
        for value in values:
            slots |= value.slots
        result: Any = Tensor._make_wrapper_subclass(Pending, node.shape, dtype=dtype, device=device)
        result.value, result.maker = Value(node, detached, slots), self
        self._pending.append(weakref.ref(result))
        return result

    def convert(self, tensor: Tensor, dtype: torch.dtype) -> Tensor:
        return tensor if tensor.dtype == dtype else self.emit(lambda node: cast(node, dtype), [tensor], dtype)

    def op(self, name: str, *arguments: Operand) -> Pending:
        """An op of the table, with PyTorch's promotion."""
        op, operands = OPS[name], [operand(name, value) for value in arguments]
        if len(operands) != len(op.params):
            raise TypeError("the operands do not fit")
        apart = 0 if name == "select" else op.order
        promoting = [it for at, it in enumerate(operands) if at != apart]
        *dtypes, result = signature(name, promote(promoting), torch.get_default_dtype())
        # Beside a half type, a number keeps 32 bits unless it is only compared.
        working = dtypes if result == torch.bool else [widened(dtype) for dtype in dtypes]

        def build(*nodes: Expr) -> Expr:
            remaining = iter(nodes)
            inputs = (
                cast(next(remaining), dtype)
                if isinstance(it, Tensor)
                else _core.tensor_constant(it, name_of(dtype))
                for it, dtype in zip(operands, working, strict=True)
            )
            return cast(Expr.apply(name, *inputs), result)

        return self.emit(build, [it for it in operands if isinstance(it, Tensor)], result)

    def note_break(self, name: str) -> None:
        if self.is_strict:
            raise BreakError(f"cannot fuse {describe(name)}")
        if self.report is not None:
            self.report.add_break(describe(name))

    def is_bypassed(self, tensor: Tensor) -> bool:
        """Whether a computed tensor was also used inside its own node, where autograd cannot see that use."""
        return any(reference() is tensor for reference in self._bypassed)

    def flush(self, written: Sequence[Tensor] = ()) -> None:
        """Computes every pending tensor that is alive. Backward will not mind if `written` then change."""
        alive = [tensor for reference in self._pending if (tensor := reference()) is not None]
        inputs = list(self._inputs.values())
        self._pending, self._inputs = [], {}
        self._bypassed += [weakref.ref(tensor) for tensor in alive if tensor.is_consumed]
        # Each node already knows whether it was made with gradients on.
        with torch.enable_grad():
            for device in {tensor.device for tensor in alive}:
                owners = [tensor for tensor in alive if tensor.replay is None and tensor.device == device]
                results = self._compute(owners, inputs, device, [it for it in written if is_plain(it)])
                for tensor, result in zip(owners, results, strict=True):
                    _become(tensor, result)
                alive = [tensor for tensor in alive if type(tensor) is Pending]
        for view in alive:
            with torch.set_grad_enabled(view.value.node.varies):
                _become(view, view.replay())  # type: ignore[misc]

    def _compute(
        self,
        owners: list[Pending],
        inputs: list[tuple[Tensor, Value]],
        device: torch.device,
        written: list[Tensor],
    ) -> Sequence[Tensor]:
        nodes, used = [tensor.value.node for tensor in owners], 0
        for tensor in owners:
            used |= tensor.value.slots
        slots = [slot for slot in range(len(inputs)) if used >> slot & 1]
        tensors = [inputs[slot][0] for slot in slots]
        if written and any(node.varies for node in nodes):
            tensors = [
                it.clone() if any(shares_memory(it, other) for other in written) else it for it in tensors
            ]
        if self.report is not None:
            self.report.add_graph(nodes, [])
        return FusedFunction.apply(
            Program(nodes, slots, [inputs[slot][1].node for slot in slots], device), *tensors
        )


def _become(pending: Pending, tensor: Tensor) -> None:
    # `torch.utils.swap_tensors` refuses a tensor that the call which is breaking still refers to.
    pending.__dict__, pending.__class__ = tensor.__dict__, Tensor  # type: ignore[assignment]
    torch._C._swap_tensor_impl(pending, tensor)

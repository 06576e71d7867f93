"""The engine's host for tensors."""

import math
import sys
from collections.abc import Callable, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any

import torch
from torch import Tensor

from stegun._core import Expr, Program, Reach, Unsupported
from stegun.core import views
from stegun.core.trace import Trace
from stegun.core.trees import leaves
from stegun.core.views import Order
from stegun.fronts.numpy.capture.reach import survey
from stegun.fronts.torch import streams
from stegun.fronts.torch.arguments import as_operand
from stegun.fronts.torch.autograd import Linker, source
from stegun.fronts.torch.launch import DTYPES, is_host_scalar, launch, read_memory
from stegun.fronts.torch.pending import Pending, Standin, become, pending_for
from stegun.fronts.torch.promotion import KINDS, promote, signature
from stegun.fronts.torch.state import is_intercepted, is_plain, is_recording

STANDINS = (Standin,) * 3

_HALVES = ("float16", "bfloat16")
TRACED = {
    torch.bool,
    *(DTYPES[f"{sign}int{bits}"] for sign in ("", "u") for bits in (8, 16, 32, 64)),
    *(DTYPES[name] for name in (*_HALVES, "float32", "float64")),
}
# The dtype that each list of kinds of operand promotes to.
_promoted: dict[tuple[Any, ...], torch.dtype] = {}
# The dtypes of an op's operands and of its result, by its name and those kinds.
_signatures: dict[tuple[Any, ...], tuple[list[str], str]] = {}


def _kinds(values: Sequence[Any]) -> tuple[Any, ...]:
    """All that promotion depends on."""
    kinds: list[Any] = [torch.get_default_dtype()]
    for value in values:
        kinds.append((value.dtype, not value.dim()) if isinstance(value, Tensor) else type(value))
    return tuple(kinds)


class TorchTrace(Trace):
    """A trace whose stand-ins are inside pending tensors. Its methods run with `__torch_function__` off."""

    # A value that stayed pending past a check would bypass, for autograd, those that the check computed.
    largest = sys.maxsize

    def __init__(self, kinds: Sequence[type], device: torch.device, roots: Sequence[Any]) -> None:
        self.device, self.has_host = device, device.type == "cpu"
        # Where the pending steps belong, on a GPU.
        self.stream = streams.current(device)
        # The function and its arguments.
        self._roots = roots
        # Whether the traced code is running, and not PyTorch on its behalf.
        self.is_listening = True
        # The tensors that the present call has read.
        self.operands: list[Tensor] = []
        # Since the last flush: how many nodes tensors were given, and what is known of real tensors, by id.
        self.clock = 0
        self._sources: dict[int, tuple[Tensor, Expr]] = {}
        self._saved: set[int] = set()
        # A step cannot be put off across a change of inference mode, or of the hooks on saved tensors.
        self._is_inferring, self.hooks = torch.is_inference_mode_enabled(), 0

    def read(self, array: Tensor) -> Expr:
        return read_memory(array)

    def compute(self, nodes: Sequence[Expr], orders: Sequence[Order]) -> list[Tensor]:
        return launch(nodes, orders, self.device)

    def view_memory(self, array: Tensor, shape: Sequence[int], strides: Sequence[int], offset: int) -> Tensor:
        return array.as_strided(shape, strides, offset)

    def is_at_home(self) -> bool:
        """Whether PyTorch is in the state that the call began in, so that a step can be put off."""
        return torch.is_inference_mode_enabled() == self._is_inferring and not (
            self.hooks or is_intercepted()
        )

    def follow_stream(self) -> None:
        """Queues what is pending on its own stream, if the traced code has made another current."""
        if (stream := streams.current(self.device)) != self.stream:
            self.flush()
            self.stream = stream

    def joins(self, runner: object) -> bool:
        is_ours = getattr(runner, "__module__", "").startswith(str(__package__))
        return is_ours and self.is_listening and self.is_at_home()

    def expr(self, tensor: Any) -> Expr:
        """The node for the present value of a tensor."""
        self.operands.append(tensor)
        if type(tensor) is Pending:
            standin = tensor._standin
            if standin is None or standin._trace is not self:
                raise Unsupported
            return standin._expr if standin._base is None else self.derive(standin)
        if known := self._sources.get(id(tensor)):
            return known[1]
        if not (is_plain(tensor) and tensor.dtype in TRACED):
            raise Unsupported
        if tensor.device != self.device and not is_host_scalar(tensor):
            raise Unsupported
        memory = read_memory(tensor)
        if self.is_exposed(memory) or self._has_numpy_alias(tensor):
            return source(tensor.clone(), self.device)
        is_plain_input = tensor.dim() and not tensor.requires_grad
        self._sources[id(tensor)] = (
            tensor,
            (node := memory if is_plain_input else source(tensor, self.device)),
        )
        return node

    @cached_property
    def _reach(self) -> Reach:
        return survey([it for it in leaves(self._roots) if not isinstance(it, Tensor)], 0)

    def _has_numpy_alias(self, tensor: Tensor) -> bool:
        """Whether the function could write to it through NumPy. Memory that they share cannot be resized."""
        if not tensor.is_cpu or (storage := tensor.untyped_storage()).resizable():
            return False
        return self._reach.overlaps(torch.empty(0, dtype=torch.uint8, device="cpu").set_(storage).numpy())

    def derive(self, standin: Standin) -> Expr:
        """After a write, autograd takes every view from the base itself."""
        if standin.time < standin._base.time:
            self._give_view(standin, views.node_of_view(standin))
        return standin.node

    def note_saved(self, tensor: Tensor) -> None:
        """Notes that PyTorch would save an operand itself, so that backward needs no copy of it."""
        if id(tensor) in self._sources and is_recording():
            self._saved.add(id(tensor))

    def operand(self, value: Any, dtype: str) -> Expr:
        """A tensor or a real number, in a dtype."""
        if type(value) is float:
            return Expr.number(value, dtype)
        if isinstance(value, Tensor):
            return self.expr(value).cast(dtype)
        number = as_operand(value)
        if not (isinstance(number, float) or (isinstance(number, int) and -(2**63) <= number < 2**63)):
            raise Unsupported
        return Expr.number(number, dtype)

    def promote(self, values: Sequence[Any]) -> torch.dtype:
        if (key := _kinds(values)) not in _promoted:
            operands: list[Any] = list(map(as_operand, values))
            if any(it is None for it in operands) or promote(operands) not in TRACED:
                raise Unsupported
            _promoted[key] = promote(operands)
        return _promoted[key]

    def op(self, name: str, *operands: Any) -> Expr:
        """An op of the table on tensors and numbers, with PyTorch's promotion."""
        if (found := _signatures.get(key := (name, _kinds(operands)))) is None:
            found = _signatures[key] = self._signature(name, operands)
        try:
            return Expr.apply(name, *map(self.operand, operands, found[0])).cast(found[1])
        except ValueError as error:  # As in `broadcasting`.
            raise Unsupported from error

    def _signature(self, name: str, operands: Sequence[Any]) -> tuple[list[str], str]:
        promoting = [
            it for it, kind in zip(operands, KINDS[name], strict=False) if kind in ("real", "complex")
        ]
        *dtypes, result = signature(name, self.promote(promoting), torch.get_default_dtype())
        if len(dtypes) != len(operands):
            raise Unsupported
        if result in _HALVES:
            # Beside a half type, a number keeps 32 bits unless it is only compared.
            dtypes = ["float32" if it in _HALVES else it for it in dtypes]
        return dtypes, result

    def _stamp(self, standin: Standin, node: Expr) -> Expr:
        """The node as a tensor's own: autograd may have to stop at it."""
        standin.time = self.clock = self.clock + 1
        if not node.varies:
            return node
        return node.variable() if is_recording() else node.detached()

    def _give_view(self, standin: Standin, node: Expr) -> None:
        standin.time = self.clock = self.clock + 1
        standin.node = node.variable() if node.varies and not standin.is_detached else node.detached()

    def tensor(self, node: Expr, order: Order = None) -> Pending:
        """A new tensor with this value."""
        if (dtype := DTYPES[node.dtype_name]) not in TRACED:
            raise Unsupported
        standin, shape = self.lazy(node, False, order), node.shape
        standin._expr = self._stamp(standin, node)
        return pending_for(standin, shape, views.dense_strides(shape, order), 0, dtype, self.device)

    def take_view(self, parent: Pending, take: Callable[[Tensor], Tensor], detaches: bool = False) -> Tensor:
        """What `take` gives of a pending tensor: a view, the tensor itself, or a reshaped copy."""
        node, owner = self.expr(parent), parent._standin
        if node.varies and not (detaches or is_recording()):
            raise Unsupported  # Such a view needs a gradient, and yet has no history.
        whole = torch.empty_strided(parent.shape, parent.stride(), device="meta")
        if (part := take(whole)) is whole:
            return parent
        if not torch._C._is_alias_of(part, whole):  # type: ignore[attr-defined]
            return self.tensor(node.reshape(part.shape))
        shape, strides = part.shape, part.stride()
        offset = int(parent.storage_offset() + part.storage_offset())
        standin = self.view(views.base_of(owner), views.phantom(shape, strides, offset))
        standin.parent, standin.take = parent, take
        standin.is_detached = detaches or (owner._base is not None and owner.is_detached)
        # The value comes by way of the parent, whose hooks must see this use.
        if not whole.is_contiguous():
            part = take(torch.empty(parent.shape, device="meta"))
        self._give_view(standin, views.window(node, shape, part.stride(), int(part.storage_offset())))
        standin.born = standin.time
        return pending_for(standin, shape, strides, offset, parent.dtype, self.device)

    def write(self, target: Pending, node: Expr) -> None:
        """Gives a pending tensor a value of its dtype and shape, which was made from `operands`."""
        standin = target._standin
        base = views.base_of(standin)
        if base._expr.varies and not is_recording():
            raise Unsupported  # The value changes, and its history does not.
        if base is not standin and (standin.is_detached or (0 in target.stride() and node.size)):
            raise Unsupported
        for other in self.operands:
            if (
                type(other) is Pending
                and views.base_of(other._standin) is base
                and _place(other) != _place(target)
            ):
                raise Unsupported  # PyTorch refuses some overlaps, and reads others as it writes.
        views.write(standin, node)
        base._expr = self._stamp(base, base._expr)

    def flush(self, most: float = math.inf) -> None:
        """Computes the pending tensors together, and makes each a plain tensor with its own history."""
        # The pairs keep the tensors alive.
        waiting = {
            it: tensor for it in self.live() if it._array is None and (tensor := it.tensor()) is not None
        }
        if waiting:
            was_listening, self.is_listening = self.is_listening, False
            try:
                with (
                    torch._C.DisableTorchFunction(),
                    torch._C._InferenceMode(self._is_inferring),
                    streams.using(self.stream, self.device),
                ):
                    self._settle(waiting)
            finally:
                self.is_listening = was_listening
        self.clock = 0
        self._sources.clear()
        self._saved.clear()

    def _settle(self, waiting: dict[Standin, Pending]) -> None:
        nodes = {it: it._expr if it._base is None else self.derive(it) for it in waiting}
        varying = [it for it, node in nodes.items() if node.varies]
        pieces = (
            Program.split([nodes[it] for it in varying], [waiting[it] for it in varying]) if varying else []
        )
        piece_of, linker = dict(zip(varying, pieces, strict=True)), Linker(self._saved)
        super().flush()
        self.is_computing = True
        # An update in place can make a tensor depend on a younger one.
        for standin in sorted(waiting, key=attrgetter("time")):
            value = standin._array if standin._base is None else self._retake(standin)
            if standin._base is None and standin in piece_of:
                value = linker.link(value, piece_of[standin])
            become(waiting[standin], value)
        self.is_computing = False

    def _retake(self, view: Standin) -> Tensor:
        if view.born > view._base.time:
            return view.take(view.parent)
        base, place = view._base._array, view._phantom
        value = self.view_memory(base, place.shape, place.strides, views.offset_of(place))
        return value.detach() if view.is_detached else value


def _place(tensor: Tensor) -> tuple[Any, ...]:
    return tensor.shape, tensor.stride(), tensor.storage_offset()


def broadcasting(build: Callable[..., Expr], *args: Any) -> Expr:
    """One node, whose operands' shapes may not fit. PyTorch then says so, in its own words."""
    try:
        return build(*args)
    except ValueError as error:
        raise Unsupported from error

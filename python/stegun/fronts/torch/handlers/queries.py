"""Questions about a tensor that are no break."""

from functools import partial
from typing import Any

from torch import Tensor

from stegun.fronts.torch.handlers.registry import handles, named
from stegun.fronts.torch.pending import Pending
from stegun.fronts.torch.trace import TorchTrace

# A pending tensor answers these by itself.
METADATA = {
    *named("shape dim ndim size numel __len__ stride storage_offset is_contiguous element_size __hash__"),
    *named("dtype is_floating_point is_complex result_type broadcast_shapes"),
    *named("device layout is_cpu is_cuda is_meta is_nested is_sparse is_conj is_neg _is_zerotensor"),
}


@handles("requires_grad")
def _requires_grad(trace: TorchTrace, input: Tensor) -> bool:
    return trace.expr(input).varies if type(input) is Pending else input.requires_grad


def _checked(name: str, need: str, trace: TorchTrace, input: Tensor, *args: Any) -> Any:
    """None of these has a gradient to lose."""
    trace.expr(input)
    if type(input) is Pending:
        trace.check(input._standin, need)
    return getattr(input, name)(*args)


for _name, _need in {"bool": "a truth value", "int": "an integer", "format": "text", "repr": "text"}.items():
    handles(f"__{_name}__")(partial(_checked, f"__{_name}__", f"needs {_need}"))

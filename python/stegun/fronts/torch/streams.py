"""PyTorch's CUDA streams. A step that is put off still belongs on the one that was current for it."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from operator import attrgetter
from typing import Any

import torch

from stegun._core import Gate
from stegun.core import cuda
from stegun.core.gates import gate_on

# A stream's id, and its device's index and type.
Stream = tuple[int, int, int]

# Each waits for a stream, records its progress, or starts work that no mode hears of.
_OBSERVERS = """cuda.synchronize accelerator.synchronize cuda.Stream.synchronize cuda.Stream.query
cuda.Event.record cuda.Stream.record_event cuda.CUDAGraph.capture_begin cuda.CUDAGraph.capture_end
cuda.CUDAGraph.replay Stream.synchronize Stream.query Stream.record_event Stream.wait_stream Event.record"""


def current(device: torch.device) -> Stream | None:
    return torch._C._cuda_getCurrentStream(device.index) if device.type == "cuda" else None


def using(stream: Stream | None, device: torch.device) -> AbstractContextManager[Any]:
    if stream is None or stream == current(device):
        return nullcontext()
    names = ("stream_id", "device_index", "device_type")
    return torch.cuda.stream(torch.cuda.Stream(**dict(zip(names, stream, strict=True))))


@cache
def gates() -> list[Gate]:
    """Those that a trace on a GPU opens."""
    paths = [path for path in _OBSERVERS.split() if hasattr(torch, path.partition(".")[0])]
    return [gate_on(attrgetter(path)(torch), cuda.before_observing) for path in paths]

"""What the fronts for PyTorch and CuPy need to run on a GPU."""

import re
from collections.abc import Callable
from functools import cache
from importlib import metadata
from typing import Any

from stegun import _core
from stegun.core.trace import is_held

# A GPU's number, a stream's handle, and a function that gives so many new bytes: their address and owner.
Queue = tuple[int, int, Callable[[int], tuple[int, Any]]]

# The wheels of NVRTC, newest first. PyTorch's CUDA builds for Linux depend on one of them.
_WHEELS = ("nvidia-cuda-nvrtc", "nvidia-cuda-nvrtc-cu12")
# Not its builtins, or the `.alt` builds that some versions have beside it.
_LIBRARY = re.compile(r"libnvrtc\.so[.\d]*|nvrtc64_\d+_0\.dll")


@cache
def offer_compilers() -> None:
    """Tells the extension of the copies of NVRTC that pip installed. They are not on the loader's path."""
    for distribution in (it for name in _WHEELS for it in metadata.distributions(name=name)):
        for file in distribution.files or ():
            if _LIBRARY.fullmatch(file.name):
                _core.cuda_offer_compiler(str(file.locate()))


def queue(index: int, stream: int, allocate: Callable[[int], Any], address: Callable[[Any], int]) -> Queue:
    """A queue that frees each temporary once its last use is queued.

    That may be before the GPU has used it: the allocators reuse memory only for later work on the stream.
    """
    offer_compilers()
    return index, stream, lambda size: (address(memory := allocate(size)), memory)


def before_observing(*_: Any) -> Any:
    """An interceptor that queues what is pending, for a call that waits for a stream or marks a point."""
    if (trace := _core.running()) is not None and not trace.is_computing:
        trace.flush()
    return NotImplemented


def before_switching(*_: Any) -> Any:
    """The same for a call that changes the stream. What a derivative holds could not stay on its own."""
    trace = _core.running()
    if trace is not None and trace.holding and (held := list(filter(is_held, trace.live()))):
        trace.note_break("a change of stream", held)
    return before_observing()

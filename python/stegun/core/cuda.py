"""What the fronts for PyTorch and CuPy need to run on a GPU."""

import ctypes
import re
from collections.abc import Callable
from functools import cache
from importlib import metadata
from typing import Any

# A GPU's number, a stream's handle, and a function that gives the address of so many new bytes.
Queue = tuple[int, int, Callable[[int], int]]

# Not the `.alt` builds that some versions have beside them.
_LIBRARY = re.compile(r"(lib)?nvrtc[^.]*\.(dll|so[.\d]*)")


@cache
def load_compiler() -> None:
    """Loads the `cuda` extra's NVRTC, if it is installed. It is not on the loader's path."""
    for distribution in metadata.distributions(name="nvidia-cuda-nvrtc"):
        libraries = [file for file in distribution.files or () if _LIBRARY.fullmatch(file.name)]
        # NVRTC opens its builtins by name, which works once they are loaded.
        for file in sorted(libraries, key=lambda file: "builtins" not in file.name):
            ctypes.CDLL(str(file.locate()))


def queue(index: int, stream: int, allocate: Callable[[int], Any], address: Callable[[Any], int]) -> Queue:
    """A queue that holds its temporaries until it is dropped.

    That may be before the GPU has used them: the allocators reuse memory only for later work on the stream.
    """
    load_compiler()
    held = []

    def scratch(size: int) -> int:
        held.append(allocate(size))
        return address(held[-1])

    return index, stream, scratch

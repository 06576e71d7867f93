"""PyTorch's own routine for the products in a plan, on its own threads."""

import numpy as np
import torch

from stegun.core.host import Host

# Up to this many elements in all, NumPy has the product before the arrays would be tensors.
_SMALL = 1 << 14


def _tensor(array: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(array.copy() if min(array.strides) < 0 else array)


class _Host(Host):
    def multiply(self, out: np.ndarray, a: np.ndarray, b: np.ndarray) -> None:
        if a.size + b.size + out.size <= _SMALL:
            return super().multiply(out, a, b)
        with torch._C.DisableTorchFunction(), torch._C._DisableAutocast():
            _tensor(out).copy_(_tensor(a) @ _tensor(b))


HOST = _Host()

"""The fixtures that put a test's data on the GPU. The project's own tests replace them, to need none."""

import pytest
import torch
from torch.utils._pytree import tree_map_only


@pytest.fixture
def gpu():
    """Calls a function with its tensors on the GPU, in the same layouts, and brings the results back."""
    if not torch.cuda.is_available():
        pytest.skip("no GPU")

    def there(tensor):
        storage = tensor.untyped_storage().cuda()
        moved = torch.empty(0, dtype=tensor.dtype, device="cuda")
        return moved.set_(storage, tensor.storage_offset(), tensor.shape, tensor.stride())

    def call(function, *args):
        return tree_map_only(
            torch.Tensor, torch.Tensor.cpu, function(*tree_map_only(torch.Tensor, there, args))
        )

    return call


@pytest.fixture
def transfer():
    """The functions from a NumPy array to a CuPy one, and back."""
    cupy = pytest.importorskip("cupy")
    return cupy.asarray, cupy.asnumpy

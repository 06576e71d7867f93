"""How each function of PyTorch's is traced. Importing a module here registers its handlers."""

from stegun.fronts.torch.handlers import (  # noqa: F401
    activations,
    conversions,
    elementwise,
    queries,
    reductions,
    updates,
    views,
)
from stegun.fronts.torch.handlers.queries import METADATA
from stegun.fronts.torch.handlers.registry import HANDLERS

__all__ = ["HANDLERS", "METADATA"]

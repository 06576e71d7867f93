"""How each function of PyTorch's is traced. Importing a module here registers its handlers."""

from stegun.fronts.torch.handlers import (  # noqa: F401
    activations,
    contractions,
    conversions,
    elementwise,
    indexing,
    joins,
    losses,
    queries,
    reductions,
    sequences,
    updates,
    views,
)
from stegun.fronts.torch.handlers.contractions import HOSTED
from stegun.fronts.torch.handlers.queries import METADATA
from stegun.fronts.torch.handlers.registry import HANDLERS

__all__ = ["HANDLERS", "HOSTED", "METADATA"]

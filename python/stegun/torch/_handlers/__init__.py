"""How each function of PyTorch's is traced. Importing a module here registers its handlers."""

from stegun.torch._handlers import conversions, elementwise, reductions, updates, views  # noqa: F401
from stegun.torch._handlers.registry import HANDLERS, METADATA, SPELLED_OUT, spells_out

__all__ = ["HANDLERS", "METADATA", "SPELLED_OUT", "spells_out"]

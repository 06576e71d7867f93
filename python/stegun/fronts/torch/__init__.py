"""`fuse` on tensors: PyTorch's names, promotion and layouts, with autograd around the fused loops."""

from stegun.core.extras import require

require("torch")

from stegun.fronts.torch.running import run

__all__ = ["run"]

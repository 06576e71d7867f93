"""Runs NumPy and SciPy code on lazy stand-ins, and computes the graph that they record."""

from stegun.fusing.composites import log_softmax, logsumexp, softmax
from stegun.fusing.fused import Explanation, Fused, fuse
from stegun.fusing.gradients import grad, value_and_grad
from stegun.fusing.trace import BreakError

__all__ = [
    "BreakError",
    "Explanation",
    "Fused",
    "fuse",
    "grad",
    "log_softmax",
    "logsumexp",
    "softmax",
    "value_and_grad",
]

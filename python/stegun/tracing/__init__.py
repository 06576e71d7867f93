"""Builds a typed graph from a NumPy function ahead of time, with no data.

*Encrypted* is a label that follows the data, as a homomorphic compiler needs from its front end. It encrypts
nothing.
"""

from stegun.tracing.graph import Graph, Node
from stegun.tracing.tracer import trace
from stegun.tracing.values import (
    ClearScalar,
    ClearTensor,
    EncryptedScalar,
    EncryptedTensor,
    Float,
    Integer,
    Value,
)

__all__ = [
    "ClearScalar",
    "ClearTensor",
    "EncryptedScalar",
    "EncryptedTensor",
    "Float",
    "Graph",
    "Integer",
    "Node",
    "Value",
    "trace",
]

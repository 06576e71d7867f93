"""Builds a typed graph from a NumPy function ahead of time, with no data, and lowers it to a circuit.

*Encrypted* is a label that follows the data. Graphs and circuits run on plain values here, and the separate
package `stegun_fhe` runs a circuit on ciphertexts.
"""

from stegun.tracing.circuit import Circuit, lower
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
    "Circuit",
    "ClearScalar",
    "ClearTensor",
    "EncryptedScalar",
    "EncryptedTensor",
    "Float",
    "Graph",
    "Integer",
    "Node",
    "Value",
    "lower",
    "trace",
]

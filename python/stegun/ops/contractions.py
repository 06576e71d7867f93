"""Sums of products of arrays with one dtype. They raise `ValueError` for shapes that do not fit."""

import itertools
import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from stegun import _core
from stegun._core import Expr
from stegun.core.views import dense_strides
from stegun.ops.arranging import entry, expanded, permuted, stack


def matmul(a: Expr, b: Expr) -> Expr:
    """Stacks of matrices, of which either may be a vector instead."""
    if not (a.shape and b.shape):
        raise ValueError("a matrix product needs operands with axes")
    if len(a.shape) == len(b.shape) == 1:
        return a.dot(b)
    product = _core.matmul(a if a.shape[1:] else expanded(a, 0), b if b.shape[1:] else expanded(b, 1))
    *leading, rows, columns = product.shape
    return product.reshape([*leading, *[rows][: len(a.shape) - 1], *[columns][: len(b.shape) - 1]])


class _Term(NamedTuple):
    node: Expr
    labels: list[Hashable]

    @property
    def lengths(self) -> dict[Hashable, int]:
        return dict(zip(self.labels, self.node.shape, strict=True))

    def grouped(self, *groups: Sequence[Hashable]) -> Expr:
        """With an axis for each group of labels. A label that it lacks has length 1."""
        order = [self.labels.index(it) for group in groups for it in group if it in self.labels]
        lengths = self.lengths
        return permuted(self.node, order).reshape(
            [math.prod(lengths.get(it, 1) for it in group) for group in groups]
        )

    def aligned(self, labels: Sequence[Hashable]) -> Expr:
        return self.grouped(*([it] for it in labels))

    def summed(self, kept: set[Hashable]) -> "_Term":
        axes = [axis for axis, label in enumerate(self.labels) if label not in kept]
        return (
            _Term(self.node.reduce("sum", axes, False), [it for it in self.labels if it in kept])
            if axes
            else self
        )


def _distinct(node: Expr, labels: Sequence[Hashable], lengths: dict[Hashable, int]) -> _Term:
    """The diagonal of the axes that share a label. An axis that only broadcasts is dropped."""
    strides: dict[Hashable, int] = {}
    for label, length, stride in zip(labels, node.shape, dense_strides(node.shape), strict=True):
        if length == lengths[label]:
            strides[label] = strides.get(label, 0) + stride
        elif length != 1 or labels.count(label) > 1:
            raise ValueError(f"the axes labelled {label!r} have lengths {length} and {lengths[label]}")
    if len(strides) < len(labels):
        node = node.view([lengths[it] for it in strides], 0, list(strides.values()))
    return _Term(node, list(strides))


def _contracted(a: _Term, b: _Term, kept: set[Hashable]) -> _Term:
    shared = [it for it in a.labels if it in b.labels]
    stacked, inner = [it for it in shared if it in kept], [it for it in shared if it not in kept]
    rows, columns = ([it for it in term.labels if it not in shared] for term in (a, b))
    if not (inner and (rows or columns)):
        larger, smaller = (a, b) if a.node.size >= b.node.size else (b, a)
        labels = list(dict.fromkeys(larger.labels + smaller.labels))
        return _Term(a.aligned(labels) * b.aligned(labels), labels).summed(kept)
    singly, labels = [[it] for it in stacked], stacked + rows + columns
    product = _core.matmul(a.grouped(*singly, rows, inner), b.grouped(*singly, inner, columns))
    return _Term(product.reshape(list(map((a.lengths | b.lengths).__getitem__, labels))), labels)


def contract(nodes: Sequence[Expr], labels: Sequence[Sequence[Hashable]], result: Sequence[Hashable]) -> Expr:
    """Einstein's sum, two operands at a time: each time those whose result is smallest."""
    lengths: dict[Hashable, int] = {}
    for node, own in zip(nodes, labels, strict=True):
        lengths |= {it: length for it, length in zip(own, node.shape, strict=True) if lengths.get(it, 1) == 1}
    if len(set(result)) < len(result) or not lengths.keys() >= set(result):
        raise ValueError("each label of the result must be an operand's, and come once")
    terms = [_distinct(node, own, lengths) for node, own in zip(nodes, labels, strict=True)]

    def needed_beyond(*places: int) -> set[Hashable]:
        return set(result).union(*(term.labels for at, term in enumerate(terms) if at not in places))

    def size(pair: tuple[int, int]) -> int:
        return math.prod(
            lengths[it] for it in needed_beyond(*pair) & {*terms[pair[0]].labels, *terms[pair[1]].labels}
        )

    terms = [term.summed(needed_beyond(at)) for at, term in enumerate(terms)]
    while len(terms) > 1:
        first, second = min(itertools.combinations(range(len(terms)), 2), key=size)
        terms[first] = _contracted(terms[first], terms[second], needed_beyond(first, second))
        del terms[second]
    return terms[0].aligned(result)


def einsum(subscripts: str, nodes: Sequence[Expr], *, sums_ellipsis: bool = False) -> Expr:
    """The axes of an ellipsis are labelled by numbers, from the last."""
    given, arrow, wanted = subscripts.replace(" ", "").partition("->")

    def parsed(text: str, rank: int) -> list[Hashable]:
        before, dots, after = text.partition("...")
        if not all(it.isascii() and it.isalpha() for it in before + after):
            raise ValueError(f"{subscripts!r} has a subscript that is not a letter")
        return [*before, *(range(rank - len(before + after), 0, -1) if dots else ()), *after]

    labels = [parsed(text, len(node.shape)) for text, node in zip(given.split(","), nodes, strict=True)]
    dotted = len({it for own in labels for it in own if type(it) is int})
    if not arrow:
        wanted = "..." + "".join(sorted(it for it in given if it.isalpha() and given.count(it) == 1))
    elif dotted and "..." not in wanted and not sums_ellipsis:
        raise ValueError("the result has no ellipsis for the operands' other axes")
    return contract(nodes, labels, parsed(wanted, dotted + len(wanted.replace("...", ""))))


def tensordot(a: Expr, b: Expr, of_a: Sequence[int], of_b: Sequence[int]) -> Expr:
    is_repeated = len(set(of_a)) < len(of_a) or len(set(of_b)) < len(of_b)
    if is_repeated or [a.shape[axis] for axis in of_a] != [b.shape[axis] for axis in of_b]:
        raise ValueError(
            f"shapes {a.shape} and {b.shape} do not contract along {list(of_a)} and {list(of_b)}"
        )
    left, rank = list(range(len(a.shape))), len(a.shape)
    right = [of_a[of_b.index(axis)] if axis in of_b else rank + axis for axis in range(len(b.shape))]
    return contract([a, b], [left, right], [it for it in left + right if it not in of_a])


def cross(a: Expr, b: Expr) -> Expr:
    """Of vectors with three elements, along the last axis."""
    if a.shape[-1:] != (3,) or b.shape[-1:] != (3,):
        raise ValueError("a cross product needs vectors with three elements")
    u, v = ([entry(x, len(x.shape) - 1, at) for at in range(3)] for x in (a, b))
    parts = [u[at - 2] * v[at - 1] - u[at - 1] * v[at - 2] for at in range(3)]
    return stack(parts, len(np.broadcast_shapes(a.shape, b.shape)) - 1)

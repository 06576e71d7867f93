"""Finding and replacing the stand-ins in tuples, lists, dicts and dataclasses."""

from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass
from typing import Any

from stegun._core import StandinBase


def leaves(tree: Any) -> Iterator[Any]:
    """Everything in nested tuples, lists and dicts."""
    if issubclass(type(tree), tuple | list | dict):
        for branch in tree.values() if isinstance(tree, dict) else tree:
            yield from leaves(branch)
    else:
        yield tree


def rebuild(change: Callable[[Any], Any], tree: Any) -> Any:
    """The tree with each leaf changed. A container in which nothing changes is the same object."""
    kind = type(tree)
    if not issubclass(kind, tuple | list | dict):
        return change(tree)
    old = list(tree.values() if isinstance(tree, dict) else tree)
    new = [rebuild(change, branch) for branch in old]
    if all(a is b for a, b in zip(old, new, strict=True)):
        return tree
    if isinstance(tree, dict):
        return dict(zip(tree, new, strict=True))
    return _like(tree, new)


def _like(sequence: Any, items: list[Any]) -> Any:
    return sequence._make(items) if hasattr(sequence, "_make") else type(sequence)(items)


def make_real(tree: Any, seen: set[int]) -> Any:
    """Puts each stand-in's value in its place. Mutable containers keep their identity."""
    if isinstance(tree, StandinBase):
        return tree if tree._trace.is_open else tree._real()
    if isinstance(tree, tuple):
        items = [make_real(branch, seen) for branch in tree]
        return tree if all(a is b for a, b in zip(tree, items, strict=True)) else _like(tree, items)
    if (isinstance(tree, list | dict) or is_dataclass(type(tree))) and id(tree) not in seen:
        seen.add(id(tree))
        put: Any = type(tree).__setitem__ if isinstance(tree, list | dict) else object.__setattr__
        for key, branch in _branches(tree):
            if (real := make_real(branch, seen)) is not branch:
                put(tree, key, real)
    return tree


def _branches(tree: Any) -> list[tuple[Any, Any]]:
    if isinstance(tree, list | dict):
        return list(tree.items() if isinstance(tree, dict) else enumerate(tree))
    return [(field.name, getattr(tree, field.name, None)) for field in fields(tree)]

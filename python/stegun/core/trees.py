"""Nested tuples, lists, dicts and dataclasses, as arguments and results have them."""

import copy
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from stegun._core import ArrayStandin, ScalarStandin

_NUMBERS = frozenset((bool, int, float, complex))
# Asking a class for an attribute that it lacks is slow.
_LEAVES = frozenset((*_NUMBERS, str, type(None), np.ndarray, np.float64, ArrayStandin, ScalarStandin))
_PLAIN = (tuple, list, dict)


def is_container(value: Any) -> bool:
    kind = type(value)
    return kind not in _LEAVES and (issubclass(kind, _PLAIN) or hasattr(kind, "__dataclass_fields__"))


def is_numbers(value: Any) -> bool:
    """Whether the value is a list or tuple of Python's numbers, which may be too long to walk."""
    return type(value) in (list, tuple) and _NUMBERS.issuperset(map(type, value))


def branches(container: Any) -> dict[Any, Any]:
    """What a container holds, by index, key or field."""
    if isinstance(container, dict):
        return dict(container)
    if is_dataclass(container):
        return {
            it.name: getattr(container, it.name) for it in fields(container) if hasattr(container, it.name)
        }
    return dict(enumerate(container))


def put(container: Any, key: Any, value: Any) -> None:
    """Sets one branch of a container that is not a tuple, even of a frozen dataclass."""
    if isinstance(container, list | dict):
        container[key] = value
    else:
        object.__setattr__(container, key, value)


def with_branches(container: Any, changed: dict[Any, Any]) -> Any:
    """A copy of a container, with some of its branches changed."""
    if isinstance(container, tuple):
        items = [changed.get(index, item) for index, item in enumerate(container)]
        result = tuple.__new__(type(container), items)
        getattr(result, "__dict__", {}).update(getattr(container, "__dict__", {}))
        return result
    result = copy.copy(container)
    for key, value in changed.items():
        put(result, key, value)
    return result


def leaves(tree: Any) -> Iterator[Any]:
    """Everything that is no container. One that holds itself is entered once."""
    path: list[tuple[int, Iterator[Any]]] = [(0, iter((tree,)))]
    while path:
        for branch in path[-1][1]:
            if not is_container(branch):
                yield branch
            elif all(id(branch) != entered for entered, _ in path):
                items = branch if type(branch) in (tuple, list) else branches(branch).values()
                path.append((id(branch), iter(items)))
                break
        else:
            path.pop()


def rebuild(change: Callable[[Any], Any], tree: Any, path: tuple[int, ...] = ()) -> Any:
    """The tree with each leaf changed. A container in which nothing changes is the same object."""
    if not is_container(tree):
        return change(tree)
    if id(tree) in path:
        return tree
    path += (id(tree),)
    changed = {
        key: new
        for key, branch in branches(tree).items()
        if (new := rebuild(change, branch, path)) is not branch
    }
    return with_branches(tree, changed) if changed else tree

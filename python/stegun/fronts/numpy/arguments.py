"""The arguments of a call, with stand-ins for the arrays that are in them at any depth."""

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import is_dataclass
from numbers import Number
from typing import Any

import numpy as np

from stegun._core import Reach, StandinBase
from stegun.core import trees
from stegun.core.frames import name_of
from stegun.fronts.numpy.capture.reach import survey

_MAX_DEPTH = 16
# Arguments that the function is meant to take as they are, with nothing to fuse.
_PLAIN = (Number, np.generic, str, bytes, range, type(None))


def _can_copy(value: Any) -> bool:
    kind = type(value)
    if kind in (tuple, list, dict, OrderedDict, defaultdict):
        return not trees.is_numbers(value)
    return (issubclass(kind, tuple) and hasattr(kind, "_fields")) or (
        is_dataclass(kind) and trees.is_container(value)
    )


def _state(container: Any) -> dict[Any, Any]:
    """Its branches, and any other attributes of a dataclass."""
    return trees.branches(container) | (
        vars(container) if is_dataclass(container) and hasattr(container, "__dict__") else {}
    )


class Arguments:
    """Finds the arrays, and surveys everything else.

    The function gets a copy of a container that holds an array, since other threads may be using the
    original, and `restore` carries its changes back. One that it could tell from a copy is passed as it is.
    """

    def __init__(
        self, trace: Any, function: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]
    ) -> None:
        self._trace, self._given = trace, (*args, *kwargs.values())
        self._names = list(kwargs)
        self._kept: set[int] = set()
        # Each copy, its original, and what that held.
        self.copies: list[tuple[Any, Any, dict[Any, Any]]] = []
        while True:
            self._arrays: dict[int, Any] = {}
            self._containers: dict[int, Any] = {}
            self.roots = [function]
            for value in self._given:
                self._find(value, 0)
            trace.largest = max((trace.size_of(it) for it in self._arrays.values()), default=0)
            self.reach: Reach = survey(self.roots, trace.largest)
            shared = [key for key, container in self._containers.items() if self.reach.includes(container)]
            if not shared:
                break
            self._kept.update(shared)

    def _find(self, value: Any, depth: int) -> bool:
        """Sorts a value into the arrays, the containers to copy or the roots. Says if it has an array."""
        if id(value) in self._arrays or id(value) in self._containers:
            return True
        if isinstance(value, StandinBase) and not value._trace.is_open:
            value = value._trace.real(value)
        if self._trace.size_of(value) is not None:
            self._arrays[id(value)] = value
            return True
        if depth < _MAX_DEPTH and id(value) not in self._kept and _can_copy(value):
            self._kept.add(id(value))  # In case it holds itself.
            found = [self._find(branch, depth + 1) for branch in _state(value).values()]
            self._kept.remove(id(value))
            if any(found):
                self._containers[id(value)] = value
                self.roots.append(type(value))
                return True
        if not (issubclass(type(value), _PLAIN) or trees.is_numbers(value)):
            self.roots.append(value)
        return False

    def obstacle(self) -> str | None:
        """Why nothing can be fused, if there is no array but there is something that may hold one."""
        others = [it for it in self.roots[1:] if not (callable(it) and not hasattr(it, "__array__"))]
        if self._arrays or all(issubclass(type(it), _PLAIN) for it in trees.leaves(others)):
            return None
        kinds = dict.fromkeys(name_of(type(it)).removeprefix("builtins.") for it in others)
        return f"a call with nothing to fuse: no argument is a plain array, though it has {', '.join(kinds)},"

    @property
    def has_arrays(self) -> bool:
        return bool(self._arrays)

    def traced(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        arrays = list(self._arrays.values())
        substitutes = dict(zip(self._arrays, self._trace.hold_arguments(arrays, self.reach), strict=True))
        # A container is found after those that it holds.
        for key, container in self._containers.items():
            state = _state(container)
            changed = {name: substitutes[id(it)] for name, it in state.items() if id(it) in substitutes}
            substitutes[key] = trees.with_branches(container, changed)
            self.copies.append((substitutes[key], container, state))
        values = [substitutes.get(id(value), value) for value in self._given]
        count = len(values) - len(self._names)
        return tuple(values[:count]), dict(zip(self._names, values[count:], strict=True))

    def restore(self, realise: Callable[[Any], Any]) -> None:
        """Makes in each container the changes that the function made in its copy."""
        for copy, original, before in self.copies:
            if isinstance(copy, tuple):
                continue
            after = {key: realise(value) for key, value in _state(copy).items()}
            if isinstance(original, list):
                if len(after) != len(before) or any(after[at] is not before[at] for at in after):
                    original[:] = after.values()
                continue
            for key in before.keys() - after.keys():
                original.pop(key, None) if isinstance(original, dict) else object.__delattr__(original, key)
            for key, value in after.items():
                if key not in before or before[key] is not value:
                    trees.put(original, key, value)
            if isinstance(original, dict) and list(after) != [key for key in original if key in after]:
                for key in after:
                    original[key] = original.pop(key)

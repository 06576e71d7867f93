"""Real values in the place of stand-ins once a call is over: in its result, and wherever it left one."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import CellType, MemberDescriptorType
from typing import Any

from stegun.core import trees
from stegun.fronts.numpy.capture.reach import holders

# Gives the real value for a stand-in or for a copy of a container, and any other value as it is.
Replace = Callable[[Any], Any]


def realise(value: Any, replace: Replace, seen: set[int]) -> Any:
    """A tree with real values in it. Containers that can be changed keep their identity."""
    if (real := replace(value)) is not value or not trees.is_container(value):
        return real
    if trees.is_numbers(value) or id(value) in seen:
        return value
    is_tuple = isinstance(value, tuple)
    if not is_tuple:
        seen.add(id(value))
    changed = {
        key: new
        for key, old in trees.branches(value).items()
        if (new := realise(old, replace, seen)) is not old
    }
    if is_tuple:
        return trees.with_branches(value, changed) if changed else value
    for key, new in changed.items():
        trees.put(value, key, new)
    return value


def _replace_in(holder: Any, replace: Replace) -> None:
    if isinstance(holder, dict | list | deque):
        items = list(holder.items() if isinstance(holder, dict) else enumerate(holder))
        for key, old in items:
            if (new := replace(old)) is not old:
                holder[key] = new
    elif isinstance(holder, CellType):
        holder.cell_contents = replace(holder.cell_contents)
    elif isinstance(holder, type):
        for name, old in list(vars(holder).items()):
            if (new := replace(old)) is not old:
                setattr(holder, name, new)
    if not isinstance(holder, type):
        with suppress(AttributeError):
            _replace_in(object.__getattribute__(holder, "__dict__"), replace)
        for slot in (it for kind in type(holder).__mro__ for it in vars(kind).values()):
            if type(slot) is MemberDescriptorType:
                # A slot may be empty, or read-only.
                with suppress(AttributeError):
                    if (new := replace(old := slot.__get__(holder))) is not old:
                        slot.__set__(holder, new)


def replace_kept(roots: Sequence[Any], kept: Sequence[Any], replace: Replace) -> None:
    """Replaces the values that are kept, in every variable, attribute and container that the roots reach."""
    rebuilt: dict[int, tuple[Any, Any]] = {}

    def replace_any(value: Any) -> Any:
        return rebuilt[id(value)][1] if id(value) in rebuilt else replace(value)

    while kept:
        found, kept = holders(roots, kept), []
        for holder in found:
            _replace_in(holder, replace_any)
            # A tuple cannot be changed, so another takes its place in turn.
            if isinstance(holder, tuple) and id(holder) not in rebuilt:
                rebuilt[id(holder)] = holder, realise(holder, replace_any, set())
                kept = [*kept, holder]

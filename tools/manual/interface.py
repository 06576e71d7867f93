"""The Python reference, from the docstrings."""

import inspect
from collections.abc import Iterator
from functools import cached_property
from types import ModuleType
from typing import Any

import stegun

from .functions import GENERATED, bare_signature

_INTRODUCTION = f"""\
# Python reference

{GENERATED}

The functions of `stegun.special` have [a reference of their own](reference.md).
[`stegun.torch`](pytorch.md#steguntorch) and [`stegun.jax`](neighbours.md#jax) have them too.
[`stegun_fhe`](encryption.md) is a separate package.
"""


def _members(kind: type) -> Iterator[str]:
    for name, member in vars(kind).items():
        is_property = isinstance(member, property | cached_property)
        is_public = name == "__call__" or not name.startswith("_")
        if (is_property or inspect.isroutine(member)) and is_public and member.__doc__:
            signature = "" if is_property else bare_signature(getattr(kind, name))
            yield f"- `{name}{signature}`: {' '.join(member.__doc__.split())}"


def _entry(name: str, value: Any, level: str = "###") -> str:
    if not inspect.isclass(value):
        return f"{level} `{name}{bare_signature(value)}`\n\n{inspect.getdoc(value)}\n"
    # The others are made by a function, or raised.
    is_made_by_users = name in ("custom_jvp", "Integer", "Float")
    title = f"{level} `class {name}{bare_signature(value) if is_made_by_users else ''}`"
    return "\n\n".join(filter(None, [title, inspect.getdoc(value), "\n".join(_members(value))])) + "\n"


def _module(module: ModuleType, *results: type) -> str:
    values = {name: getattr(module, name) for name in module.__all__} | {it.__name__: it for it in results}
    entries = [
        _entry(name, it) for name, it in sorted(values.items(), key=lambda it: it[0].lower()) if callable(it)
    ]
    return "\n".join([f"## `{module.__name__}`\n\n{inspect.getdoc(module)}\n", *entries])


def pages() -> dict[str, str]:
    fused = stegun.fuse(abs)
    modules = [_module(stegun, type(fused), type(fused.explain(1))), _module(stegun.tracing)]
    return {"python.md": "\n".join([_INTRODUCTION, *modules])}

"""Whose code a file is."""

import os
import sys
import sysconfig
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

_OURS = os.path.dirname(os.path.dirname(__file__)) + os.sep
_STANDARD = (sysconfig.get_path("stdlib") + os.sep, "<frozen")
_INSTALLED = ("site-packages", "dist-packages")
_IMMUTABLE = 1 << 8

# Installed packages that decorate their own functions, and so are written with stand-ins in mind.
_adopted: set[str] = set()


class Owner(Enum):
    STEGUN = "stegun"
    USER = "user"
    PYTHON = "python"
    LIBRARY = "library"


class Origin(NamedTuple):
    owner: Owner
    # The dotted name of a module that is Python's or a library's.
    module: str = ""

    @property
    def package(self) -> str:
        return self.module.partition(".")[0]


@lru_cache(maxsize=4096)
def of_file(file: str) -> Origin:
    if file.startswith(_OURS):
        # The checks of a GPU ship in the package, and stand for a user's code.
        return Origin(Owner.USER if file.startswith(_OURS + "cuda_check") else Owner.STEGUN)
    parts = _parts(file)
    for at in reversed(range(len(parts) - 1)):
        if parts[at] in _INSTALLED:
            origin = Origin(Owner.LIBRARY, _dotted(parts[at + 1 :]))
            return Origin(Owner.USER) if origin.package in _adopted else origin
    for prefix in _STANDARD:
        if file.startswith(prefix):
            return Origin(Owner.PYTHON, _dotted(_parts(file.removeprefix(prefix).strip(" >"))))
    return Origin(Owner.USER)


def _parts(file: str) -> list[str]:
    """`pathlib` would add a sixth to the time of the import."""
    return os.path.normpath(file).split(os.sep)


def _dotted(parts: list[str]) -> str:
    return ".".join(name for part in parts if (name := part.partition(".")[0]) != "__init__")


def of_module(name: object) -> Origin:
    name = str(name)
    if name.partition(".")[0] in sys.stdlib_module_names and name != "__main__":
        return Origin(Owner.PYTHON, name)
    return of_file(getattr(sys.modules.get(name), "__dict__", {}).get("__file__") or "")


def of_class(kind: type) -> Origin:
    """A class that cannot be changed is compiled, whichever module it names."""
    origin = of_module(kind.__module__)
    return Origin(Owner.LIBRARY) if origin.owner is Owner.USER and kind.__flags__ & _IMMUTABLE else origin


def adopt(file: str) -> bool:
    """Counts the package of a file as the user's from now on. Says whether that changes anything."""
    origin = of_file(file)
    if origin.owner is Owner.LIBRARY:
        _adopted.add(origin.package)
        of_file.cache_clear()
    return origin.owner is Owner.LIBRARY

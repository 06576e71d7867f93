"""The handlers of the NumPy functions that can be traced, by function."""

from collections.abc import Callable
from typing import Any

from stegun.fusing.trace import Handler

HANDLERS: dict[Any, Handler] = {}

# The handlers whose result at each position depends only on the arguments at that position.
ELEMENTWISE: set[Handler] = set()


def handles(*functions: Any) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        HANDLERS.update(dict.fromkeys(functions, handler))
        return handler

    return register


def elementwise(handler: Handler) -> Handler:
    ELEMENTWISE.add(handler)
    return handler

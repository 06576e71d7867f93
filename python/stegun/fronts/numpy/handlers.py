"""The handlers of the NumPy functions that can be traced, by function, and what is known of each."""

from collections.abc import Callable
from typing import Any

from stegun.core.trace import Handler

HANDLERS: dict[Any, Handler] = {}

# Those whose result at each position depends only on the arguments at that position.
ELEMENTWISE: set[Handler] = set()
# Those that lay out their result themselves. For the others, NumPy is asked.
ARRANGING: set[Handler] = set()
# Those that need a trace with a host.
WHOLE: set[Handler] = set()


def handles(*functions: Any) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        HANDLERS.update(dict.fromkeys(functions, handler))
        return handler

    return register


def handles_whole(*functions: Any) -> Callable[[Handler], Handler]:
    return lambda handler: whole(handles(*functions)(handler))


def whole(handler: Handler) -> Handler:
    WHOLE.add(handler)
    return handler


def elementwise(handler: Handler) -> Handler:
    ELEMENTWISE.add(handler)
    return handler


def arranging(handler: Handler) -> Handler:
    ARRANGING.add(handler)
    return handler

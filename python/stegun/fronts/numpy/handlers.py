"""The handlers of the NumPy functions that can be traced, by function, and what is known of each."""

from collections.abc import Callable
from typing import Any, NamedTuple

from stegun.core.trace import Handler

HANDLERS: dict[Any, Handler] = {}

# Those whose result at each position depends only on the arguments at that position.
ELEMENTWISE: set[Handler] = set()
# Those that lay out their result themselves. For the others, NumPy is asked.
ARRANGING: set[Handler] = set()
# Those that need a trace with a host.
WHOLE: set[Handler] = set()

# From this many elements, one of NumPy's routines saves more than handing a step to it costs.
LARGE = 1 << 15


class Handing(NamedTuple):
    """When a handler's call goes straight to NumPy."""

    # Given the real arguments, whether NumPy is the quicker.
    suits: Callable[..., bool]
    # How many of the first arguments are arrays, or lists of them. They must have their elements already.
    arrays: int = 1
    takes_list: bool = False
    may_warn: bool = False


HANDED: dict[Handler | None, Handing] = {}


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

"""Gates, which send the calls of a function to an interceptor first.

A gate is open only while a trace runs, and changes its function in place: see the extension's `gate.rs`. A
call that the interceptor declines goes through to the function's own code, in this thread and in every other.
"""

import inspect
import sys
from collections.abc import Callable
from types import CodeType, FrameType, FunctionType
from typing import Any

from stegun._core import Gate

# Given the calling frame and the arguments, it gives the result, or `NotImplemented` to let it through.
Interceptor = Callable[[FrameType, tuple[Any, ...], dict[str, Any]], Any]

_GATE_SOURCE = """
def enclosing({cells}):
    def gate(*args, **kwargs):
        if False:
            ({cells})
        enter = "ENTER"
        return enter(args, kwargs)
    return gate
"""


def _gate_code(own: CodeType, enter: Callable[..., Any]) -> CodeType:
    """Code that only calls `enter`, and that fits the closure of the function whose own code this is."""
    scope: dict[str, Any] = {}
    cells = [f"cell{index}" for index in range(len(own.co_freevars))]
    exec(_GATE_SOURCE.format(cells=", ".join(cells)), scope)
    code: CodeType = scope["enclosing"](*cells).__code__
    return code.replace(
        co_consts=tuple(enter if constant == "ENTER" else constant for constant in code.co_consts),
        **{name: getattr(own, name) for name in ("co_name", "co_qualname", "co_filename", "co_firstlineno")},
    )


def gate_on(function: Any, intercept: Interceptor) -> Gate:
    if type(function) is not FunctionType:
        return Gate.on_compiled(function, lambda args, kwargs: intercept(sys._getframe(1), args, kwargs))
    own = FunctionType(
        function.__code__, function.__globals__, None, function.__defaults__, function.__closure__
    )
    own.__kwdefaults__ = function.__kwdefaults__

    def enter(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        caller = sys._getframe(1)
        result = intercept(caller.f_back or caller, args, kwargs)
        return own(*args, **kwargs) if result is NotImplemented else result

    signature = None if hasattr(function, "__signature__") else inspect.signature(function)
    return Gate.on_code(function, _gate_code(function.__code__, enter), signature)

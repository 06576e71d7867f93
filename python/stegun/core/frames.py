"""What the stack tells about a step: which call it is, and which line of the user's led to it."""

import dis
import linecache
import os
import sys
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from types import CodeType, FrameType
from typing import Any

from stegun._core import StandinBase
from stegun.core.origins import Owner, of_file


def owner(frame: FrameType) -> Owner:
    return of_file(frame.f_code.co_filename).owner


def outwards(frame: FrameType | None) -> Iterator[FrameType]:
    while frame is not None:
        yield frame
        frame = frame.f_back


def outside() -> Iterator[FrameType]:
    """The frames of the stack that are not stegun's, from the innermost."""
    return (frame for frame in outwards(sys._getframe(1)) if owner(frame) is not Owner.STEGUN)


@lru_cache(maxsize=64)
def _instructions(code: CodeType) -> list[tuple[dis.Instruction, dis.Positions]]:
    return [(step, step.positions) for step in dis.get_instructions(code) if step.positions]


@lru_cache(maxsize=4096)
def _callee(code: CodeType, offset: int) -> tuple[str, ...] | None:
    steps = [pair for pair in _instructions(code) if pair[0].offset <= offset]
    if steps and "CALL" not in steps[-1][0].opname:
        return None
    if not steps or (call := steps[-1][1]).col_offset is None:
        return ()
    # Each prefix of `a.b.c(x)` is an expression that starts where the call does, and ends in a name.
    names: dict[Any, str | None] = {}
    for step, at in steps:
        end = (at.end_lineno, at.end_col_offset)
        if (at.lineno, at.col_offset) == (call.lineno, call.col_offset) and at != call:
            names[end] = step.argval if isinstance(step.argval, str) else names.get(end)
    path = [names[end] for end in sorted(names)]
    return () if None in path else tuple(filter(None, path))


def callee(frame: FrameType) -> tuple[str, ...]:
    """The dotted name that a frame is calling, if it is calling one.

    This reads the source positions and names of instructions, which every Python from 3.11 has.
    """
    return _callee(frame.f_code, frame.f_lasti) or ()


def is_reflected(frame: FrameType, symbol: str, receiver: object, other: object) -> bool:
    """Whether a frame wrote `other <symbol> receiver`, though Python has asked the receiver.

    For `==` and `!=`, which are their own mirrors, that shows only if an operand is a variable.
    """
    *steps, (step, whole) = (pair for pair in _instructions(frame.f_code) if pair[0].offset <= frame.f_lasti)
    if "COMPARE" not in step.opname or step.argval != symbol:
        return False
    if symbol not in ("==", "!="):
        return True
    left = [it for it, at in steps if (at.lineno, at.col_offset) == (whole.lineno, whole.col_offset)]
    named = [(name, other) for it in left[-1:] for name in _loaded(it)[:1]]
    named += [(name, receiver) for name in _loaded(steps[-1][0])[-1:]]
    return any(_variable(frame, name) is value for name, value in named)


def _loaded(step: dis.Instruction) -> tuple[str, ...]:
    if not step.opname.startswith(("LOAD_FAST", "LOAD_GLOBAL", "LOAD_DEREF", "LOAD_NAME")):
        return ()
    return step.argval if type(step.argval) is tuple else (step.argval,)


def _variable(frame: FrameType, name: str) -> object:
    code = frame.f_code
    is_local = name in code.co_varnames or name in code.co_freevars or name in code.co_cellvars
    return frame.f_locals.get(name) if is_local else frame.f_globals.get(name, frame.f_builtins.get(name))


def is_at_call(frame: FrameType) -> bool:
    return _callee(frame.f_code, frame.f_lasti) is not None


def called(frame: FrameType) -> object:
    """What a frame is calling, if it names that. Compiled code has no frame, so it may be what called us."""
    if not (path := callee(frame)):
        return None
    found = _variable(frame, path[0])
    for name in path[1:]:
        found = None if isinstance(found, StandinBase) else getattr(found, "__dict__", {}).get(name)
    return found


def _expression(frame: FrameType) -> str:
    """The source of what a frame is evaluating, if that is at hand and on one line."""
    first, last, start, end = next(islice(frame.f_code.co_positions(), frame.f_lasti // 2, None))
    line = linecache.getline(frame.f_code.co_filename, first or 0).encode()
    return line[start:end].decode() if first == last and start is not None else ""


def name_of(function: Any) -> str:
    """The public name of a library's function."""
    name = getattr(function, "__qualname__", None) or getattr(function, "__name__", repr(function))
    return _public(getattr(function, "__module__", None) or "", name)


def _public(module: str, name: str) -> str:
    return ".".join([*(part for part in module.split(".") if part and not part.startswith("_")), name])


def describe(name: str | None, need: str = "") -> str:
    """The step that is running, and the user's line that led to it.

    A step with no name of its own, such as a conversion, is named by the call or expression that needs it.
    """
    frames = list(outside())
    if not frames:
        return name or need
    if name is None:
        source = ".".join(callee(frames[0])) or _expression(frames[0])
        name = f"`{source}`, which {need}," if source else f"a step that {need}"
    at = next((at for at, frame in enumerate(frames) if owner(frame) is Owner.USER), 0)
    if at:
        entry = frames[at - 1]
        function = _public(
            entry.f_globals.get("__name__", ""), entry.f_code.co_qualname.partition(".<locals>")[0]
        )
        name += f" inside {function}" * (function != name)
    code = frames[at].f_code
    return f"{name} at {os.path.basename(code.co_filename)}, line {frames[at].f_lineno}, in {code.co_name}"

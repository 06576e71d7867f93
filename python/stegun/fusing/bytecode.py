"""What a function's bytecode tells about whether swapping a name would show."""

import dis
from collections.abc import Iterator
from itertools import pairwise
from types import CodeType


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    return (
        step for it in _nested(code) for step in dis.get_instructions(it) if step.opname != "EXTENDED_ARG"
    )


def _uses(code: CodeType, *opnames: str) -> bool:
    """Whether any of these instructions occurs. Disassembling would cost about a millisecond."""
    return any(dis.opmap[name] in it.co_code[::2] for it in _nested(code) for name in opnames)


def names_to_keep(code: CodeType) -> frozenset[str] | None:
    """The names whose swapping would show, or None if the function needs its real globals."""
    # A class body reads the globals as a plain dict.
    if _uses(code, "STORE_GLOBAL", "DELETE_GLOBAL", "LOAD_BUILD_CLASS"):
        return None
    if any(name in it.co_names for it in _nested(code) for name in ("globals", "eval", "exec")):
        return None
    steps = list(_instructions(code)) if _uses(code, "STORE_DEREF", "DELETE_DEREF", "IS_OP") else []
    kept = {step.argval for step in steps if step.opname in ("STORE_DEREF", "DELETE_DEREF")}
    for position, step in enumerate(steps):
        if step.opname == "IS_OP":
            operands = steps[max(position - 3, 0) : position]
            kept.update(it.argval for it in operands if it.opname in ("LOAD_GLOBAL", "LOAD_DEREF"))
    return frozenset(kept)


def imports(code: CodeType) -> bool:
    return _uses(code, "IMPORT_NAME")


def attributes_of_self(code: CodeType) -> frozenset[str]:
    """The attributes that a method takes of `self`, if it does nothing else with it; otherwise none."""
    # `super()` reads the argument from the frame.
    if not code.co_argcount or code.co_varnames[0] != "self" or "__class__" in code.co_freevars:
        return frozenset()
    names = set()
    for step, following in pairwise(_instructions(code)):
        variables = step.argval if type(step.argval) is tuple else (step.argval,)
        if ("FAST" in step.opname or "DEREF" in step.opname) and "self" in variables:
            is_loaded_last = "LOAD" in step.opname and variables.index("self") == len(variables) - 1
            if not is_loaded_last or following.opname not in ("LOAD_ATTR", "LOAD_METHOD", "STORE_ATTR"):
                return frozenset()
            names.add(following.argval)
    return frozenset(names)

"""Which callers can be given a stand-in, and what is done for those that cannot.

Compiled code checks an argument's real type, or does not check at all. It has no frame, so the Python code
around it is judged in its place.
"""

from functools import partial
from itertools import islice
from types import FrameType

from stegun import _core
from stegun._core import StandinBase
from stegun.core import frames
from stegun.core.origins import Owner, of_file
from stegun.core.trees import branches, is_container
from stegun.fronts.numpy.capture.extensions import guard

# These call a function that they are given, and do nothing with its results but collect them.
_COLLECTORS = (list, tuple, next, sum, dict, zip)


def _may_need_real_arrays(frame: FrameType) -> bool:
    # A method of a library's own kind of array may keep what it is given, as its data.
    owner = frame.f_globals.get(frame.f_code.co_qualname.partition(".")[0])
    return not guard(frame) or hasattr(owner, "__array__")


def faces_compiled_code(caller: FrameType, *, in_numpy: bool = True, in_others: bool = True) -> bool:
    """Whether one of the libraries that the user's code has called may pass an array on to compiled code."""
    harmless = getattr(_core.running(), "harmless", {})
    frame: FrameType | None = caller
    while frame is not None:
        if id(code := frame.f_code) not in harmless:
            origin = of_file(code.co_filename)
            if origin.owner is Owner.STEGUN:
                break
            if code.co_name == "__array__":
                return True
            if origin.owner is Owner.USER:
                break
            if origin.package == "numpy":
                if in_numpy:
                    return True
            elif in_others:
                if origin.owner is Owner.LIBRARY and _may_need_real_arrays(frame):
                    return True
                harmless[id(code)] = code
        frame = frame.f_back
    return False


def gets_result(caller: FrameType, function: object) -> bool:
    """Whether the function's result goes to this frame's Python code."""
    called = frames.called(caller)
    if called is function or (type(called) is partial and called.func is function):
        return True
    is_mapping = (
        "map" in caller.f_code.co_names and getattr(function, "__name__", "") in caller.f_code.co_names
    )
    return is_mapping and (any(called is it for it in _COLLECTORS) or not frames.is_at_call(caller))


def has_standin(caller: FrameType) -> bool:
    """Whether a stand-in is at hand in the frame: in a variable, or near the start of a container in one."""
    values = list(caller.f_locals.values())
    if any(isinstance(value, StandinBase) for value in values):
        return True
    held = (it if type(it) in (tuple, list) else branches(it).values() for it in values if is_container(it))
    return any(isinstance(value, StandinBase) for items in held for value in islice(items, 64))

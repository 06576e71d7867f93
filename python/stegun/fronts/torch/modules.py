"""`fuse` on a module."""

from collections.abc import Callable
from functools import cache
from typing import Any

from torch.jit import ScriptModule
from torch.nn import Module

Fuse = Callable[[Callable[..., Any], bool], Any]


@cache
def _fused_class(kind: Any, fuse: Fuse, strict: bool) -> type:
    def explain(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        return self.forward.explain(*args, **kwargs)

    def reduce(self: Module, protocol: int) -> Any:
        return _blank, (kind, fuse, strict), self.__getstate__()

    members = {"forward": fuse(kind.forward, strict), "explain": explain, "__reduce_ex__": reduce}
    return type(kind)(kind.__name__, (kind,), {**members, "__module__": kind.__module__, "_unfused": kind})


def _blank(kind: Any, fuse: Fuse, strict: bool) -> Any:
    return object.__new__(_fused_class(kind, fuse, strict))


def fuse_module(module: Module, fuse: Fuse, strict: bool) -> Module:
    """A module whose `forward` is fused, and that shares all its attributes with this one."""
    kind = vars(type(module)).get("_unfused", type(module))
    if "forward" in vars(module) or isinstance(module, ScriptModule):
        raise TypeError(f"this {kind.__name__} does not take `forward` from its class: fuse `module.forward`")
    twin = _blank(kind, fuse, strict)
    object.__setattr__(twin, "__dict__", vars(module))
    return twin

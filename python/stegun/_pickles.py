"""The modules that version 1 of the pickles names. Pickles are written and read by these names."""

import sys
from types import ModuleType

from stegun.api import composites, fused, gradients, windows

_STORED_AS = {
    "stegun.fusing": (),
    "stegun.fusing.fused": (fused.Fused, fused._Method, fused.Explanation, fused.fuse),
    "stegun.fusing.gradients": (gradients._Gradient, gradients.grad, gradients.value_and_grad),
    "stegun.fusing.composites": (composites.logsumexp, composites.softmax, composites.log_softmax),
    "stegun._windows": (windows.kaiser_window,),
}

for _name, _members in _STORED_AS.items():
    _module = sys.modules[_name] = ModuleType(_name)
    for _member in _members:
        _member.__module__ = _name
        setattr(_module, _member.__name__, _member)

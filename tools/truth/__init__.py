"""True values of every function and its first derivatives, from Arb's ball arithmetic.

A family is a module that has `TRUTHS` or `COMPLEX_TRUTHS`, by the name of the op.
"""

import importlib
import pkgutil
from typing import Any

from .definition import ComplexTruth, Truth

_TOOLS = ("__main__", "references")


def _gathered(attribute: str) -> dict[str, Any]:
    names = [module.name for module in pkgutil.iter_modules(__path__) if module.name not in _TOOLS]
    modules = [importlib.import_module(f"{__name__}.{name}") for name in names]
    return {op: truth for module in modules for op, truth in getattr(module, attribute, {}).items()}


TRUTHS: dict[str, Truth] = _gathered("TRUTHS")
COMPLEX_TRUTHS: dict[str, ComplexTruth] = _gathered("COMPLEX_TRUTHS")

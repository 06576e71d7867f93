"""The optional libraries, and what to install when one is missing or too old."""

import re
from importlib import import_module
from types import ModuleType

# Each has an extra of its name, which states the same version.
LEAST = {"jax": "0.6.2", "networkx": "3.0", "numba": "0.61.2", "scipy": "1.15", "torch": "2.5.1"}


def _release(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)[:3]]


def require(name: str) -> ModuleType:
    """The library, or an ImportError that names its extra."""
    advice = f"this part of stegun needs {name} {LEAST[name]} or later: pip install 'stegun[{name}]'"
    try:
        module = import_module(name)
    except ModuleNotFoundError as error:
        if error.name != name:
            raise
        raise ModuleNotFoundError(f"{name} is not installed, and {advice}", name=name) from None
    if _release(module.__version__) < _release(LEAST[name]):
        raise ImportError(f"{name} is at {module.__version__}, but {advice}", name=name)
    return module

"""The tables of what is captured and differentiable, from the fronts' registries and from trying it."""

import inspect
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable
from importlib.metadata import version
from types import ModuleType
from typing import Any

import numpy as np
import scipy.fft
import scipy.linalg
import scipy.spatial.distance
import torch
from numpy.testing.overrides import get_overridable_numpy_array_functions
from scipy import special, stats
from scipy.stats._distr_params import distcont, distdiscrete

import stegun
from stegun.fronts.numpy import creation, distances, linalg
from stegun.fronts.numpy.handlers import HANDLERS
from stegun.fronts.numpy.rules import op_of
from stegun.fronts.numpy.scipy import special_handlers
from stegun.fronts.numpy.ufuncs import handler_of
from stegun.fronts.torch import handlers as on_tensors
from tools.markdown import markdown_table

from .functions import GENERATED
from .subjects import subjects

VERSIONS = ", ".join(f"{name} {version(name.lower())}" for name in ("NumPy", "SciPy", "torch"))
_METHODS = ("pdf", "logpdf", "cdf", "logcdf", "sf", "logsf", "ppf", "isf")


def _names(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in sorted(names)) or "None"


def _split(module: ModuleType, kind_of: Callable[[Any], str | None], kinds: Iterable[str]) -> str:
    """The module's public functions under their kinds. Those of no kind are left out."""
    found = defaultdict(list)
    for name in getattr(module, "__all__", dir(module)) if "scipy" in module.__name__ else dir(module):
        if not name.startswith("_") and callable(value := getattr(module, name)):
            found[kind_of(value)].append(name)
    rows = [[f"{kind} ({len(found[kind])})", _names(found[kind])] for kind in kinds if found[kind]]
    return f"### `{module.__name__}`\n\n{markdown_table(['', 'Functions'], rows)}"


def _numpy() -> list[str]:
    captured = {*HANDLERS, *creation.CONSTRUCTORS, *creation.IMITATORS, *creation.CONVERTERS}
    of_arrays = get_overridable_numpy_array_functions()

    def kind_of(value: Any) -> str | None:
        if value in captured or (isinstance(value, np.ufunc) and handler_of(value)):
            return "Captured"
        return "Not captured" if isinstance(value, np.ufunc) or value in of_arrays else None

    return [_split(module, kind_of, ["Captured", "Not captured"]) for module in (np, np.linalg, np.fft)]


def _scipy() -> list[str]:
    captured = dict(special_handlers(special)) | dict(linalg.scipy_handlers(scipy.linalg))
    captured |= dict(distances.handlers(scipy.spatial.distance))
    by_name = {it.op.name: it for it in subjects()}
    kinds = ["Differentiable in every real argument", "Differentiable in some", "Captured", "Not captured"]

    def kind_of(value: Any) -> str | None:
        if isinstance(value, np.ufunc) and (op := op_of(value)) and op.name in by_name:
            real = [at for at, kind in enumerate(op.kinds) if kind != "order"]
            return kinds[not all(map(by_name[op.name].derivatives, real))]
        if (
            value in captured
            or value is special.sph_harm_y
            or (isinstance(value, np.ufunc) and handler_of(value))
        ):
            return "Captured"
        return None if inspect.isclass(value) or value is special.test else "Not captured"

    return [_split(module, kind_of, kinds) for module in (special, scipy.linalg, scipy.spatial.distance)]


def _works(call: Callable[..., Any], *args: Any) -> bool:
    try:
        call(*args)
    except (stegun.BreakError, NotImplementedError):
        return False
    return True


def _distribution(name: str, shapes: list[Any]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The methods that break, and those that fuse but lack a derivative in the variate or a real shape."""
    family, breaks, underived = getattr(stats, name), [], []
    is_discrete = isinstance(family, stats.rv_discrete)
    reals = [at for at, info in enumerate(family._shape_info()) if not info.integrality]
    given = [np.float64(it) if at in reals else it for at, it in enumerate(shapes)]
    inside = np.full(2, np.clip(1.0 if is_discrete else 0.6, *family.support(*shapes)))
    for kind in _METHODS:
        method = getattr(family, kind.replace("pdf", "pmf") if is_discrete else kind)
        args = [np.full(2, 0.4) if kind in ("ppf", "isf") else inside, *given]
        if not _works(stegun.fuse(method, strict=True), *args):
            breaks.append(kind)
        elif (wanted := [0] * (not is_discrete) + [1 + at for at in reals]) and not _works(
            stegun.grad(method, tuple(wanted)), *args
        ):
            underived.append(kind)
    return tuple(breaks), tuple(underived)


def _stats() -> str:
    groups = defaultdict(list)
    examples = {name: shapes for name, shapes in reversed(distcont + distdiscrete) if isinstance(name, str)}
    with warnings.catch_warnings(action="ignore"):
        for name, shapes in examples.items():
            groups[_distribution(name, list(shapes))].append(name)
    rows = [
        [
            _names(names),
            *("All" if it == _METHODS else ", ".join(f"`{m}`" for m in it) or "None" for it in key),
        ]
        for key, names in sorted(groups.items(), key=lambda it: (len(it[0][0]), len(it[0][1]), it[0]))
    ]
    return markdown_table(["Distributions", "Methods that break", "Captured, with no derivative"], rows)


def _torch() -> list[str]:
    overridable = {it for group in torch.overrides.get_overridable_functions().values() for it in group}
    kinds = ["Captured", "Left to PyTorch, with no break", "Not captured"]

    def kind_of(value: Any) -> str | None:
        if inspect.isclass(value) or not inspect.isroutine(value):
            return None
        if value in on_tensors.HANDLERS or value in on_tensors.METADATA:
            return kinds[0]
        return kinds[1] if value in on_tensors.HOSTED else kinds[2] if value in overridable else None

    modules = (torch, torch.special, torch.nn.functional, torch.linalg, torch.fft)
    return [_split(module, kind_of, kinds) for module in modules]


def pages() -> dict[str, str]:
    numpy, scipy, pytorch = ("\n".join(tables()) for tables in (_numpy, _scipy, _torch))
    page = f"""# What is captured

{GENERATED}

These tables are for {VERSIONS}.

A call that is not captured is a [break](numpy.md#breaks): `fuse` gives its usual result, and `grad` raises.
A captured one is differentiable wherever its result is a float, unless a table says otherwise. It may still
break on a rare option or dtype. One that is not listed as captured may fuse if its Python code calls only
those that are. `explain` tells for a given call.

## NumPy

The methods of arrays follow the functions of the same names.

{numpy}
## SciPy

Each special function's [page](reference.md) says how many derivatives it has. The FFTs follow NumPy's.

{scipy}
### `scipy.stats`

Each method was tried under `strict=True`, at the shapes that SciPy's own tests use. It was then
differentiated in the variate and every real shape. For a discrete distribution, read `pmf` for `pdf`.

{_stats()}
## PyTorch

Methods follow the functions of the same names. Autograd goes through a break, with PyTorch's own derivative.

{pytorch}"""
    return {"captured.md": page}

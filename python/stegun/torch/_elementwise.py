"""The element-wise functions, with PyTorch's signatures."""

import inspect
import operator
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from stegun import _core
from stegun.fronts.torch.promotion import KINDS, OPS, floating, holds, promote, widened
from stegun.torch._calling import Operand, call, check_order, deliver, operand, takes_synonyms
from stegun.torch._direct import direct

# What the compiler may have to read while it traces a call: plain data, by op.
_REAL_IN_PYTORCH = {"airy_ai", "digamma", "erf", "erfc", "erfcx", "log_ndtr", "ndtr", "xlog1py", "xlogy"}
_TAKES_COMPLEX = {name for name, op in OPS.items() if op.has_complex and op.name not in _REAL_IN_PYTORCH}
_GIVES_COMPLEX = {name for name, op in OPS.items() if not op.has_real}


def _float_dtype(name: str, values: list[Operand]) -> torch.dtype:
    dtype = floating(promote(values))
    if dtype.is_complex and name not in _TAKES_COMPLEX:
        raise TypeError(f"{name} does not take {dtype}")
    return torch.promote_types(widened(dtype), torch.complex64) if name in _GIVES_COMPLEX else dtype


def formula(name: str, arguments: list[Any], out: Tensor | None) -> Tensor:
    values, promoted = [operand(name, value) for value in arguments], []
    for value, kind in zip(values, KINDS[name], strict=True):
        if kind == "order":
            check_order(name, value)
        elif kind == "real" and promote([value]).is_complex:
            raise TypeError(
                f"{name} does not take {promote([value])}" + " for that argument" * (name in _TAKES_COMPLEX)
            )
        else:
            promoted.append(value)
    return call(name, name, values, _float_dtype(name, promoted), out)


def _several(name: str, parts: list[str], arguments: list[Any], out: Any) -> tuple[Tensor, ...]:
    outs = [None] * len(parts) if out is None else out
    if not isinstance(outs, (tuple, list)) or len(outs) != len(parts):
        raise TypeError(f"{name}: out must be a tuple of {len(parts)} tensors")
    # Any output may be an input, so none is written until all the results are known.
    results = [formula(part, arguments, None) for part in parts]
    return tuple(deliver(name, result, it) for result, it in zip(results, outs, strict=True))


def _parameters(op: _core.Op) -> list[str]:
    """PyTorch's names for one or two parameters, and otherwise the table's."""
    if len(op.params) > 2 or op.kinds.count("order") > 1:
        return op.params
    reals = iter(["input", "other"])
    return ["n" if kind == "order" else next(reals) for kind in op.kinds]


def from_table(op: _core.Op) -> Callable[..., Any]:
    """The function of an op whose signature follows from its parameters and results."""
    name, parts, names = op.name, op.parts, _parameters(op)

    def function(*args: Operand, out: Any = None, **kwargs: Operand) -> Any:
        if out is None and not kwargs and (result := direct(name, args)) is not None:
            return result
        if len(args) + len(kwargs) != len(names) or any(it not in names[len(args) :] for it in kwargs):
            raise TypeError(f"{name} takes the arguments ({', '.join(names)})")
        arguments = [*args, *(kwargs[it] for it in names[len(args) :])]
        return _several(name, parts, arguments, out) if parts else formula(name, arguments, out)

    result = f"tuple[{', '.join(['Tensor'] * len(parts))}]" if parts else "Tensor"
    named = inspect.Parameter.POSITIONAL_OR_KEYWORD
    parameters = [inspect.Parameter(it, named, annotation="Operand") for it in names]
    out = inspect.Parameter(
        "out", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=f"{result} | None"
    )
    vars(function)["__signature__"] = inspect.Signature([*parameters, out], return_annotation=result)
    function.__name__ = function.__qualname__ = name
    function.__module__ = "stegun.torch"
    function.__doc__ = f"{op.doc}\n\nThe arguments are ({', '.join(op.params)})."
    return takes_synonyms(function) if "input" in names else function


@takes_synonyms
def polygamma(n: int, input: Operand, *, out: Tensor | None = None) -> Tensor:
    """The n-th derivative of `digamma`."""
    if not isinstance(n, Tensor) and operator.index(n) < 0:
        raise ValueError(f"polygamma: n is {n}, which is negative")
    return formula("polygamma", [n, input], out)


@takes_synonyms
def multigammaln(input: Operand, p: int, *, out: Tensor | None = None) -> Tensor:
    """The logarithm of the multivariate gamma function of dimension p, for an input above (p - 1) / 2."""
    if not isinstance(p, Tensor) and operator.index(p) < 1:
        raise ValueError(f"multigammaln: p is {p}, but must be at least 1")
    return formula("multigammaln", [input, p], out)


@takes_synonyms
def logit(input: Operand, eps: float | None = None, *, out: Tensor | None = None) -> Tensor:
    """The log-odds, ln(p / (1 - p)).

    Unless eps is None or negative, a p below eps becomes eps, and else one above 1 - eps becomes 1 - eps.
    """
    if eps is None or not eps >= 0:
        return formula("logit", [input], out)
    p = operand("logit", input)
    return call("logit", "limited_logit", [p, float(eps), 1.0 - eps], _float_dtype("logit", [p]), out)


@takes_synonyms
def round(input: Operand, *, decimals: int = 0, out: Tensor | None = None) -> Tensor:
    """The nearest number with this many decimals, with ties to even. Integers keep their dtype."""
    x = operand("round", input)
    dtype = promote([x])
    if _float_dtype("rint", [x]) != dtype:
        if decimals < 0:
            raise TypeError(f"round: negative decimals need a float, not {dtype}")
        return call("round", "trunc", [x], dtype, out)
    if decimals == 0:
        return call("round", "rint", [x], dtype, out)
    name = "round_to_fraction" if decimals > 0 else "round_to_multiple"
    return call("round", name, [x, 10.0 ** abs(decimals)], dtype, out)


def _bound(side: str, bound: Any, dtype: torch.dtype) -> Operand | None:
    """A bound that the dtype can hold, or None for an integer that cannot bind."""
    if bound is None or isinstance(bound, Tensor) or dtype == torch.bool:
        return bound
    if not dtype.is_floating_point:
        limits = torch.iinfo(dtype)
        if bound < limits.min if side == "min" else bound > limits.max:
            return None
    if not holds(dtype, bound):
        raise ValueError(f"clamp: {side}: {bound} does not fit {dtype}")
    return bound


@takes_synonyms
def clamp(
    input: Tensor, min: Operand | None = None, max: Operand | None = None, *, out: Tensor | None = None
) -> Tensor:
    """The input limited to [min, max], of which at least one is given.

    The lower bound applies first, so min > max gives max. NaN in the input or in a bound gives NaN. At a tie,
    each side gets half of the gradient.
    """
    x, low, high = [None if value is None else operand("clamp", value) for value in (input, min, max)]
    bounds = [bound for bound in (low, high) if bound is not None]
    if x is None or not bounds:
        raise ValueError("clamp: an input and at least one of min and max must be given")
    dtype = promote([x, *bounds])
    if dtype.is_complex:
        raise TypeError(f"clamp does not take {dtype}")
    if isinstance(out, Tensor) and out.dtype != dtype and not any(isinstance(it, Tensor) for it in bounds):
        raise RuntimeError(f"clamp: out is {out.dtype}, but scalar bounds need the promoted dtype, {dtype}")
    low, high = _bound("min", low, dtype), _bound("max", high, dtype)
    if low is None or high is None:
        name, bound = ("minimum", high) if low is None else ("maximum", low)
        return call("clamp", name, [x if bound is None else bound, x], dtype, out)
    return call("clamp", "clamp", [x, low, high], dtype, out)


def kaiser_window(
    window_length: int,
    periodic: bool = True,
    beta: float = 12.0,
    *,
    dtype: torch.dtype | None = None,
    layout: torch.layout = torch.strided,
    device: torch.device | str | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """The Kaiser window, I0(beta sqrt(1 - t^2)) / I0(beta) at evenly spaced t from -1 to 1.

    A periodic window is the symmetric one of `window_length + 1` points without its last.
    A window of one point is 1.
    """
    length, dtype = operator.index(window_length), dtype or torch.get_default_dtype()
    if length < 0:
        raise ValueError(f"kaiser_window: window_length is {length}, which is negative")
    if not dtype.is_floating_point or layout != torch.strided:
        raise TypeError(
            f"kaiser_window: a window is a strided tensor of real floats, not {layout} of {dtype}"
        )
    window = torch.ones(length, dtype=dtype, device=device)
    if length > 1:
        last = length if periodic else length - 1
        position = torch.arange(length, dtype=torch.float64, device=device)
        # Folding onto the first half makes the symmetry exact.
        folded = position.minimum(last - position)
        call("kaiser_window", "kaiser", [folded, last, float(beta)], torch.float64, window)
    return window.requires_grad_() if requires_grad else window

"""The functions that are not ufuncs. Their formulas run on source code, which numba then compiles."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, partialmethod
from typing import Any

import numpy as np
from numba import types
from numba.core.errors import TypingError
from numba.extending import overload

from stegun import _ufuncs, special
from stegun._numba.ops import dtype_of
from stegun.ops import wrappers

_BESSEL = ("jv", "yv", "iv", "kv")
_SPHERICAL = ("spherical_jn", "spherical_yn", "spherical_in", "spherical_kn")
# The ops that these formulas use, and that `stegun.special` does not export.
OPS = {"trunc", *(f"{name}_slope_x" for name in (*_BESSEL, *_SPHERICAL))}

# A strict overload would need its annotations on the compiled function too.
_overload = partial(overload, strict=False, prefer_literal=True)


@dataclass(frozen=True, eq=False)
class _Code:
    """An expression. A number beside it is cast to `real`, since numba's literals are not weak."""

    text: str

    def _binary(self, symbol: str, other: Any, is_reflected: bool = False) -> "_Code":
        left, right = (other, self) if is_reflected else (self, other)
        return _Code(f"({_text(left)} {symbol} {_text(right)})")

    def __abs__(self) -> "_Code":
        return _Code(f"abs({self.text})")

    __add__, __sub__ = partialmethod(_binary, "+"), partialmethod(_binary, "-")
    __mul__, __rmul__ = partialmethod(_binary, "*"), partialmethod(_binary, "*", is_reflected=True)
    __truediv__, __and__ = partialmethod(_binary, "/"), partialmethod(_binary, "&")
    __lt__, __le__ = partialmethod(_binary, "<"), partialmethod(_binary, "<=")
    __gt__, __ge__ = partialmethod(_binary, ">"), partialmethod(_binary, ">=")
    __eq__, __ne__ = partialmethod(_binary, "=="), partialmethod(_binary, "!=")


def _text(value: _Code | float) -> str:
    return value.text if isinstance(value, _Code) else f"real({value!r})"


def _apply(name: str, *operands: _Code | float) -> _Code:
    return _Code(f"ops.{name}({', '.join(map(_text, operands))})")


def _where(condition: _Code, a: _Code | float, b: _Code | float) -> _Code:
    return _Code(f"({_text(a)} if {condition.text} else {_text(b)})")


def _compiled(
    name: str, parameters: str, operands: dict[str, Any], formula: Callable[..., _Code]
) -> Callable[..., Any]:
    """`formula(library, *operands)`, at the operands' common dtype. Integers count as float64."""
    given = [dtype_of(name, operand) for operand in operands.values()]
    dtype = np.result_type(*(it if it.kind in "fc" else float for it in given))
    library = wrappers.Library(_apply, _where, lambda _: dtype.kind == "c")
    cast = (f"{'full' if it.kind == 'c' else 'real'}({at})" for at, it in zip(operands, given, strict=True))
    names = {"__name__": __name__, "ops": _ufuncs, "full": dtype.type, "real": np.finfo(dtype).dtype.type}
    return eval(f"lambda {parameters}: full({formula(library, *map(_Code, cast)).text})", names)


def _constant(name: str, parameter: str, argument: Any) -> Any:
    if isinstance(argument, types.Omitted):
        return argument.value
    if isinstance(argument, types.Literal):
        return argument.literal_value
    if isinstance(argument, types.Type):
        raise TypingError(f"inside numba, `{parameter}` of {name} must be a constant")
    return argument


def _refuse_exact(name: str, exact: Any) -> None:
    if _constant(name, "exact", exact):
        raise TypingError(f"inside numba, {name} cannot be exact")


@_overload(special.lambertw)
def _lambertw(z: Any, k: Any = 0, tol: Any = None) -> Any:
    return lambda z, k=0, tol=None: _ufuncs.lambertw(z, k)


@_overload(special.zeta)
def _zeta(x: Any, q: Any = None) -> Any:
    if q is None or isinstance(q, types.NoneType | types.Omitted):
        return lambda x, q=None: _ufuncs.riemann_zeta(x)
    return lambda x, q=None: _ufuncs.zeta(x, q)


@_overload(special.comb)
def _comb(N: Any, k: Any, exact: Any = False, repetition: Any = False) -> Any:
    def formula(library: wrappers.Library, *operands: _Code) -> _Code:
        count, chosen = operands
        return _where(
            _Code("repetition"), *(wrappers.comb(library, count, chosen, it) for it in (True, False))
        )

    _refuse_exact("comb", exact)
    return _compiled("comb", "N, k, exact=False, repetition=False", {"N": N, "k": k}, formula)


@_overload(special.perm)
def _perm(N: Any, k: Any, exact: Any = False) -> Any:
    _refuse_exact("perm", exact)
    return _compiled("perm", "N, k, exact=False", {"N": N, "k": k}, wrappers.perm)


@_overload(special.factorial)
def _factorial(n: Any, exact: Any = False) -> Any:
    _refuse_exact("factorial", exact)
    return _compiled("factorial", "n, exact=False", {"n": n}, wrappers.factorial)


def _spherical(name: str) -> None:
    def formula(library: wrappers.Library, z: _Code) -> _Code:
        slope = wrappers.spherical_derivative(library, name, _Code("real(n)"), z)
        return _where(_Code("derivative"), slope, _apply(name, _Code("n"), z))

    @_overload(getattr(special, name))
    def _(n: Any, z: Any, derivative: Any = False) -> Any:
        return _compiled(name, "n, z, derivative=False", {"z": z}, formula)


def _bessel_derivative(name: str) -> None:
    @_overload(getattr(special, f"{name}p"))
    def _(v: Any, z: Any, n: Any = 1) -> Any:
        def formula(library: wrappers.Library, v: _Code, z: _Code) -> _Code:
            return wrappers.bessel_derivative(library, name, v, z, _constant(f"{name}p", "n", n))

        return _compiled(f"{name}p", "v, z, n=1", {"v": v, "z": z}, formula)


for _name in _SPHERICAL:
    _spherical(_name)
for _name in _BESSEL:
    _bessel_derivative(_name)

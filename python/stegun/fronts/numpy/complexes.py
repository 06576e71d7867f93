"""The real functions of complex arrays."""

from functools import partial
from typing import Any

import numpy as np

from stegun._core import Expr, StandinBase, Unsupported
from stegun.core import views
from stegun.fronts.numpy import shapes
from stegun.fronts.numpy.handlers import arranging, elementwise, handles
from stegun.fronts.numpy.trace import NumpyTrace


def _no_imaginary_part(trace: NumpyTrace, val: Any) -> Any:
    """Zeros, which cannot be written to."""
    if not ((val.dtype.isnative and trace.are_row_major([val])) or trace.holding):
        raise Unsupported
    zeros = Expr.number(0, val.dtype).broadcast_to(val.shape)
    if val._is_scalar:
        return trace.lazy(zeros, True)
    return shapes.broadcast_to(trace, trace.lazy(zeros), val.shape)


def _part(name: str, trace: NumpyTrace, val: Any) -> Any:
    """`.real` or `.imag`, which is a view."""
    if not isinstance(val, StandinBase):
        raise Unsupported
    if val.dtype.kind != "c":
        return val if name == "real" else _no_imaginary_part(trace, val)
    if val._is_scalar:
        return trace.lazy(views.parts(trace.expr(val))[name], True)
    return shapes.view(
        trace, val, lambda it: getattr(it, name) if it.itemsize else views.part_phantom(it, name)
    )


PARTS = {name: handles(getattr(np, name))(arranging(partial(_part, name))) for name in ("real", "imag")}


@handles(np.absolute)
@elementwise
def absolute(trace: NumpyTrace, x: Any, /) -> Any:
    if (node := trace.expr(x)).dtype.kind != "c":
        return trace.op(np.absolute, x)
    return trace.lazy(Expr.apply("hypot", *views.parts(node).values()), True)


@handles(np.angle)
@elementwise
def angle(trace: NumpyTrace, z: Any, deg: bool = False) -> Any:
    if (node := trace.expr(z)).dtype.kind == "c":
        real, imag = (trace.lazy(part) for part in views.parts(node).values())
        radians = trace.op(np.arctan2, imag, real)
    else:
        radians = trace.op(np.arctan2, 0, z)
    return trace.op(np.multiply, radians, 180 / np.pi) if deg else radians


@elementwise
def conjugate_method(trace: NumpyTrace, a: Any) -> Any:
    return trace.op(np.conjugate, a) if a.dtype.kind == "c" else a

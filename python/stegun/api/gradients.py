"""Gradients of traced functions, fused with the forward pass."""

from collections.abc import Callable, Sequence
from typing import Any

from stegun import _core
from stegun._core import Expr, StandinBase
from stegun.api.fused import Fused
from stegun.api.variables import Derivative, node_of, running_trace, trace_call
from stegun.core import trees


def _summand(trace: Any, result: Any) -> Expr:
    """What one result adds to the sum. A selection's size need not be known."""
    if isinstance(result, StandinBase) and result._chosen is not None:
        return Expr.apply("select", trace.expr(result._chosen), _summand(trace, result._full), 0)
    if (node := node_of(trace, result, "a result")).dtype.kind == "c":
        raise TypeError("cannot take the gradient of a complex result: take its real part, or use `jacobian`")
    return node


class _Gradient(Derivative):
    def __init__(self, function: Callable[..., Any], argnums: int | Sequence[int], with_value: bool) -> None:
        super().__init__(function, argnums)
        self._with_value = with_value

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        trace = running_trace()
        traced = trace_call(trace, self._function, args, kwargs, self._positions)
        with trace.scope(holds=True):
            outputs = [_summand(trace, leaf) for leaf in trees.leaves(traced.value)]
            slopes = traced.slopes(trace, _core.gradients(outputs, traced.variables))
        gradient = slopes[0] if self._is_single else slopes
        return (traced.value, gradient) if self._with_value else gradient


def grad(f: Callable[..., Any], argnums: int | Sequence[int] = 0) -> Fused[..., Any]:
    """The gradient of the sum of all the outputs of `f` in one argument, or a tuple of them for several.

    That is the usual gradient for a loss, and the derivative at each element for an element-wise function. It
    has the shape and dtype of its argument, which may also be a tuple, dict or dataclass of arrays. Gradients
    nest. A step that cannot be differentiated raises; the branch that `where` did not pick contributes 0.
    """
    return Fused(_Gradient(f, argnums, with_value=False))


def value_and_grad(f: Callable[..., Any], argnums: int | Sequence[int] = 0) -> Fused[..., Any]:
    """Like `grad`, but returns `(f(*args), gradient)`, computed in the same loops."""
    return Fused(_Gradient(f, argnums, with_value=True))

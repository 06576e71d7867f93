"""A trace on NumPy's arrays: reading operands, and leaving a step to NumPy."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from numbers import Number
from types import CodeType, MappingProxyType
from typing import Any

import numpy as np

from stegun import _core
from stegun._core import ArrayStandin, Expr, StandinBase, Unsupported
from stegun.core import views
from stegun.core.frames import name_of
from stegun.core.host import NUMPY
from stegun.core.trace import Handler, Trace, is_evaluated, is_held
from stegun.core.trees import is_numbers, leaves, rebuild
from stegun.core.views import Order
from stegun.fronts.numpy import layout
from stegun.fronts.numpy.handlers import ARRANGING, HANDED, LARGE, WHOLE, Handing
from stegun.fronts.numpy.rules import find_rule
from stegun.ops.arranging import stack

_NUMBERS = (int, float, complex)
# The elements of the largest value that is kept for a later plan. A larger grid may never need memory.
_MOST_REMEMBERED = 1 << 22
# After this many reads of single elements of pending arrays, they are evaluated.
_MANY_READS = 64
# Values that cannot hold on to the memory of an array.
_INERT = (Number, str, bytes, np.number, np.bool_, np.dtype, type, slice, range, type(None), type(...))


class NumpyTrace(Trace):
    rule = staticmethod(find_rule)
    read = staticmethod(Expr.reading)
    host, has_host = NUMPY, True
    dtypes_bound_integers = True
    # Whether an array of indices goes round an axis, as in CuPy, and so needs no check.
    wraps_indices = False
    # The libraries whose compiled functions the front has put gates on.
    gated_packages: tuple[str, ...] = ()
    # Whether NumPy's own Python code is being traced, on a handler's behalf.
    is_delegating = False
    order_of = staticmethod(layout.ufunc_order)
    memory_type: Any = np.ndarray
    _reads = 0
    # By id, each stand-in that became a view of its array while the call ran, with that array.
    _surrendered: Mapping[int, tuple[Any, Any]] = MappingProxyType({})

    @cached_property
    def harmless(self) -> dict[int, CodeType]:
        """The libraries' code that is known to cope with stand-ins while the function runs, by id."""
        return {}

    def compute(self, nodes: Sequence[Expr], orders: Sequence[Order]) -> list[Any]:
        return _core.compute(nodes, orders, self.host)

    def compute_once(self, node: Expr, is_kept: bool = False) -> Any:
        """What is computed on the way and may be needed again is remembered; with `is_kept`, this too."""
        others = node.worth_remembering(_MOST_REMEMBERED) if self.has_host else []
        value, *arrays = self.compute([node, *others], [None] * (1 + len(others)))
        for known, array in zip([*others, node][: len(others) + is_kept], [*arrays, value], strict=False):
            known.remember(array)
        return value

    def at_once(self, node: Expr) -> Expr:
        """Computes a step that may raise, so that the traced code can catch that where it would."""
        if not node.is_symbolic:
            if self.report is not None:
                self.report.add_graph([node], [None])
            self.compute_once(node, is_kept=True)
        return node

    def _may_compute(self) -> bool:
        """Whether NumPy can have a value now: it has data on the host, and nothing needs it as a node."""
        return self.has_host and self.has_data and not self.holding

    def is_large_memory(self, value: Any) -> bool:
        """Whether it is a large array that has its elements, and may be handed to NumPy at once."""
        if not self._may_compute():
            return False
        if isinstance(value, StandinBase):
            value = views.memory(value) if value._trace is self and value._chosen is None else None
        return type(value) is np.ndarray and value.size >= LARGE and self.can_hold(value)

    def is_worth_storing(self, node: Expr) -> bool:
        """Whether it may be computed for NumPy at once, and is large but no grid that needs no memory."""
        return self._may_compute() and LARGE <= node.size <= max(self.largest, _MOST_REMEMBERED)

    def count_read(self) -> None:
        """Notes a read of one element of a pending array. A loop over elements is far quicker in memory."""
        self._reads += 1
        if self._reads >= _MANY_READS and self._may_compute():
            self._reads = 0
            self.flush()

    def _handed(self, handing: Handing, function: Any, args: Any, kwargs: Any, name: str) -> Any:
        """NumPy's own result, or `NotImplemented` if the call is not one for it."""
        suits, arrays, takes_list, may_warn = handing
        reals = self.in_memory(args, kwargs, arrays, takes_list)
        if reals is None or not (self.has_host and suits(*reals, **kwargs)):
            return NotImplemented
        if self.report is not None:
            self.report.add_hosted(name or name_of(function))
        return (self._call_quietly if may_warn else self.call_host)(function, reals, kwargs)

    _call_quietly = np.errstate(all="ignore")(Trace.call_host)

    def hosted(self, function: Any, arrays: Sequence[Any], *args: Any, **kwargs: Any) -> Any:
        """Has a routine that is better than a loop make a new array now. That is no break.

        It reads arrays in place, where a node would need a copy of any that is not an argument.
        """

        def real(value: Any) -> Any:
            if type(value) is np.ndarray:
                return value
            if isinstance(value, StandinBase) and value._trace is self and is_evaluated(value):
                return self.real(value)
            node = self.expr(value)
            if self.report is not None:
                self.report.add_graph([node], [None])
            return self.compute_once(node, is_kept=True)

        operands = list(map(real, arrays))
        if self.report is not None:
            self.report.add_hosted(name_of(function))
        return self._call_quietly(function, (*operands, *args), kwargs)

    def known(self, value: Any, need: str) -> Any:
        """An argument that decides a shape or a method, with its stand-ins' values."""

        def read(leaf: Any) -> Any:
            if isinstance(leaf, StandinBase) and self.derivatives and self.expr(leaf).varies:
                raise Unsupported
            return self.check(leaf, need) if isinstance(leaf, StandinBase) else leaf

        return value if is_numbers(value) else rebuild(read, value)

    def resolve(self, selection: Any) -> bool:
        if not (self.has_host and self.is_open):
            return False
        # The check would evaluate it at every element, if a stand-in had it.
        formula = self._formula(selection)
        selection._full = selection._full if formula is None else None
        try:
            mask = self.check(selection._chosen, "needs the size of a selection by a mask")
        finally:
            selection._full = selection._full if formula is None else self.lazy(formula)
        self._pick(selection, mask)
        return True

    def _formula(self, selection: Any) -> Expr | None:
        """The node of a large selection's whole array, if that is pending and element-wise in arrays."""
        node = None if self.holding or is_evaluated(selection._full) else self.expr(selection._full)
        if node is None or node.size < LARGE:
            return None
        return node if _core.Program.capture([node], [])[0].is_elementwise else None

    def _pick(self, selection: Any, mask: np.ndarray) -> None:
        full = self.expr(selection._full)
        if (count := int(np.count_nonzero(mask))) == mask.size:
            selection._expr = full.reshape([full.size])
        else:
            selection._expr = _core.picked(full, _core.positions(mask.ravel(), count))
        selection._full, selection._chosen, selection._is_own = None, None, True
        self.make_pending(selection)

    def narrow(self, selection: Any) -> None:
        """At the end of a call, has a large selection computed only where its mask is true."""
        if self._formula(selection) is not None:
            chosen = selection._chosen
            if not is_evaluated(chosen):
                self.evaluate([chosen])
            self._pick(selection, self.real(chosen))

    def view_memory(self, array: Any, shape: Sequence[int], strides: Sequence[int], offset: int) -> Any:
        steps = None if 0 in shape else [stride * array.itemsize for stride in strides]
        return np.ndarray(shape, array.dtype, array.ravel("K"), offset * array.itemsize, steps)

    def can_hold(self, value: Any) -> bool:
        """Whether the value is an array that a stand-in can have for its memory."""
        return self.largest_plain((value,)) is not None

    def size_of(self, value: Any) -> int | None:
        """The elements of an argument that fusing can start from; otherwise None."""
        return self.largest_plain((value,))

    def expr(self, value: Any) -> Expr:
        """The node for the present value of anything array-like."""
        node = self.node(value) or self.node(self._as_array(value))
        if node is None:
            raise Unsupported(f"cannot trace a {type(value).__name__}")
        return node

    def standin(self, value: Any) -> Any:
        """The value itself if it is a stand-in, or else one for a copy of it."""
        return value if isinstance(value, StandinBase) else self.lazy(self.expr(value))

    def copy(self, value: Any, order: Any = None, *, is_scalar: bool = False) -> Any:
        """A stand-in for a copy. That of an array in the other byte order would keep it, and no node can."""
        if not value.dtype.isnative:
            raise Unsupported
        node = self.expr(value)
        return self.lazy(node, is_scalar, layout.named_order(order, len(node.shape)))

    def _as_array(self, value: Any) -> Any:
        """An array for a value that NumPy would simply convert; any other value as it is."""
        if isinstance(value, StandinBase):
            if value._trace is self and value._chosen is not None:
                self.resolve(value)
            if value._trace is self or (value._trace.is_open and is_held(value)):
                return value
            return value._trace.check(value, "needs a value of an outer call")
        if type(value) in (list, tuple) and not is_numbers(value):
            if all(issubclass(type(it), _INERT) for it in leaves(value)):
                return np.asarray(value)
            return self.lazy(self._stacked(value)) if self.has_host else value
        return np.asarray(value) if type(value) in (list, tuple, range, *_NUMBERS) else value

    def _stacked(self, items: Sequence[Any]) -> Expr:
        nodes = [self.expr(item) for item in items]
        if len({node.shape for node in nodes}) > 1:
            raise Unsupported
        dtype = np.result_type(*{node.dtype for node in nodes})
        return stack([node.cast(dtype) for node in nodes], 0)

    def exprs(self, *values: Any, dtype: Any = None) -> list[Expr]:
        """The nodes of some arrays, in this dtype or else in the one that they promote to."""
        nodes = [self.expr(value) for value in values]
        dtype = np.result_type(*{node.dtype for node in nodes}) if dtype is None else np.dtype(dtype)
        if dtype.kind != "c" and any(node.dtype.kind == "c" for node in nodes):
            raise Unsupported
        return [node.cast(dtype) for node in nodes]

    def op(self, function: Any, *values: Any) -> Any:
        """The stand-in for a ufunc or `AsOp` of the values."""
        result = self.call(function, *values)
        if result is None:
            plain = [value if type(value) in _NUMBERS else self._as_array(value) for value in values]
            if complex in map(type, plain) and all(
                type(it) in _NUMBERS or hasattr(it, "dtype") for it in plain
            ):
                dtype = np.result_type(*map(promotable, plain))
                plain = [dtype.type(value) if type(value) is complex else value for value in plain]
            result = self.call(function, *plain)
        if result is None:
            raise Unsupported
        return result

    def cast(self, node: Expr, dtype: Any) -> Expr:
        return node.cast(dtype)

    def reduce(self, node: Expr, name: str, axes: Sequence[int], keep_axes: bool) -> Expr:
        """The "sum", "min" or "max" along axes, in NumPy's dtype."""
        if name == "sum" and (kind := node.dtype.kind) in "biu":
            node = node.cast(np.uint if kind == "u" else np.int_)
        return node.reduce(name, axes, keep_axes)

    def dot(self, a: Expr, b: Expr) -> Expr:
        dtype = np.result_type(a.dtype, b.dtype)
        return a.cast(dtype).dot(b.cast(dtype))

    def dispatch(
        self,
        function: Any,
        handler: Handler | None,
        args: Sequence[Any],
        kwargs: Mapping[str, Any],
        name: str = "",
    ) -> Any:
        """Hands a call to NumPy, or traces it with its handler, or else breaks."""
        handing = HANDED.get(handler)
        if (
            handing is None
            or (result := self._handed(handing, function, args, kwargs, name)) is NotImplemented
        ):
            result = self.traced(function, handler, args, kwargs)
        if result is NotImplemented:
            return self.fall_back(name or name_of(function), function, args, kwargs)
        if not self.reads_scalars or type(result) is ArrayStandin:
            return result
        return rebuild(self.deliver, result)

    def traced(
        self, function: Any, handler: Handler | None, args: Sequence[Any], kwargs: Mapping[str, Any]
    ) -> Any:
        """A call's result as its handler traces it, or `NotImplemented`."""
        is_whole = handler in WHOLE
        # NumPy's result may keep the other byte order, and no node can.
        if is_whole and not (self.has_host and (self.holding or all(map(_is_native, args)))):
            return NotImplemented
        for value in args:
            if isinstance(value, StandinBase) and value._chosen is not None:
                result = self.attempt(value._through_mask, (handler, args, kwargs), {})
                if result is not NotImplemented or handler is None or not value._trace.resolve(value):
                    return result
        result = self.attempt(handler, args, kwargs)
        if result is NotImplemented or handler in ARRANGING:
            return result
        try:
            if is_whole or not self.are_row_major((*args, *kwargs.values())):
                layout.arrange(result, function, args, kwargs)
        except Unsupported:
            return result if is_whole else NotImplemented
        return result

    def deliver(self, value: Any) -> Any:
        """A result as the traced code gets it, while `reads_scalars` is set."""
        if isinstance(value, StandinBase) and value._is_scalar and not (self.holding and is_held(value)):
            return self.check(value, "needs a scalar")
        return value

    def lend(self, standin: Any) -> Any:
        """The real value after a break, for code that may keep it and write to it at any time."""
        value = self.real(standin)
        if self.is_open and not standin._is_scalar and self.can_hold(value):
            self.hand_over(value)
            self.expose(self.read(value))
        return value

    def fall_back(self, name: str, function: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        """Calls the function on real values, and carries on with stand-ins for its results."""
        given = list(leaves((args, kwargs)))
        standins = [value for value in given if isinstance(value, StandinBase)]
        for trace in dict.fromkeys(standin._trace for standin in standins):
            trace.note_break(name, [standin for standin in standins if standin._trace is trace])
        # An array's subclass, a callback or any other object may keep what it is given.
        is_closed = all(
            issubclass(type(it), (StandinBase, *_INERT)) or type(it) is self.memory_type for it in given
        )
        reals = {}
        for standin in standins:
            is_kept = standin._trace is not self or not is_closed
            reals[id(standin)] = real = standin._trace.lend(standin) if is_kept else self.real(standin)
            if not is_kept and self.can_hold(real):
                self.hand_over(real)
        real_args, real_kwargs = rebuild(lambda leaf: reals.get(id(leaf), leaf), (args, kwargs))
        outer = _core.set_running(None)
        try:
            result = function(*real_args, **real_kwargs)
        finally:
            _core.set_running(outer)
        operands = [(it, reals[id(it)]) for it in standins if not it._is_scalar]
        others = [it for it in given if type(it) is self.memory_type]
        if type(result) is list and not (result and type(result[0]) is self.memory_type):
            return result
        return rebuild(lambda value: self._resume(value, operands, others, is_closed), result)

    def _resume(self, value: Any, operands: list[tuple[Any, Any]], others: list[Any], is_closed: bool) -> Any:
        """What the traced code gets for one result of a break."""
        if isinstance(value, _INERT) or not self.is_open:
            return value
        for standin, array in operands:
            if value is array:
                return standin
        is_array = isinstance(value, self.memory_type)
        shared = [it for it, array in operands if not is_array or np.may_share_memory(value, array)]
        if not self.can_hold(value) or any(np.may_share_memory(value, other) for other in others):
            for standin in shared:
                standin._trace.lend(standin)
            return value
        for standin in shared:
            views.base_of(standin)._is_own = False
        standin = self.hold(value)
        standin._is_own = (
            is_closed and value.base is None and value.flags.c_contiguous and value.dtype.isnative
        )
        if not is_closed:
            self.expose(self.read(value))
        return standin

    def kept(self) -> list[Any]:
        """What is still referred to, of all that stands in for a real value."""
        return (
            [*self.live(), *(view for view, _ in self._surrendered.values())]
            if self._surrendered
            else self.live()
        )

    def replacement(self, value: Any) -> Any:
        """The real value for a stand-in of this trace that has been evaluated; any other value as it is."""
        if id(value) in self._surrendered:
            return self._surrendered[id(value)][1]
        is_ours = isinstance(value, StandinBase) and value._trace is self
        return self.real(value) if is_ours and is_evaluated(value) else value

    def release_kept(self) -> None:
        for view, array in self._surrendered.values():
            if (view.dtype, view.shape) != (array.dtype, array.shape):
                array.dtype, array.shape = view.dtype, view.shape
        if standins := list(filter(is_evaluated, self.live())):
            # A view or a selection refers to other stand-ins until it has its own array.
            for standin in standins:
                self.real(standin)
            for standin in standins:
                self.release(standin)

    def surrender(self, standin: Any) -> None:
        """Breaks, and turns the stand-in into a real array wherever it is referred to."""
        if not self.has_data:
            return
        self.note_break(None, [standin], "needs a real array")
        real = self.lend(standin)
        self.settle_views()
        is_shared = not (standin._is_own or standin._is_scalar)
        self.release(standin)
        if is_shared and self.is_open and type(standin) is np.ndarray:
            self._surrendered = {**self._surrendered, id(standin): (standin, real)}

    def release(self, standin: Any) -> None:
        """Turns an evaluated stand-in into its array or scalar, if its kind allows."""
        _core.transmute(
            standin, lambda: self.real(standin) if standin._is_scalar else self.real(standin).view()
        )


def _is_native(value: Any) -> bool:
    if type(value) in (list, tuple):
        return is_numbers(value) or all(map(_is_native, value))
    return not (type(value) is np.ndarray or isinstance(value, StandinBase)) or value.dtype.isnative


def promotable(value: Any) -> Any:
    """What `np.result_type` should see of an operand."""
    if isinstance(value, StandinBase) and value._is_weak:
        return 0.0
    return getattr(value, "dtype", value)

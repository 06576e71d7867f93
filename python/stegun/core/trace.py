"""One call of a fused function: its pending values, and what happens when a step cannot be traced.

A stand-in is in one of four states. Pending: it has `_expr`, and the `_order` that its memory will have.
Evaluated: it has `_array`. A view: `_base` and `_phantom`. A selection by a mask: `_full` and `_chosen`.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from stegun import _core
from stegun._core import Expr, StandinBase, Unsupported
from stegun.core import frames, views
from stegun.core.breaks import BreakError, Report
from stegun.core.views import Order

# Traces a call, given the trace and then the call's own arguments. It declines by raising `Unsupported`.
Handler = Callable[..., Any]


def first_standin(values: Iterable[Any]) -> Any:
    """The first stand-in of a call that is still running, or None."""
    for value in values:
        if isinstance(value, StandinBase) and value._trace.is_open:
            return value
    return None


def is_held(standin: Any) -> bool:
    """Whether the value must stay a node: a derivative is taken through it, or it has no data yet."""
    return _has(standin, "varies") or _has(standin, "is_symbolic")


def _has(standin: Any, flag: str) -> bool:
    if standin._chosen is not None:
        return _has(standin._full, flag) or _has(standin._chosen, flag)
    owner = views.base_of(standin)
    return owner._array is None and owner._expr is not None and getattr(owner._expr, flag)


def is_evaluated(standin: Any) -> bool:
    if standin._chosen is not None:
        return is_evaluated(standin._full) and is_evaluated(standin._chosen)
    return views.base_of(standin)._array is not None


class Requirement(NamedTuple):
    """If the flag is true, `object_to` gets the values of the details, and raises if they are at fault."""

    flag: Expr
    object_to: Callable[..., None]
    details: Sequence[Expr]
    step: str


class Trace(_core.TraceBase):
    """The engine. A front's subclass is the host of the memory: `read`, `compute` and `view_memory`."""

    is_strict = False
    report: Report | None = None
    # The `BreakError` that was raised, in case the traced code catches it.
    refusal: BreakError | None = None
    # It stays set if an evaluation is interrupted, or runs out of memory.
    is_computing = False
    # How many derivatives will be taken of what is being traced.
    derivatives = 0
    # Whether its plans can index, scan and call a host, as those that run on a CPU can.
    has_host = False
    # While a function is recorded for replay, the checks that must wait for its arguments.
    requirements: list[Requirement] | None = None
    # While code is traced tentatively, how often it has needed a value.
    _needs: int | None = None
    _may_check = True

    def read(self, array: Any, /) -> Expr:
        """A node that reads an array's memory when it is evaluated."""
        raise NotImplementedError

    def compute(self, nodes: Sequence[Expr], orders: Sequence[Order], /) -> Sequence[Any]:
        """A new, dense array for each node."""
        raise NotImplementedError

    def view_memory(self, array: Any, shape: Sequence[int], strides: Sequence[int], offset: int) -> Any:
        """A view of an array that `compute` made. Its strides and offset count elements."""
        raise NotImplementedError

    def duplicate(self, node: Expr) -> Expr:
        """A node that reads a private copy of a value."""
        return self.read(self.compute([node], [None])[0])

    def derive(self, standin: Any) -> Expr | None:
        """The node of a view, or of memory that the extension cannot read by itself."""
        if (array := views.memory(standin)) is None:
            return None if standin._base is None else views.node_of_view(standin)
        node = self.read(array)
        if self.is_exposed(node):
            return self.duplicate(node)
        self.note_reader(node)
        return node

    def real(self, standin: Any) -> Any:
        """The array or scalar that a stand-in stands for, after a flush."""
        if standin._chosen is not None:
            standin._array = self.real(standin._full)[self.real(standin._chosen)]
            standin._full = standin._chosen = None
        if (array := views.memory(standin)) is None:
            raise RuntimeError("this value was never computed: the fused call that made it did not finish")
        return array[()] if standin._is_scalar else array

    def flush(self, most: float = math.inf) -> None:
        """Evaluates the pending values together, but for those that vary.

        With `most`, those with more elements stay pending too, and so do those not worth storing.
        """
        standins = self.pending()
        if most < math.inf:
            standins = [
                it for it in standins if it._expr.size <= most and (it._is_scalar or not it._expr.is_slight)
            ]
        if standins:
            self.evaluate(standins)

    def evaluate(self, standins: Sequence[Any]) -> None:
        """Gives some pending stand-ins their arrays."""
        nodes, orders = [it._expr for it in standins], [it._order for it in standins]
        if self.report is not None:
            self.report.add_graph(nodes, orders)
        self.is_computing = True
        self.store(standins, nodes, arrays := self.compute(nodes, orders))
        if self.holding:
            for array in arrays:
                self.conceal(self.read(array))
        self.is_computing = False

    def settle_views(self) -> None:
        """Gives each view its own array, so that its base may be reshaped or cease to be a stand-in."""
        for standin in self.live():
            if standin._base is not None and standin._base._array is not None:
                standin._base._is_own = False
                views.memory(standin)

    def hand_over(self, array: Any) -> None:
        """Lets other code write to an array, after a flush. What a gradient has yet to read is copied."""
        if self.holding:
            for node in self.take_readers(self.read(array)):
                node.redirect(self.duplicate(node))

    def joins(self, runner: object) -> bool:
        """Whether a fused call that a front's `run` would make belongs in this trace."""
        return False

    def refuse(self, message: str) -> BreakError:
        self.refusal = self.refusal or BreakError(message)
        return self.refusal

    def note_break(self, name: str | None, needed: Iterable[Any] = (), need: str = "") -> None:
        """Evaluates the stand-ins for a step that cannot be traced, unless that is an error.

        A step with no name is named by the user's call or expression, and by what that `need`s.
        """
        if not self.is_open:
            return
        self._decline_if_tentative()
        needed = list(needed)
        if self.derivatives and any(_has(it, "varies") for it in needed):
            raise self.refuse(f"cannot differentiate through {frames.describe(name, need)}")
        if self.holding and any(map(is_held, needed)):
            raise self._refuse_unknown(name, need)
        if self.is_strict:
            raise self.refuse(f"cannot fuse {frames.describe(name, need)}")
        self.flush()
        if self.report is not None:
            self.report.add_break(frames.describe(name, need))

    def _refuse_unknown(self, name: str | None, need: str) -> BreakError:
        action = "differentiate through" if self.requirements is None else "jit"
        return self.refuse(f"cannot {action} {frames.describe(name, need)}")

    def check(self, standin: Any, need: str) -> Any:
        """The value of a small stand-in, which is read with no break: tracing and gradients go on."""
        if not self.is_open:
            return self.real(standin)
        if not self._may_check:
            self._decline_if_tentative()
        if standin._chosen is not None and not self.resolve(standin):
            self.note_break(None, [standin], need)
            return self.real(standin)
        return self.peek(standin, need)

    def resolve(self, selection: Any) -> bool:
        """Makes a selection by a mask an ordinary pending array, if its host allows. The mask is checked."""
        return False

    def compute_once(self, node: Expr) -> Any:
        """The value of a node that stays pending."""
        return self.compute([node], [None])[0]

    def require(self, flag: Expr, need: str, object_to: Callable[..., None], *details: Expr) -> None:
        """A handler's check that no element of the flag is true. In a recording it is made at every call."""
        if not flag.size:
            return
        flag = flag.reduce("max", range(len(flag.shape)), False)
        if flag.is_symbolic and self.requirements is not None:
            self.requirements.append(Requirement(flag, object_to, details, frames.describe(None, need)))
        elif self.peek(self.lazy(flag, True), need):
            object_to(*self.compute(details, [None] * len(details)))

    def peek(self, standin: Any, need: str) -> Any:
        """A check that is a handler's own, and so is allowed even while code is traced tentatively."""
        if _has(standin, "is_symbolic"):
            raise self._refuse_unknown(None, need)
        # What is computed on the way is kept, unless it is a grid that might never need memory.
        self.flush(max(self.largest, 1))
        if views.memory(standin) is not None:
            value = self.real(standin)
        else:
            value = self.compute_once(self.node(standin) or standin._expr)
            value = value[()] if standin._is_scalar else value
        if self.report is not None:
            self.report.add_check(frames.describe(None, need))
        return value

    def attempt(self, handler: Handler | None, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        """The result of a handler, or `NotImplemented` if it declines or does not take these arguments."""
        if handler is None or not self.is_open:
            return NotImplemented
        try:
            return handler(self, *args, **kwargs)
        except Unsupported:
            return NotImplemented
        except TypeError as error:
            # With no frame of its own, the handler was never entered. Any other is a real error.
            if error.__traceback__ is not None and error.__traceback__.tb_next is None:
                return NotImplemented
            raise

    @contextmanager
    def tentatively(self, *, may_check: bool = False) -> Iterator[None]:
        """Traces a library's code for a handler, which declines if that code needs a value or raises."""
        outer = self._needs, self.reads_scalars, self._may_check
        self._needs, self.reads_scalars, self._may_check = 0, False, may_check and self._may_check
        try:
            yield
            if self._needs:
                raise Unsupported  # The library caught the first.
        except Exception:
            raise Unsupported from None
        finally:
            self._needs, self.reads_scalars, self._may_check = outer

    @property
    def is_tentative(self) -> bool:
        return self._needs is not None

    def _decline_if_tentative(self) -> None:
        if self._needs is not None:
            self._needs += 1
            raise Unsupported

    @contextmanager
    def scope(self, *, is_strict: bool = False, holds: bool = False, derivatives: int = 0) -> Iterator[None]:
        """Runs a part of the call in this trace. A `BreakError` in it comes out, even if it was caught."""
        outer, was_strict = _core.set_running(self), self.is_strict
        if holds and not self.holding:
            self.find_readers()
        self.is_strict |= is_strict
        self.holding += holds
        self.derivatives += derivatives
        try:
            yield
        except Exception:
            if self.refusal is None:
                raise
        finally:
            _core.set_running(outer)
            self.is_strict = was_strict
            self.holding -= holds
            self.derivatives -= derivatives
            refusal = self.refusal
            if not (self.is_strict or self.holding):
                self.refusal = None
        if refusal is not None:
            raise refusal

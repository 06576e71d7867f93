"""No stand-in outlives its call."""

import collections
import functools
import gc
import queue
import types
import weakref

import numpy as np
import pytest
from agreement import X, assert_same

import stegun


class Slotted:
    __slots__ = ("value",)

    def __init__(self, value):
        self.value = value


def queued(value):
    waiting = queue.SimpleQueue()
    waiting.put(value)
    return waiting


def boxed(value):
    box = np.empty(1, object)
    box[0] = [value]
    return box


HOLDERS = {
    "namespace": (lambda it: types.SimpleNamespace(a=types.SimpleNamespace(b=it)), lambda it: it.a.b),
    "slots": (Slotted, lambda it: it.value),
    "tuple in an object": (lambda it: Slotted(((it,),)), lambda it: it.value[0][0]),
    "closure": (lambda it: lambda: it, lambda it: it()),
    "deque": (lambda it: collections.deque([it]), lambda it: it[0]),
    "class": (lambda it: type("Kind", (), {"value": it}), lambda it: it.value),
    "partial": (lambda it: functools.partial(print, it), lambda it: it.args[0]),
    "generator": (lambda it: (value for value in (it,)), next),
    "queue": (queued, lambda it: it.get()),
    "object array": (boxed, lambda it: it[0][0]),
    "exception": (ValueError, lambda it: it.args[0]),
}


@pytest.mark.parametrize("holder", HOLDERS)
@pytest.mark.parametrize(
    "compute", [lambda x: x * 2, lambda x: (x + 1).T[1:], lambda x: x.max(), lambda x: x]
)
def test_a_value_in_any_holder_is_real(holder, compute):
    hold, take = HOLDERS[holder]
    x = X.copy()
    held = take(stegun.fuse(lambda x: hold(compute(x)))(x))
    gc.collect()
    assert_same(held, compute(X))
    assert np.shares_memory(held, x) == (compute(x) is x)


def test_what_is_both_stored_and_returned_is_one_object():
    state = types.SimpleNamespace()

    def function(x):
        state.input, state.output = x, x * 2
        return state.output

    assert stegun.fuse(function)(X) is state.output and state.input is X and state.output.flags.owndata


def test_a_cache_holds_real_arrays():
    @functools.lru_cache(maxsize=1)
    def remember(compute):
        return compute()

    key = stegun.fuse(lambda x: (remember(compute := lambda: x * 2), compute)[1])(X)
    assert_same(remember(key), X * 2)


def test_a_weak_reference_follows_the_value():
    steps, reference = stegun.fuse(
        lambda x: ((it for it in (y,)), weakref.ref(y)) if (y := x * 2) is not x else 0
    )(X)
    y = next(steps)
    assert reference() is y and type(y) is np.ndarray
    del y, steps
    assert reference() is None


@pytest.mark.parametrize("decorate", [stegun.fuse, stegun.grad])
@pytest.mark.parametrize("kind", [ValueError, KeyboardInterrupt])
def test_values_survive_an_exception(decorate, kind):
    state = types.SimpleNamespace(total=np.zeros(5))

    def function(x):
        state.total = state.total + x[0]
        raise kind(x.max())

    with pytest.raises(kind) as caught:
        decorate(function)(X)
    assert_same((state.total, caught.value.args[0]), (X[0], X.max()))


def test_a_failed_call_frees_its_arguments():
    x = X.copy()
    reference = weakref.ref(x)
    with pytest.raises(stegun.BreakError):
        stegun.fuse(lambda x: np.unique(x * 2), strict=True)(x)
    del x
    gc.collect()
    assert reference() is None

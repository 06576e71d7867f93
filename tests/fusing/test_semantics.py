"""Laziness does not show: breaks, writes, Python state and pickling."""

import collections
import dataclasses
import functools
import math
import pickle
import types

import cloudpickle
import numpy as np
import pytest
import scipy.special as sc
from agreement import X, Y, agrees, assert_same

import stegun

SCALE, KEPT = 2.0, None


def with_a_break(x):
    return np.exp(np.unique(np.sin(x), axis=0) / 4)


def assign_attributes(x):
    y, z = x + 1, x + 1j
    y.flat, z.imag = 2, x
    z.shape = -1
    return y * x, z * 2


def test_explain_shows_the_graph_its_stages_and_its_breaks():
    explanation = stegun.fuse(with_a_break, strict=True).explain(X)
    assert len(explanation.stages) == 2 and len(explanation.breaks) == 1
    assert explanation.index("sin(") < explanation.index("break: numpy.unique") < explanation.index("exp(")


def test_rows_columns_and_scalars_are_computed_at_their_own_size():
    fused = stegun.fuse(lambda row, column, scale: np.exp(row) * np.sin(column) * np.cos(scale))
    loops = [
        stage.split(", loads")[0].split("loop ")[1]
        for stage in fused.explain(X[0], Y[:, :1], np.array(2.0)).stages
    ]
    assert sorted(loops) == ["[1]", "[5]", "[6, 5]", "[6]"]


@pytest.mark.parametrize(
    "function",
    [
        with_a_break,
        lambda x: sc.elliprc(x + 1j, 2) * 2,
        lambda x: sc.zeta(abs(x) + 1.5j) + 1,
        lambda x: sc.eval_chebyt(2**20 + 1, np.clip(x[0], -1, 1)),
        lambda x: bytes(memoryview(x + 1)),
        lambda x: math.trunc(x.sum()),
        assign_attributes,
        lambda x: sc.ber(abs(x)) * x,
        lambda x: math.exp(x.max()) * x,
        lambda x: np.linalg.lstsq(x.T @ x, x[0])[0] + 1,
        lambda x: np.hypot.accumulate(x + 1),
        lambda x: [x, x + 1, x + 2][(x > 0).sum() % 3],
    ],
)
def test_breaks(function):
    agrees(function, X, strict=False)
    with pytest.raises(stegun.BreakError):
        stegun.fuse(function, strict=True)(X)


def writes(x, y):
    before, row = x * 2, x[1]
    x += y
    row *= 3
    y[::2] = x[1::2]
    np.exp(x, out=x)
    fresh = x + y
    view = fresh.T
    view[0] = 0
    fresh += 1
    return before, row, fresh, view, x


def test_writes_to_arguments_and_views():
    agrees(writes, X, Y)
    x, y = X.copy(), Y.copy()
    _, row, fresh, view, same = stegun.fuse(writes)(x, y)
    assert same is x and np.shares_memory(row, x) and np.shares_memory(view, fresh)


def test_squeezing_no_axis_gives_the_array_itself():
    agrees(lambda x: (np.squeeze(x) is x, (y := x + 1).squeeze() is y), X)


def test_a_captured_array_is_read_when_it_is_used():
    buffer = np.zeros(5)

    def function(x):
        terms = []
        for k in range(3):
            buffer[:] = k
            terms.append(x * buffer)
        return terms

    agrees(function, X)


def test_an_argument_can_be_written_under_another_name():
    def through_a_cell(x):
        before = x * 2
        model.weights[0] = shared[1] = 7
        return before + x

    def through_an_attribute(x, model):
        before = x * 2
        model.weights[0] = model.weights[1] = 7
        return before + x

    model = Model()
    for function, others in ((through_a_cell, []), (through_an_attribute, [model])):
        shared = model.weights = np.ones(3)
        assert stegun.fuse(function, strict=True)(shared, *others).tolist() == [9, 9, 3]


def test_a_read_only_argument_is_not_written():
    x = X.copy()
    x.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        stegun.fuse(writes)(x, Y.copy())
    assert_same(x, X)


def test_changed_globals_modules_and_cells_are_seen(monkeypatch):
    shift = 0
    fused = stegun.fuse(lambda x: np.sin(x) * SCALE + shift)
    assert_same(fused(X), np.sin(X) * 2)
    monkeypatch.setitem(globals(), "SCALE", 3.0)
    monkeypatch.setattr(np, "sin", np.cos)
    shift = 1
    assert_same(fused(X), np.cos(X) * 3 + 1)


def test_stores_to_globals_and_cells_happen():
    calls = 0

    @stegun.fuse
    def function(x):
        global KEPT
        nonlocal calls
        KEPT, calls = x + 1, calls + 1

    function(X)
    assert calls == 1
    assert_same(KEPT, X + 1)


def test_a_stand_in_passes_for_the_real_type():
    def function(x):
        return isinstance(x + 1, np.ndarray), isinstance(x.sum(), float), np.isscalar(x[0, 0]), len(x), x.ndim

    agrees(function, X)


Pair = collections.namedtuple("Pair", "low high")


@dataclasses.dataclass(frozen=True)
class Summary:
    mean: float
    rest: list


def test_result_structures():
    agrees(lambda x: Pair(x.min(), {"k": [x + 1, None]}), X)
    assert_same(stegun.fuse(lambda x: types.SimpleNamespace(y=x + 1))(X).y, X + 1)
    summary = stegun.fuse(lambda x: Summary(x.mean(), [x + 1]))(X)
    assert_same((summary.mean, summary.rest), (X.mean(), [X + 1]))


@pytest.mark.parametrize(
    "x",
    [
        1.5,
        3,
        np.float32(2),
        np.array(2.0),
        [1.0, 2.0],
        X[:0],
        X.T,
        X[::-1, ::2],
        X.astype(">f8"),
        X > 0,
        X + 1j,
    ],
    ids=repr,
)
def test_arguments_as_users_bring_them(x):
    agrees(lambda x: np.square(x) * 2 + np.sum(x), x, strict=False)


def test_array_subclasses_keep_their_meaning():
    masked = np.ma.masked_less(X, 0)
    assert stegun.fuse(lambda x, y: (x * y).mean())(masked, Y) == (masked * Y).mean()


class Model:
    def __init__(self):
        self.weights = X[0]

    @stegun.fuse(strict=True)
    def predict(self, x, *, bias=0.0):
        self.input, self.hidden = x, sc.expit(x * self.weights + bias)
        return self.hidden.sum(1)


def test_methods():
    model = Model()
    hidden = sc.expit(Y * X[0] + 1)
    assert_same(model.predict(Y, bias=1), hidden.sum(1))
    assert_same(model.hidden, hidden)
    assert model.input is Y and not model.predict.explain(Y).breaks


@stegun.fuse(strict=True)
def decorated(x):
    """Its own words."""
    return sc.erf(np.asarray(x)) + 1


def test_fused_functions_nest_into_one_loop():
    assert len(stegun.fuse(lambda x: decorated(x * 2) * 3).explain(X).stages) == 1
    assert (decorated.__name__, decorated.__doc__) == ("decorated", "Its own words.")


@pytest.mark.parametrize(
    "function",
    [
        decorated,
        stegun.fuse(with_a_break),
        Model().predict,
        stegun.fuse(functools.partial(np.add, 1)),
        stegun.grad(np.sin),
    ],
)
def test_pickling(function):
    for module in (pickle, cloudpickle):
        assert_same(pickle.loads(module.dumps(function))(X), function(X))


def test_errors_are_numpys():
    with pytest.raises(ValueError, match=r"\(6, 5\) and \(6,\)"):
        stegun.fuse(lambda x, y: x + y)(X, X[:, 0])
    with pytest.raises(TypeError, match="Cannot cast"):
        stegun.fuse(lambda x: (x > 0).__imul__(x.T))(X)
    with pytest.raises(OverflowError):
        stegun.fuse(lambda x: x + 300)(np.zeros(3, np.uint8))
    with pytest.raises(TypeError, match="needs a function"):
        stegun.fuse(3)


def test_an_empty_mask_of_a_real_array_stays_a_mask():
    table = np.zeros((0, 3))
    assert stegun.fuse(lambda x: table[x < 1])(np.zeros((0, 3))).shape == (0,)


def test_text_is_a_check():
    agrees(lambda x: f"{(x + 1).max():.3f} {x.argmax()} {x[0] * 2!r}", X)

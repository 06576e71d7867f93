"""`stegun.torch` beside `torch.special`: names, values, dtypes, shapes and `out=`."""

import itertools
import math
import pickle

import numpy as np
import pytest
import torch
from torch.testing import assert_close

import stegun
import stegun.torch as st
from stegun import _core, special
from stegun.fronts.torch.promotion import promote

OPS = [op for op in _core.ops() if op.name in st.__all__ and op.family != "arithmetic" and not op.parts]
INTEGERS = [torch.bool, torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64]
FLOATS = [torch.float16, torch.bfloat16, torch.float32, torch.float64]
X = torch.linspace(0.1, 0.9, 12, dtype=torch.float64).reshape(3, 4)
each_op = pytest.mark.parametrize("op", OPS, ids=lambda op: op.name)


def arguments(op, x):
    by_kind = {"order": 0 if op.name == "lambertw" else 1, "real": x}
    if op.has_complex and "complex" in str(x.dtype):
        by_kind["real"] = 1.5
    return [by_kind.get(kind, x) for kind in op.kinds]


def assert_same(got, expected):
    assert_close(got, expected, rtol=0, atol=0, equal_nan=True)


@pytest.mark.parametrize("name", [*torch.special.__all__, "sigmoid"])
def test_every_name_of_pytorchs_means_the_same(name):
    keywords = {"input": X}
    if "polynomial" in name or name == "polygamma":
        keywords["n"] = 3
    elif name in ("gammainc", "gammaincc", "xlogy", "xlog1py", "zeta"):
        keywords = {"input": X + 1, "other": X[0]}
    elif "soft" in name or name == "logsumexp":
        keywords["dim"] = 1
    elif name == "multigammaln":
        keywords = {"input": X + 2, "p": 3}
    args = list(keywords.values())[:: -1 if name == "polygamma" else 1]
    expected = getattr(torch.special, name, torch.sigmoid)(*args)
    assert_close(getattr(st, name)(*args), expected, rtol=1e-6, atol=1e-7)
    assert_same(getattr(st, name)(**keywords), getattr(st, name)(*args))
    assert pickle.loads(pickle.dumps(getattr(st, name))) is getattr(st, name)


def test_pytorchs_other_keywords():
    assert_close(st.legendre_polynomial_p(x=X, n=2), torch.special.legendre_polynomial_p(x=X, n=2))
    assert_close(st.logsumexp(X, axis=1, keepdims=True), torch.special.logsumexp(X, axis=1, keepdims=True))
    with pytest.raises(TypeError, match="same argument"):
        st.erf(x=X, input=X)


@each_op
def test_the_dispatcher_the_graph_and_the_out_kernel_agree(op):
    function = getattr(st, op.name)
    for x in (X, X.T.float(), (4 * X).half(), (4 * X).int()):
        expected = function(*arguments(op, x))
        assert_same(torch.func.vmap(lambda row: function(*arguments(op, row)))(x), expected)
        assert_same(stegun.fuse(lambda x: function(*arguments(op, x)), strict=op.has_real)(x), expected)


@each_op
def test_every_dtype_has_the_bits_of_the_ufunc(op):
    for dtype in [*INTEGERS, torch.uint16, torch.uint32, torch.uint64, *FLOATS]:
        x = (4 * X).to(dtype)
        wide = x.to(torch.float64 if dtype == torch.float64 else torch.float32).numpy()
        expected = torch.from_numpy(getattr(special, op.name)(*arguments(op, wide)))
        is_rounded = dtype in FLOATS and op.has_real
        assert_same(getattr(st, op.name)(*arguments(op, x)), expected.to(dtype) if is_rounded else expected)


def is_real_in_pytorch(op, z):
    if not hasattr(torch.special, op.name):
        return False
    try:
        getattr(torch.special, op.name)(*arguments(op, z))
    except (RuntimeError, TypeError):
        return True
    return False


@pytest.mark.filterwarnings("ignore:ComplexHalf")
@each_op
def test_complex_input_is_computed_or_refused(op):
    z = torch.complex(X, -X)
    if "complex" not in op.kinds or is_real_in_pytorch(op, z):
        with pytest.raises(TypeError, match="complex128"):
            getattr(st, op.name)(*(1 if kind == "order" else z for kind in op.kinds))
        return

    def function(z):
        return getattr(st, op.name)(*arguments(op, z))

    expected = getattr(special, op.name)(*arguments(op, z.numpy().conj()))
    assert_same(function(z.conj()), torch.from_numpy(expected))
    half = z.to(torch.complex32)
    assert_same(function(half).cfloat(), function(half.cfloat()).to(function(half).dtype).cfloat())
    if op.name not in ("jve", "yve", "ive"):
        point = torch.tensor([0.3 + 0.4j, -0.7 - 0.2j], dtype=torch.complex128, requires_grad=True)
        assert torch.autograd.gradcheck(function, point, check_forward_ad=True)


def test_promotion_is_pytorchs():
    dtypes = [*INTEGERS, *FLOATS, torch.complex64, torch.complex128]
    tensors = [torch.ones(shape, dtype=dtype) for dtype in dtypes for shape in ((), (2,))]
    for a, b in itertools.product(tensors, [*tensors, True, 2, 2.5, 2j]):
        if torch.bfloat16 not in (a.dtype, getattr(b, "dtype", None)) or not promote([a, b]).is_complex:
            assert promote([a, b]) == torch.result_type(a, b), (a, b)
        if not promote([a, b]).is_complex:
            assert_close(st.xlogy(b, a), torch.special.xlogy(b, a))


def test_integers_become_the_default_dtype_and_a_degree_never_widens():
    torch.set_default_dtype(torch.float64)
    try:
        assert st.erf(torch.arange(3)).dtype == torch.float64
    finally:
        torch.set_default_dtype(torch.float32)
    degrees = torch.tensor([2.7, -0.7, -3], dtype=torch.float64)
    assert_same(
        st.chebyshev_polynomial_t(torch.tensor(0.5).half(), degrees), torch.tensor([-0.5, 1, 0]).half()
    )
    assert_same(st.xlogy(np.float32(2), X), st.xlogy(2.0, X))


def test_layouts_give_the_same_and_are_kept():
    x = torch.rand(2, 3, 4, 5, generator=torch.Generator().manual_seed(0))
    last = x.to(memory_format=torch.channels_last)
    for view in (
        x.mT,
        last,
        x[:, 1:, ::2],
        x[:1].expand(7, -1, -1, -1),
        x[:0],
        x[0, 0, 0, 0],
        x.reshape(*[1] * 16, -1),
        torch._neg_view(x),
    ):
        assert_same(st.erf(view), st.erf(view.resolve_neg().contiguous()))
        assert st.erf(view).stride() == torch.erf(view).stride()
    assert_close(st.xlogy(x[0, 0, :, :1], last), torch.xlogy(x[0, 0, :, :1], last))
    assert st.erf(x.to("meta")).shape == x.shape


def test_nothing_is_copied():
    x, out = torch.rand(300, 200).T, torch.empty(200, 300, dtype=torch.float64)
    with torch.profiler.profile(profile_memory=True) as profile:
        st.xlogy(x[:, :1].int(), x)
        st.erf(x, out=out)
    allocated = sum(
        event.self_cpu_memory_usage for event in profile.events() if event.self_cpu_memory_usage > 0
    )
    assert x.nbytes <= allocated < 1.1 * x.nbytes


def test_out():
    expected = st.erf(X)
    for out in (
        torch.empty(3, 4, dtype=X.dtype),
        torch.empty(0),
        torch.empty(4, 6).T[::2],
        torch.empty(3, 4).half(),
    ):
        version = out._version
        assert st.erf(X, out=out) is out and out._version > version
        assert_same(out, expected.to(out.dtype))
    x = X.clone()
    assert_same(st.erf(x, out=x), expected)
    with pytest.warns(UserWarning, match="resized") as caught:
        assert st.logsumexp(X, 0, out=torch.empty(2)).shape == (4,)
        assert st.erf(X, out=torch.empty(2)).shape == X.shape
    assert [warning.filename for warning in caught] == [__file__] * 2


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda out: st.erf(X, out=out), RuntimeError, "cannot be cast"),
        (lambda out: st.xlogy(X, X.T, out=out), RuntimeError, "broadcast"),
        (lambda out: st.erf(X.clone().requires_grad_(), out=out), RuntimeError, "requires grad"),
        (lambda out: st.erf([1.0], out=out), TypeError, "erf: expected a tensor or a number, not list"),
        (lambda out: st.xlogy(X, X.to("meta")), RuntimeError, "cpu and meta"),
        (lambda out: st.legendre_polynomial_p(X, 2**20 + 1), ValueError, "1048577 is above"),
        (lambda out: st.erf(X.to_sparse()), TypeError, "sparse"),
        (lambda out: st.polygamma(-1, X), ValueError, "negative"),
        (lambda out: st.multigammaln(X, 0), ValueError, "at least 1"),
        (lambda out: st.clamp(out, out=out), ValueError, "at least one"),
        (lambda out: st.clamp(out, 256, out=out), ValueError, "min: 256 does not fit torch.uint8"),
        (lambda out: st.clamp(out, 2.2, out=out), RuntimeError, "promoted dtype"),
        (lambda out: st.clamp(out, X, out=out), RuntimeError, "cannot be cast"),
        (lambda out: st.clamp(X.float(), max=3.41e38), ValueError, "does not fit"),
        (lambda out: st.kaiser_window(-1), ValueError, "negative"),
        (lambda out: st.kaiser_window(3, dtype=torch.int32), TypeError, "int32"),
        (lambda out: st.softmax(X, 2), IndexError, "out of range"),
    ],
)
def test_refusals_leave_out_alone(call, error, message):
    out = torch.ones(4, dtype=torch.uint8)
    with pytest.raises(error, match=message):
        call(out)
    assert out.tolist() == [1] * 4


@pytest.mark.parametrize("dtype", [*INTEGERS[1:], *FLOATS])
def test_clamp_is_pytorchs(dtype):
    x = torch.tensor([0, 1, 3, 100, math.nan if dtype in FLOATS else 7]).to(dtype)
    scalars = [None, -1, 2, 50, 2.5, math.inf, math.nan]
    tensors = [None, torch.tensor(2), torch.tensor(2.5).double(), torch.tensor([[-5], [50]]), x.flip(0)]
    for bounds in [
        *itertools.product(scalars, scalars[:1] + scalars[2:]),
        *itertools.product(tensors, repeat=2),
    ]:
        if any(bound is not None for bound in bounds):
            assert_same(st.clamp(x, *bounds), torch.clamp(x, *bounds))


def test_clamp_is_exact_in_64_bits_and_drops_bounds_that_cannot_bind():
    assert st.clamp(torch.tensor([2**63 - 1]), max=2**63 - 2).item() == 2**63 - 2
    assert st.clamp(torch.tensor([2**64 - 1], dtype=torch.uint64), 0, 2**64 - 2).item() == 2**64 - 2
    assert st.clamp(torch.tensor([255], dtype=torch.uint8), -1, 256).item() == 255


@pytest.mark.parametrize("eps", [None, -1.0, 0.0, 1e-3, 0.3, 0.6, 2.0, math.nan])
def test_logit_is_pytorchs(eps):
    x = torch.tensor([-1, 0, 0.25, 0.7, 1, 2, math.nan], dtype=torch.float64)
    assert_close(st.logit(x, eps), torch.special.logit(x, eps), equal_nan=True)


def test_round_and_kaiser_window_are_pytorchs():
    for decimals in (-1, 0, 2):
        assert_same(st.round(123.4 * X, decimals=decimals), torch.special.round(123.4 * X, decimals=decimals))
    assert_same(st.round(torch.arange(3)), torch.arange(3))
    for length, periodic in itertools.product((0, 1, 2, 9), (False, True)):
        assert_close(st.kaiser_window(length, periodic, 5.0), torch.kaiser_window(length, periodic, 5.0))
    window = st.kaiser_window(33, False, 1e3, dtype=torch.float16, requires_grad=True)
    assert (
        window.requires_grad
        and window.is_leaf
        and window.isfinite().all()
        and torch.equal(window, window.flip(0))
    )


@pytest.mark.parametrize("name", ["logsumexp", "softmax", "log_softmax"])
def test_reductions_are_pytorchs_at_the_edges(name):
    rows = torch.tensor(
        [[1e4, 0, -1e4], [-math.inf, 1, 2], [-math.inf] * 3, [math.nan, 0, 1], [math.inf, 0, 1]]
    )
    for x, dim in [(rows, 1), (rows.T, -2), (rows[:0], 0), (rows[:0], 1), (rows[0, 0], 0), (X.bfloat16(), 0)]:
        assert_close(getattr(st, name)(x, dim), getattr(torch.special, name)(x, dim), equal_nan=True)
    assert getattr(st, name)(torch.arange(3), 0).dtype == torch.float32

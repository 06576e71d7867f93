"""`fuse` on tensors gives what the undecorated function gives, gradients included."""

import contextlib
import dataclasses
import itertools
import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from torch.autograd import gradcheck, gradgradcheck
from torch.nn import functional
from torch.testing import assert_close

import stegun
import stegun.torch as st
from stegun.fronts.torch.handlers import HANDLERS

WEIGHT = torch.tensor([0.5, -1.5, 2.0, 1.0], dtype=torch.float64)


def inputs(dtype=torch.float64):
    x, y = torch.linspace(0.1, 0.9, 12).reshape(3, 4), torch.tensor([1.5, 0.3, 2.0, 0.7])
    return [it.to(dtype).requires_grad_() for it in (x, y)]


def with_gradients(function):
    args = inputs()
    results = function(*args)
    results = results if isinstance(results, tuple) else (results,)
    assert all(type(result) is torch.Tensor for result in results)
    loss = sum((result * result).sum() for result in results)
    gradients = torch.autograd.grad(loss, args, materialize_grads=True) if loss.requires_grad else ()
    return results, [result.requires_grad for result in results], gradients, args


def updated_in_place(x, y):
    z = x * y
    alias, copy = z, z.clone()
    z += 1
    z.exp_()
    copy.mul_(x)[x > 0.5] = 2.0
    return alias, copy


def partly_without_gradients(x, y):
    z = x * y
    with torch.no_grad():
        scale = z.abs().amax()
    return z / scale + (z * z).detach(), scale


def written_through_a_view(x, y):
    z = x * y
    row, before = z[0], z + 1
    row *= 2
    return z, row, before


FUSED = [
    lambda x, y: functional.mse_loss(x * y, x) + functional.l1_loss(x[0], y, reduction="none"),
    lambda x, y: functional.binary_cross_entropy(x.sigmoid(), (x * y).sigmoid(), WEIGHT, reduction="sum"),
    lambda x, y: functional.binary_cross_entropy(y - y.detach() + (WEIGHT > 0), WEIGHT.sigmoid()) * 1e-12,
    lambda x, y: functional.binary_cross_entropy_with_logits(x * y, x.sigmoid(), pos_weight=WEIGHT),
    lambda x, y: functional.layer_norm(x.mT * 2, (3,)).mT + functional.layer_norm(x, [4], y, y * 2, 0.1),
    lambda x, y: functional.elu(x - y, 0.7) * functional.leaky_relu(y - x, 0.2, inplace=True),
    lambda x, y: x.lerp(y, 0.3) + torch.lerp(x, y, x * y) + x.isclose(y, 0.5) + (x * y).new_ones(4),
    lambda x, y: (*(x * y).max(1), *x.floor().min(0, keepdim=True), (x > y).max(-1).values, x.long() % 2),
    lambda x, y: (x * y).trace() + x.diag().sum() + y.diag(1).triu()[1:, 1:] + (x * 2).mT @ x,
    lambda x, y: torch.cat([x * 2, (y + 1)[None]]) @ y.exp(),
    lambda x, y: torch.stack((x * y).unbind(), 1).cumsum(1) * x.cumprod(0).mT + y.prod(),
    lambda x, y: (x * y)[[0, -1, 0]] + x[:, torch.tensor([1, 1, 0, 3])] + y.flip(0).roll(1),
    lambda x, y: (
        x.gather(1, (x * y).argsort(1)) + (x * y).sort(0, True).values + y.take(x.argmax(1))[:, None]
    ),
    lambda x, y: y.index_add(0, torch.tensor([1, 1, 3]), x[:, 0]) + x.index_select(0, torch.tensor([2])),
    lambda x, y: (
        functional.pad(x * y, (1, 0), value=2).diff() + y.tile(3, 1) + torch.trapezoid(x, y)[:, None]
    ),
    lambda x, y: (
        torch.einsum("ij,j->i", x, y) * torch.tensordot(x, y, 1) * x.norm(dim=1) + torch.outer(y, y)[0, 1:]
    ),
    lambda x, y: torch.linalg.solve(x @ x.mT + 1, x * y) + torch.linalg.cholesky(x @ x.mT + 1).logdet(),
    lambda x, y: torch.linalg.cross(x[:, 1:] * 1, x[:, :3] ** 2) + (x * y).chunk(2, 1)[1].nansum(),
    lambda x, y: (
        2 - x / y + 3 * -x,
        1 / x,
        2**x,
        x**y,
        x**2,
        x**3,
        x**0.5,
        x.detach() // 0.3,
        x % y,
        abs(x - 0.5),
    ),
    lambda x, y: torch.where((x > 0.5) & ~(y <= 1) | (x == y), torch.special.log_ndtr(x), 1.0),
    lambda x, y: (torch.add(x, y, alpha=2), x.sub(1, alpha=3), x.where(x > y, y), x.masked_fill(x > y, 3)),
    lambda x, y: (x.sum(), x.mean(0), x.sum((0, -1), keepdim=True), x.amax(1), x.min(), torch.max(x, y)),
    lambda x, y: (x.sum(axis=0), x.mean(axis=1, keepdims=True), torch.softmax(x, axis=0)),
    lambda x, y: (
        x.var(unbiased=False),
        x.std(0, False, True),
        x.var(1, correction=2),
        (y * 2) @ y,
        y.dot(y),
    ),
    lambda x, y: ((x + 1).to("cpu", torch.float32).type_as(y), (y + 1).expand_as(x), x * np.float32(3)),
    lambda x, y: tuple(torch.where(x > 0.5, x, it).nan_to_num(1, neginf=-3) for it in (math.nan, -math.inf)),
    lambda x, y: (x.var(), x.std(1, keepdim=True), (x > y).sum(), (x > y).any(0), (x > 0).all()),
    lambda x, y: (torch.logsumexp(x * y, 1), functional.softmax(x + y, dim=0), x.log_softmax(-1)),
    lambda x, y: (
        torch.clamp(x, 0.25, 0.7),
        x.clip(max=y),
        x.clamp_min(0.3),
        torch.logit(x, 0.2),
        (9 * x).round(),
    ),
    lambda x, y: tuple(
        f(40 * x - 9) for f in (functional.relu, functional.gelu, functional.silu, functional.softplus)
    ),
    lambda x, y: functional.gelu(12 * x - 6, approximate="tanh"),
    lambda x, y: (
        (x * y)[1:, ::2].T * 2,
        (x + 1).reshape(2, 6)[0],
        (y * 2)[None].expand(3, 4) + x,
        x[:, :1] * y,
    ),
    lambda x, y: (x.float() * 2, (10 * x).long() + 1, torch.zeros_like(x) + y, x * WEIGHT, WEIGHT.exp()),
    lambda x, y: (
        st.erfcx(x * y) + st.clamp(x, 0.3) + st.softmax(x, 0) + torch.polygamma(1, x) + y.polygamma(2)
    ),
    lambda x, y: stegun.fuse(torch.exp)(x * 2) * x.shape[0] + torch.ones(4),
    lambda x, y: (x[:0] * y, (x[:0] * y).sum(0), x[0, 0] * y[0]),
    lambda x, y: x * 2 if (x * y).sum() > 1 else x,
    lambda x, y: (x @ y, x.exp().mv(y), y[:3] @ x, (x * 2)[None] @ y),
    updated_in_place,
    written_through_a_view,
    partly_without_gradients,
]


def writes_to_what_it_has_read(x, y):
    buffer = torch.ones(4, dtype=x.dtype)
    before = x + buffer
    buffer += 1
    return before, x * buffer


BROKEN = [
    lambda x, y: (x * y).logcumsumexp(0).exp(),
    lambda x, y: (x * y).sum(np.int64(0)),
    lambda x, y: torch.kron(x * 2, y + 1),
    lambda x, y: (x * y)[x > 0.5] + (x + y).max(0).values.sum(),
    lambda x, y: torch.exp(x.detach() * 2, out=torch.empty(3, 4, dtype=x.dtype)) + y,
    lambda x, y: (x * 1j * y).exp().real,
    lambda x, y: torch.autograd.grad((x * y).sin().sum(), x, create_graph=True)[0] * y,
    writes_to_what_it_has_read,
]


@pytest.mark.parametrize("function", FUSED)
def test_these_fuse_whole(function):
    assert_close(with_gradients(stegun.fuse(function, strict=True)), with_gradients(function))


@pytest.mark.parametrize("function", BROKEN)
def test_these_break_and_carry_on(function):
    assert_close(with_gradients(stegun.fuse(function)), with_gradients(function))
    with pytest.raises(stegun.BreakError, match=r"cannot fuse .* at test_torch_fuse\.py, line"):
        stegun.fuse(function, strict=True)(*inputs())


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_every_traced_function_has_pytorchs_dtypes_and_values():
    values = torch.tensor([0, 1, 2.5, -3, math.nan, 0.25])
    tensors = [values, values.double()[2], *(values.nan_to_num().to(it) for it in (torch.int8, torch.bool))]
    calls = [*((x,) for x in tensors), *itertools.product(tensors, [tensors[0].flip(0), tensors[2], 2, 0.5])]
    compared = 0
    for function, args in itertools.product(HANDLERS, calls):
        name = getattr(function, "__name__", "")
        # Special functions have other tests, and conventions of their own.
        if name.startswith("special_") or (name.endswith("_") and not name.endswith("__")) or "gamma" in name:
            continue
        try:
            expected = function(*[it.clone() if isinstance(it, torch.Tensor) else it for it in args])
        except (RuntimeError, TypeError, IndexError, ValueError, AttributeError):
            continue
        # The integer for a NaN is the processor's choice.
        if isinstance(expected, torch.Tensor) and not (name in ("int", "long") and args[0] is values):
            got = stegun.fuse(lambda x, *rest, function=function: function(x.clone(), *rest))(*args)
            assert_close(got, expected, equal_nan=True, msg=lambda text, at=(name, args): f"{at}: {text}")
            compared += 1
    assert compared > 1500


def model(x, y):
    return (torch.special.erfcx(x * y) + torch.special.gammainc(2.5 + 0 * x.detach(), x)).sum(0), x.exp() * y


def test_each_result_is_one_node_with_a_fused_backward():
    x, y = inputs()
    first, second = stegun.fuse(model)(x, y)
    assert first.grad_fn is not second.grad_fn
    assert {id(node.variable) for node, _ in first.grad_fn.next_functions if node} == {id(x), id(y)}
    (slope,) = torch.autograd.grad(first.sum(), x, create_graph=True)
    assert type(slope.grad_fn) is type(first.grad_fn)
    gradcheck(stegun.fuse(model), (x, y), check_batched_grad=True)
    gradgradcheck(stegun.fuse(model), (x, y))


@pytest.mark.parametrize("function", [st.erf, stegun.fuse(torch.erf)])
def test_backward_takes_gradients_that_have_no_plain_memory(function):
    x, _ = inputs()
    assert not torch.autograd.grad(function(x).sgn().sum(), x)[0].any()
    assert_close(
        torch.autograd.grad(function(x), x, torch._neg_view(x.detach())),
        torch.autograd.grad(x.erf(), x, -x.detach()),
    )


def test_it_has_gradients_that_pytorch_lacks():
    def function(x, y):
        return torch.where(x > 0.5, (x - 0.5).sqrt(), torch.special.airy_ai(x) * torch.special.gammainc(y, x))

    gradcheck(stegun.fuse(function), inputs())


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32])
def test_narrow_floats_keep_their_dtype(dtype):
    def function(x, y):
        return (x * 0.1 + y.exp()).mean(), x == x[0, 1].item()

    x, y = inputs(dtype)
    got, expected = stegun.fuse(function)(x, y), function(x, y)
    assert_close((got, torch.autograd.grad(got[0], y)), (expected, torch.autograd.grad(expected[0], y)))


def test_kept_values_become_plain_tensors_and_methods_fuse():
    class Model(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.log_scale = torch.nn.Parameter(torch.zeros(4))

        @stegun.fuse(strict=True)
        def forward(self, x):
            self.scale = self.log_scale.exp()
            return {"y": x * self.scale}

    module = Model()
    module(torch.ones(4))["y"].sum().backward()
    assert (
        type(module.scale) is torch.Tensor
        and module.scale.tolist() == module.log_scale.grad.tolist() == [1] * 4
    )


def test_explain_shows_stages_and_breaks():
    explanation = stegun.fuse(BROKEN[0]).explain(*inputs())
    assert (
        len(explanation.stages) == 2
        and len(explanation.breaks) == 1
        and "logcumsumexp" in explanation.breaks[0]
    )


@pytest.mark.filterwarnings("ignore:`torch.jit.script`")
def test_transforms_and_the_compiler_run_the_plain_function():
    x, y = inputs()
    fused = stegun.fuse(lambda x, y: st.erfcx(x * y))
    assert_close(torch.func.vmap(fused, (0, None))(x, y), fused(x, y))
    assert_close(torch.func.jacfwd(fused)(x, y), torch.autograd.functional.jacobian(fused, (x, y))[0])
    assert_close(
        torch.compile(lambda x, y: fused(x, y) + 1, fullgraph=True, backend="aot_eager")(x, y),
        fused(x, y) + 1,
    )


def test_grad_modes_and_threads():
    x, y = inputs()
    fused = stegun.fuse(model)
    for mode in (torch.no_grad, torch.inference_mode):
        with mode():
            assert not fused(x, y)[0].requires_grad
    with ThreadPoolExecutor(3) as pool:
        assert_close(list(pool.map(fused, [x] * 6, [y] * 6)), [model(x, y)] * 6)


def test_errors_are_pytorchs_and_leave_stored_values_readable():
    (x, y), kept = inputs(), []
    with pytest.raises(RuntimeError, match="must match the size"):
        stegun.fuse(lambda x, y: x * 2 + y[:3])(x, y)
    with pytest.raises(ZeroDivisionError):
        stegun.fuse(lambda x: (kept.append(x.exp()[0]), 1 / 0))(x)
    assert type(kept[0]) is torch.Tensor
    assert_close(*((it, torch.autograd.grad(it.sum(), x)) for it in (kept[0], x.exp()[0])))


def test_an_except_cannot_swallow_a_break_which_names_the_call_and_the_line():
    def function(x):
        with contextlib.suppress(Exception):
            return x.exp().logcumsumexp(0)
        return x

    line = function.__code__.co_firstlineno + 2
    with pytest.raises(stegun.BreakError, match=rf"Tensor\.logcumsumexp at test_torch_fuse\.py, line {line}"):
        stegun.fuse(function, strict=True)(inputs()[0])


def test_a_truth_value_is_a_check():
    def log_prob(x, y):
        return torch.distributions.Normal(x * 2, y.exp() - 1, validate_args=True).log_prob(x)

    fused, (x, y) = stegun.fuse(log_prob, strict=True), inputs()
    assert_close(with_gradients(fused), with_gradients(log_prob))
    assert len(fused.explain(x, y).checks) == 3
    with pytest.raises(ValueError, match="scale"):
        stegun.fuse(log_prob)(x, -y)


def test_tensors_in_containers_start_a_trace():
    batch = dataclasses.make_dataclass("Batch", ["features"])({"x": [torch.ones(3)]})
    assert stegun.fuse(lambda batch: batch.features["x"][0].exp().sum()).explain(batch).stages


def test_a_comparison_has_the_order_of_its_left_operand():
    def function(x):
        y = x.T + 1
        return [it.stride() for it in (x > y, y < x, x <= y, y.ge(x))]

    assert stegun.fuse(function, strict=True)(torch.eye(3)) == function(torch.eye(3))


def test_a_long_loop_is_computed_in_pieces(monkeypatch):
    def function(x, y):
        for _ in range(40):
            x = (x * y).sin()
        return x

    monkeypatch.setattr("stegun.fronts.torch.running._MOST_TENSORS", 9)
    assert len(stegun.fuse(function).explain(*inputs()).stages) > 5
    assert_close(with_gradients(stegun.fuse(function, strict=True)), with_gradients(function))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_every_traced_function_has_pytorchs_strides():
    x = torch.rand(2, 3, 4, 5)
    last = x.to(memory_format=torch.channels_last)
    tensors = [
        last,
        x.mT.contiguous().mT,
        last.repeat(1, 2, 1, 1)[:, ::2],
        last[:1].expand_as(x),
        (9 * last).int(),
    ]
    calls = [*((it,) for it in tensors), (x, last), (last, x), (tensors[3], x), (tensors[4], x), (last, 1)]
    compared = 0
    for function, args in itertools.product(HANDLERS, calls):
        name = getattr(function, "__name__", "")
        if (
            name.startswith("__i")
            or name == "__setitem__"
            or (name.endswith("_") and not name.endswith("__"))
        ):
            continue
        try:
            expected = function(*args)
        except (RuntimeError, TypeError, IndexError, ValueError, AttributeError):
            continue
        if isinstance(expected, torch.Tensor):
            got = stegun.fuse(function)(*args)
            assert got.stride() == expected.stride(), (name, [getattr(it, "stride", int)() for it in args])
            compared += 1
    assert compared > 1500


def test_equality_has_the_memory_order_of_its_left_operand():
    def function(a, b):
        return a == b * 2, b * 2 == a, a != b * 2

    a, b = torch.ones(3, 2).T, torch.ones(2, 3)
    assert [it.stride() for it in stegun.fuse(function)(a, b)] == [it.stride() for it in function(a, b)]

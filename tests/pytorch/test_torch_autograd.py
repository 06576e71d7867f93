"""Autograd around a fused function: hooks, custom Functions, checkpoints, buffers and missing gradients."""

import contextlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from torch import nn
from torch.fx.experimental.proxy_tensor import make_fx
from torch.testing import assert_close
from torch.utils.checkpoint import checkpoint

import stegun
import stegun.torch as st


def leaf(*shape):
    return torch.randn(shape, dtype=torch.float64, requires_grad=True)


def agrees(program):
    """`program(wrap)` gives the same whether `wrap` fuses or does nothing."""
    outcomes = []
    for wrap in (stegun.fuse, lambda function: function):
        torch.manual_seed(0)
        outcomes.append(program(wrap))
    assert_close(*outcomes)


def same_gradients(function, *shapes):
    def program(wrap):
        inputs = [leaf(*shape) for shape in shapes]
        (value := wrap(function)(*inputs)).sum().backward()
        return value, [it.grad for it in inputs]

    agrees(program)


class Scale(torch.autograd.Function):
    """Its backward is not the derivative, so that skipping it shows."""

    @staticmethod
    def forward(ctx, a, b):
        ctx.save_for_backward(a, b)
        return a.exp() * b

    @staticmethod
    def backward(ctx, g):
        a, b = ctx.saved_tensors
        return g * b * 3, g * a


class Through(torch.autograd.Function):
    """Its forward touches nothing."""

    forward = staticmethod(lambda x: x)
    setup_context = staticmethod(lambda ctx, inputs, output: None)
    backward = staticmethod(lambda ctx, g: -g)


scale = Scale.apply
fused_tanh = stegun.fuse(lambda x: (x * x).tanh())


def in_inference_mode(x, y):
    before = x.exp()
    with torch.inference_mode():
        made = (x * 2).argmax()
    assert made.is_inference() and not before.is_inference()
    return before * y


def in_forward_mode(x, y):
    with torch.autograd.forward_ad.dual_level():
        dual = torch.autograd.forward_ad.make_dual(x * 2, y + 1)
        return torch.autograd.forward_ad.unpack_dual(dual.sin() * y).tangent


def in_a_thread(x, y):
    pending = x.exp()
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(torch.mul, pending, y).result() + pending


@pytest.mark.parametrize(
    "function",
    [
        lambda x, y: Scale.apply(x, y * 2) + y,
        lambda x, y: scale(x.sin(), y * 2).tanh(),
        lambda x, y: Through.apply(x.exp()) * y,
        lambda x, y: checkpoint(lambda u: (u.sin() * y).exp(), x * 2, use_reentrant=False).square(),
        lambda x, y: checkpoint(lambda u: (u.sin() * y).exp(), x * 2, use_reentrant=True).square(),
        lambda x, y: checkpoint(lambda u: fused_tanh(u) * st.softmax(u, 0), x * y, use_reentrant=False),
        lambda x, y: checkpoint(lambda u: fused_tanh(u) * st.erf(u), x * y, use_reentrant=True),
        lambda x, y: torch.vmap(torch.sin)(x * 2) * y,
        lambda x, y: torch.func.grad(lambda u: u.sin().sum())(x * 2) * y,
        lambda x, y: torch.func.jvp(torch.sin, (x * 2,), (y + 1,))[1],
        lambda x, y: torch.compile(lambda u: u.sin() + 1, backend="aot_eager")(x * 2) * y,
        lambda x, y: nn.Parameter(x.detach() * 2) * y,
        lambda x, y: (x * 2).as_subclass(torch.Tensor) * y,
        lambda x, y: torch.jit.CompilationUnit("def f(u):\n  return u.sin()\n").f(x * 2) * y,
        lambda x, y: torch.from_dlpack(torch.utils.dlpack.to_dlpack(x.detach() * 2)) * y,
        lambda x, y: torch.add(x, y, alpha=(y * 2).sum().detach()),
        lambda x, y: torch.autograd.functional.jacobian(lambda u: (u * y).sin(), x * 2, True, vectorize=True),
        lambda x, y: make_fx(lambda u: u.sin(), tracing_mode="fake")(x * 2)(y),
        in_inference_mode,
        in_forward_mode,
        in_a_thread,
    ],
)
def test_pytorchs_own_machinery_works_inside(function):
    same_gradients(function, (4, 3), (4, 3))


@pytest.mark.parametrize("is_reentrant", [False, True])
def test_a_fused_function_can_be_checkpointed(is_reentrant):
    def program(wrap):
        x, function = leaf(4, 3), wrap(lambda x: (x.exp().cumsum(0) * x).sin())
        checkpoint(function, x, use_reentrant=is_reentrant).sum().backward()
        return x.grad

    agrees(program)


def test_hooks_on_saved_tensors_see_only_their_own_block():
    def program(wrap):
        packed = []

        def function(x):
            before = x.sin()
            with torch.autograd.graph.saved_tensors_hooks(
                lambda it: packed.append(it) or it, lambda it: it * 2
            ):
                inside = before.cos()
            return inside.exp().sum()

        return torch.autograd.grad(wrap(function)(x := leaf(3)), x), packed

    agrees(program)


def test_module_hooks_see_whole_gradients():
    def program(wrap):
        model, seen = nn.Sequential(nn.Linear(3, 3), nn.GELU(), nn.Flatten(0), nn.Tanh()).double(), []
        for layer in model[1:3]:
            layer.register_forward_hook(lambda module, inputs, output: seen.append(output))
        model[0].register_full_backward_hook(lambda module, inputs, outputs: (inputs[0] * 2,))
        score = wrap(lambda x: model(x * 2).square().sum())(x := leaf(2, 3))
        for activation in seen:
            activation.retain_grad()
        score.backward()
        return x.grad, [it.grad for it in seen]

    agrees(program)


@pytest.mark.parametrize(
    "observe",
    [
        lambda inner, outer: torch.autograd.grad(outer + inner.sum(), inner),
        lambda inner, outer: (outer.backward(inputs=[inner]), inner.grad),
        lambda inner, outer: (
            inner.register_hook(torch.neg) and inner.retain_grad(),
            outer.backward(),
            inner.grad,
        ),
    ],
)
def test_the_gradient_of_an_intermediate_is_whole(observe):
    agrees(lambda wrap: wrap(lambda x: observe(inner := x * 2, inner.exp().sum()))(leaf(3)))


def test_results_go_backward_one_at_a_time():
    def program(wrap):
        x, y = leaf(3), leaf(3)
        first, second = wrap(lambda x, y: (x.sin().sum(), (x * y).sum()))(x, y)
        first.backward()
        assert y.grad is None
        second.backward()
        return x.grad, y.grad

    agrees(program)


UPDATES = {
    "data": lambda buffer: buffer.data.mul_(0.5),
    "in place": lambda buffer: buffer.detach().add_(1),
    "batch_norm": lambda buffer: nn.functional.batch_norm(
        torch.eye(3).double(), buffer.detach(), torch.ones(3).double(), training=True
    ),
    "numpy": lambda buffer: buffer.detach().numpy().fill(7),
}


@pytest.mark.parametrize("update", UPDATES.values(), ids=UPDATES)
@pytest.mark.parametrize("is_inside", [False, True])
@pytest.mark.parametrize("is_trained", [False, True])
def test_backward_reads_a_buffer_as_it_was(update, is_inside, is_trained):
    def program(wrap):
        x, buffer = leaf(8, 3), leaf(3).requires_grad_(is_trained)

        def loss(x):
            value = (x - buffer.expand(8, 3)).square().mean() + (x + buffer).sin().cumsum(0).sum()
            if is_inside:
                update(buffer)
            return value

        value = wrap(loss)(x)
        update(buffer)
        value.backward()
        return x.grad, buffer.grad

    agrees(program)


@pytest.mark.parametrize(
    "share",
    [
        lambda: ((buffer := torch.ones(3)).numpy(), buffer),
        lambda: (array := np.ones(3), torch.from_numpy(array)),
        lambda: (array := np.ones(3), torch.as_tensor(array)),
    ],
)
def test_an_array_that_shares_a_tensor_may_write_to_it(share):
    def function(x):
        array, buffer = share()
        before = x + buffer
        array[:] = 5
        return before * (x + buffer)

    same_gradients(function, (3,))


def test_a_matrix_is_saved_as_pytorch_saves_it():
    matrix, vector = torch.ones(3, 2, dtype=torch.float64), leaf(2)
    value = stegun.fuse(lambda vector: (matrix @ vector).exp().sum(), strict=True)(vector)
    matrix += 1
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        value.backward()


def test_a_stack_of_matrices_that_pytorch_copies_may_be_updated():
    def function(vector):
        value = (stack := torch.ones(2, 4, 3).double().transpose(0, 1)) @ vector
        stack += 1
        return value

    same_gradients(function, (3,))


def test_a_target_from_inference_mode():
    with torch.inference_mode():
        target = torch.ones(4, dtype=torch.float64)
    same_gradients(lambda x: (x - target) ** 2, (4,))


@pytest.mark.parametrize(
    "function",
    [
        lambda x, y: x * y.exp().detach(),
        lambda x, y: x * (y > 0),
        lambda x, y: x * y.long() + torch.zeros_like(y),
        lambda x, y: x * y.floor(),
        lambda x, y: (y * 2).copy_(x),
    ],
)
def test_a_gradient_is_none_or_zero_as_in_pytorch(function):
    same_gradients(function, (4,), (4,))


def test_nothing_flows_into_the_history_of_a_constant():
    root, spent = torch.tensor([0.0, 1.0], requires_grad=True), leaf(2).exp()
    spent.sum().backward()
    value = stegun.fuse(lambda x, q: (x * (q + 1).detach() * (spent > 0)).sum())(leaf(2), root.sqrt())
    (value + root.sum()).backward()
    assert root.grad.tolist() == [1, 1]


def test_the_deviation_of_a_constant_has_no_slope():
    x = torch.ones(3, requires_grad=True)
    assert not torch.autograd.grad(stegun.fuse(torch.std)(x), x)[0].any()


def test_a_gradient_in_doubt_raises():
    a = leaf(2).exp()
    (slope,) = torch.autograd.grad(stegun.fuse(lambda a: st.jv(a, 2.0).sum())(a), a, create_graph=True)
    with pytest.raises(NotImplementedError, match="jv"):
        slope.sum().backward()
    with pytest.raises(NotImplementedError, match="cannot batch"):
        value = fused_tanh(a)
        torch.vmap(lambda row: torch.autograd.grad(value, a, row))(torch.eye(2).double())


def test_compiled_code_that_takes_a_pending_tensor_raises_even_if_that_is_caught():
    def function(x, prepare):
        prepare(pending := x.float().exp())
        with contextlib.suppress(Exception):
            return torch.Tensor(pending)

    with pytest.raises(stegun.BreakError, match=r"`torch.Tensor`, which gives a pending .*data_ptr"):
        stegun.fuse(function)(leaf(2), len)
    assert stegun.fuse(function)(leaf(2), torch.Tensor.data_ptr).requires_grad


def test_an_outer_mode_hears_every_call():
    class Swapping(torch.overrides.TorchFunctionMode):
        def __torch_function__(self, function, types, args=(), kwargs=None):
            return (torch.cos if function is torch.sin else function)(*args, **(kwargs or {}))

    with Swapping():
        assert stegun.fuse(torch.sin)(torch.zeros(2)).tolist() == [1, 1]


@pytest.mark.parametrize("is_argument", [False, True])
def test_a_write_through_an_earlier_numpy_alias_does_not_reach_a_pending_value(is_argument):
    array = np.ones(1000)

    def captured(x):
        return given(x, array)

    def given(x, alias):
        doubled = x * 2
        alias[:] = 5
        return doubled + x

    x = torch.from_numpy(array)
    result = stegun.fuse(given)(x, array) if is_argument else stegun.fuse(captured)(x)
    assert result.unique().tolist() == [7]

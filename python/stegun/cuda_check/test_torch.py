"""`stegun.torch` and `fuse` on CUDA tensors."""

import pytest
import torch

import stegun
import stegun.torch as st
from stegun.cuda_check.cases import assert_same_bits


def uniform(*shape):
    return 0.1 + 3 * torch.rand(shape, generator=torch.Generator().manual_seed(len(shape)))


def with_slopes(function):
    def run(*tensors):
        tensors = [tensor.detach().requires_grad_() for tensor in tensors]
        value = function(*tensors)
        return [value, *torch.autograd.grad(value, tensors, torch.ones_like(value))]

    return run


@stegun.fuse(strict=True)
def censored(x, mean):
    z = (x - mean) / 0.7
    return torch.where(x > 1, -0.5 * z**2, torch.special.log_ndtr(z))


@pytest.mark.parametrize("function", [st.gammainc, st.xlog1py, censored])
def test_values_and_gradients(gpu, function):
    tensors = uniform(1001), uniform(1, 1001)[0]
    for got, want in zip(gpu(with_slopes(function), *tensors), with_slopes(function)(*tensors), strict=True):
        assert_same_bits(got, want)


@pytest.mark.parametrize(
    "function", [censored, stegun.fuse(lambda x, mean: torch.logsumexp(x * mean, 1), strict=True)]
)
def test_gradients_through_broadcasts_and_reductions(gpu, function):
    tensors = uniform(300, 70), uniform(70)
    torch.testing.assert_close(
        gpu(with_slopes(function), *tensors), with_slopes(function)(*tensors), rtol=1e-6, atol=1e-7
    )


WHOLE = {
    "joins": lambda x, at: torch.cat([x, x.exp().roll(1, 0)]).tril(),
    "gathers": lambda x, at: x.log()[at - 5, :] * x.gather(0, at[:, None]),
    "scatters": lambda x, at: x.exp().index_add(0, at[:30], x),
    "scans": lambda x, at: x.cumsum(0) * x.cumprod(1) + x.max(1, keepdim=True).values,
    "hosted": lambda x, at: (x @ x.T).sort().values.sqrt(),
}


@pytest.mark.parametrize("name", WHOLE)
def test_whole_tensors_fuse(gpu, name):
    def run(function):
        return lambda x, at: with_slopes(lambda x: function(x, at))(x)

    tensors = uniform(30, 7).double(), torch.arange(100) * 7 % 30
    got = gpu(run(stegun.fuse(WHOLE[name], strict=True)), *tensors)
    torch.testing.assert_close(got, run(WHOLE[name])(*tensors), rtol=1e-13, atol=1e-13)


def test_out_and_python_numbers(gpu):
    def run(x, out):
        st.logit(x, 0.2, out=out)
        return out, st.zeta(3, x), st.clamp(x, 1, 2.5)

    x = uniform(50, 3).T
    for got, want in zip(gpu(run, x, torch.empty(3, 50)), run(x, torch.empty(3, 50)), strict=True):
        assert_same_bits(got, want)


@pytest.mark.parametrize("dtype", [torch.float16, torch.float64], ids=str)
def test_kaiser_window(gpu, dtype):
    def window(like):
        return st.kaiser_window(1001, False, 40.0, dtype=dtype, device=like.device)

    assert_same_bits(gpu(window, torch.empty(1)), window(torch.empty(1)))

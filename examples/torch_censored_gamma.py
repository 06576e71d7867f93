"""Learns gamma-distributed lifetimes from a study that ended while a third of the units still ran.

A unit that is still running contributes log `gammaincc(shape, rate * time)`. PyTorch has that function, but
no derivative in the shape. Under `stegun.fuse`, the same code is one autograd node, and has it.
"""

import torch

import stegun


def negative_log_likelihood(
    shape: torch.Tensor, rate: torch.Tensor, time: torch.Tensor, has_failed: torch.Tensor
) -> torch.Tensor:
    x = rate * time
    log_density = torch.xlogy(shape - 1, x) - x - torch.lgamma(shape) + rate.log()
    return -torch.where(has_failed, log_density, torch.special.gammaincc(shape, x).log()).mean()


class Lifetime(torch.nn.Module):
    """One shape, and a rate that is log-linear in the load on a unit."""

    def __init__(self) -> None:
        super().__init__()
        self.log_shape = torch.nn.Parameter(torch.zeros(()))
        self.log_rate = torch.nn.Linear(1, 1)

    def forward(self, load: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        return self.log_shape.exp(), self.log_rate(load[:, None])[:, 0].exp()


def main(count: int = 50_000) -> None:
    torch.manual_seed(0)
    torch.set_default_dtype(torch.float64)
    truth, end = torch.tensor([2.5, 0.4, -0.3]), 4.0
    load = torch.randn(count)
    life = torch.distributions.Gamma(truth[0], (truth[1] * load + truth[2]).exp()).sample()
    time, has_failed, model = life.clamp(max=end), life < end, Lifetime()

    try:
        shape, rate = model(load)
        negative_log_likelihood(shape, rate, time, has_failed).backward()
    except NotImplementedError as error:
        print(f"PyTorch alone: {error}")

    loss = stegun.fuse(negative_log_likelihood, strict=True)
    optimiser = torch.optim.LBFGS(model.parameters(), max_iter=50, line_search_fn="strong_wolfe")

    def step() -> torch.Tensor:
        optimiser.zero_grad()
        shape, rate = model(load)
        value = loss(shape, rate, time, has_failed)
        value.backward()
        return value.detach()

    optimiser.step(step)
    fit = torch.tensor(
        [model.log_shape.exp().item(), model.log_rate.weight.item(), model.log_rate.bias.item()]
    )
    print(f"{1 - has_failed.double().mean():.0%} of {count:,} units outlived the study")
    print("        shape  weight    bias")
    for name, row in (("truth", truth), ("fit", fit)):
        print(f"{name:5}", *(f"{value:7.3f}" for value in row))
    assert torch.allclose(fit, truth, atol=15 / count**0.5)


if __name__ == "__main__":
    main()

"""Prices a million options with ordinary NumPy and SciPy code, as it is and under `stegun.fuse`."""

import timeit

import numpy as np
from scipy import special

import stegun

Array = np.ndarray


def black_scholes(
    spot: Array, strike: Array, expiry: Array, vol: Array, is_call: Array, rate: float = 0.03
) -> dict[str, Array]:
    """The price of European calls and puts, and three of its sensitivities."""
    sign = np.where(is_call, 1.0, -1.0)
    spread = vol * np.sqrt(expiry)
    d1 = (np.log(spot / strike) + rate * expiry) / spread + 0.5 * spread
    density = np.exp(-0.5 * d1**2) / np.sqrt(2 * np.pi)
    delta = sign * special.ndtr(sign * d1)
    bond = sign * strike * np.exp(-rate * expiry)
    return {
        "price": spot * delta - bond * special.ndtr(sign * (d1 - spread)),
        "delta": delta,
        "gamma": density / (spot * spread),
        "vega": spot * density * np.sqrt(expiry),
    }


def main(count: int = 1_000_000) -> None:
    rng = np.random.default_rng(0)
    spot = rng.lognormal(np.log(100), 0.5, count)
    strike = spot * rng.lognormal(0, 0.2, count)
    book = spot, strike, rng.uniform(0.01, 2, count), rng.uniform(0.1, 0.6, count), rng.random(count) < 0.5

    fused = stegun.fuse(black_scholes, strict=True)

    plain_time = min(timeit.repeat(lambda: black_scholes(*book), number=1, repeat=5))
    fused_time = min(timeit.repeat(lambda: fused(*book), number=1, repeat=5))
    print(f"Black-Scholes on {count:,} options")
    print(f"  NumPy and SciPy  {plain_time * 1e3:6.1f} ms")
    print(
        f"  stegun.fuse      {fused_time * 1e3:6.1f} ms   {plain_time / fused_time:.1f} times faster", end=""
    )
    print(f" (threads: {stegun.get_num_threads()})")

    print("Largest difference, as a fraction of the largest value")
    expected = black_scholes(*book)
    for name, values in fused(*book).items():
        difference = np.abs(values - expected[name]).max() / np.abs(expected[name]).max()
        print(f"  {name:6} {difference:.1e}")
        assert difference < 1e-12


if __name__ == "__main__":
    main()

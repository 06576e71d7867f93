"""Evaluates a fused function on a cluster of local processes, over more data than a worker may hold."""

import dask.array as da
import numpy as np
from dask.distributed import Client
from scipy import special

import stegun

WORKER_BYTES = 400_000_000


@stegun.fuse(strict=True)
def exceedance(forecast: np.ndarray, threshold: float, error: float) -> np.ndarray:
    """The chance that the truth is above the threshold, given a forecast with a normal error."""
    return special.ndtr((forecast - threshold) / error)


def main(count: int = 64_000_000) -> None:
    forecast = da.random.default_rng(0).standard_normal(count, chunks=2_000_000)
    chance = exceedance(forecast, 1.0, 0.5)  # Still a lazy Dask array.
    assert isinstance(chance, da.Array) and forecast.nbytes > WORKER_BYTES

    with Client(
        n_workers=2, threads_per_worker=1, memory_limit=WORKER_BYTES, dashboard_address=None
    ) as client:
        client.run(stegun.set_num_threads, 1)  # Dask already has a process a core.
        mean = chance.mean().compute()

    exact = special.ndtr(-1 / np.hypot(1, 0.5))
    print(f"{forecast.nbytes / 1e6:.0f} MB on two workers of {WORKER_BYTES / 1e6:.0f} MB each")
    print(f"mean chance {mean:.5f}; in theory {exact:.5f}")
    assert abs(mean - exact) < 2 / count**0.5


if __name__ == "__main__":
    main()

"""How everything here is timed."""

import os
import platform
import re
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from statistics import geometric_mean

ROUNDS = 3


def processor() -> str:
    cpu = dict(
        re.findall(r"^(model name|cpu family|model)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.M)
    )
    return (
        f"{cpu['model name']} (family {cpu['cpu family']}, model {cpu['model']})"
        if cpu
        else platform.machine()
    )


def use_one_core() -> None:
    """Call this before importing a peer, which sizes its thread pool at import."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    os.environ.update(
        STEGUN_NUM_THREADS="1",
        OMP_NUM_THREADS="1",
        OPENBLAS_NUM_THREADS="1",
        JAX_ENABLE_X64="1",
        JAX_PLATFORMS="cpu",
    )


def _best(call: Callable[[], object], budget: float) -> float:
    times: list[float] = []
    end = time.perf_counter() + budget
    while not times or time.perf_counter() < end:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def race(calls: Mapping[str, Callable[[], object]], budget: float = 0.02) -> dict[str, float]:
    """The best seconds of each call. They take turns, so that a slow spell of the machine hits them all."""
    for call in calls.values():
        call()
    rounds = [{name: _best(call, budget) for name, call in calls.items()} for _ in range(ROUNDS)]
    return {name: min(times[name] for times in rounds) for name in calls}


def mean_ratio(rows: Iterable[Mapping[str, float]], slow: str, fast: str) -> float:
    """The geometric mean of one time over another, in the rows that have both."""
    return geometric_mean(row[slow] / row[fast] for row in rows if slow in row and fast in row)

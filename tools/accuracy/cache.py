"""Slow results under build/. Each is keyed on a probe of what made it, so a change redoes only its own."""

import hashlib
from pathlib import Path

import numpy as np

from tools.truth import references
from tools.truth.definition import Interval

_PROBE_POINTS = 64


def path(label: str, *probes: np.ndarray) -> Path:
    digest = hashlib.sha256(b"".join(probe.tobytes() for probe in probes)).hexdigest()
    directory = references.ROOT / "build" / "accuracy"
    directory.mkdir(parents=True, exist_ok=True)
    return directory / f"{label}-{digest[:16]}.npz"


def reference(
    name: str, dtype: str, points: int, seed: int = 1, interval: Interval | None = None, slopes: bool = False
) -> references.Reference:
    """A sample of a function with its truths."""

    def make(count: int) -> references.Reference:
        return references.compute(name, references.sample(name, dtype, count, seed, interval), slopes)

    probe = make(_PROBE_POINTS)
    file = path(f"{name}-{dtype}-{points}", *probe.args, probe.value, *probe.slopes.values())
    if not file.exists():
        partial = file.with_suffix(".partial.npz")
        references.save(partial, {dtype: make(points)})
        partial.replace(file)
    return references.load(file, dtype)

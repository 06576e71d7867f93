"""Judge a narrow type at every input: the f64 kernel finds the suspects, and Arb judges those.

The f64 kernel gives plain ULPs, which bound envelope ULPs from above. So suspects go to Arb worst first,
until none that is left could beat the largest error found.
"""

import functools
import subprocess
from collections.abc import Sequence
from pathlib import Path

import ml_dtypes
import numpy as np

from stegun import _core
from tools.truth import TRUTHS, references
from tools.truth.definition import Order

from . import cache, table
from .judge import Verdict, as_truth, judge

_BATCH = 64
_RESOLUTION = 5e-4  # of a reported error, in ULPs
_RUN = 1 << 16  # inputs for each line of the sweep's output
_PROBE_STEP = 509  # a prime, so that the probe meets every low bit pattern


def _confirm(name: str, suspects: Sequence[np.ndarray], ceilings: np.ndarray) -> Verdict:
    finite = np.flatnonzero(np.all([np.isfinite(array) for array in suspects], axis=0))
    order = finite[np.argsort(-ceilings[finite], kind="stable")]
    worst = None
    for start in range(0, len(order), _BATCH):
        batch = order[start : start + _BATCH]
        if worst and (worst.wrong.any() or ceilings[batch[0]] <= worst.envelope.max() + _RESOLUTION):
            break
        verdict = table.against_arb(name, [array[batch] for array in suspects])
        if not worst or verdict.wrong.any() or verdict.envelope.max() > worst.envelope.max():
            worst = verdict
    assert worst
    return worst


def _against_f64(name: str, args: Sequence[np.ndarray]) -> Verdict:
    ufunc = _core.ufunc(name)
    with np.errstate(invalid="ignore"):  # signalling NaNs
        wide = [array if array.dtype.kind == "i" else array.astype(np.float64) for array in args]
    return judge(args, ufunc(*args), as_truth(ufunc(*wide)))


def every_half(name: str, dtype: str) -> Verdict:
    """Each real argument takes all 65,536 values, while the others keep to their everyday ranges."""
    truth, rng = TRUTHS[table.subject(name)[0]], np.random.default_rng(0)
    every = np.arange(_RUN, dtype=np.uint16).view(getattr(ml_dtypes, dtype, dtype))
    swept = np.repeat(truth.real_arguments, _RUN)
    args = [
        rng.integers(*axis.everyday, len(swept), endpoint=True)
        if isinstance(axis, Order)
        else np.where(
            swept == index,
            np.resize(every, len(swept)),
            rng.uniform(*axis.everyday, len(swept)).astype(every.dtype),
        )
        for index, axis in enumerate(truth.axes)
    ]
    rough = _against_f64(name, args)
    with np.errstate(invalid="ignore"):
        return rough if rough.wrong.any() else _confirm(name, args, rough.plain)


@functools.cache
def _file(name: str) -> Path:
    """Keyed on the f32 kernel alone: any f64 kernel within its bound is the same judge."""
    results = _core.ufunc(name)(np.arange(0, 1 << 32, _PROBE_STEP, dtype=np.uint32).view(np.float32))
    return cache.path(f"{name}-sweep", np.where(np.isnan(results), np.nan, results))


def is_cached(name: str) -> bool:
    return _file(name).exists()


def _runs(name: str) -> np.ndarray:
    """The lines of crates/stegun-sweep, as rows."""
    command = ["cargo", "run", "--quiet", "--release", "--package", "stegun-sweep", "--", name]
    output = subprocess.run(command, cwd=references.ROOT, check=True, stdout=subprocess.PIPE, text=True)
    return np.loadtxt(output.stdout.splitlines())


def every_f32(name: str) -> Verdict:
    """All 2^32 inputs of a one-argument op.

    Each run of 2^16 floats has two suspects: its largest error in plain ULPs, and its largest absolute
    error, which is the largest in envelope ULPs wherever the envelope is level across the run.
    """
    if is_cached(name):
        with np.load(_file(name)) as saved:
            return table.against_arb(name, [saved["worst"]])
    runs = _runs(name)
    if len(mismatched := np.flatnonzero(runs[:, 3])):
        inputs = (mismatched[0] * _RUN + np.arange(_RUN)).astype(np.uint32).view(np.float32)
        verdict = _against_f64(name, [inputs])
        if not verdict.wrong.any():
            raise RuntimeError(f"the sweep and the extension disagree on {name} near {inputs[0]}: rebuild")
        return verdict
    suspects = runs[:, 1:3].astype(np.uint32).ravel().view(np.float32)
    verdict = _confirm(name, [suspects], np.repeat(runs[:, 0], 2))
    # A failure is not kept: its repair may change too few results for the probe to notice.
    if verdict.within(table.bound(name, "float32")):
        np.savez(_file(name), worst=verdict.args[0][[verdict.worst]])
    return verdict

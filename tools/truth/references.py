"""Tables of inputs with their true values: how they are made, saved and read."""

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from . import TRUTHS, evaluate, sampling
from .complex import COMPLEX_TRUTHS
from .definition import Interval

ROOT = Path(__file__).parents[2]
DIRECTORY = ROOT / "tests" / "references"
WORST_INPUTS = DIRECTORY / "worst_inputs.txt"
_COMMITTED_POINTS = 240


class Reference(NamedTuple):
    """Arguments, and `evaluate.RECORD` arrays for the value and for the slopes by argument index."""

    args: Sequence[np.ndarray]
    value: np.ndarray
    slopes: dict[int, np.ndarray]


def dtypes(name: str) -> list[str]:
    return ["float32", "float64", *(("complex64", "complex128") if name in COMPLEX_TRUTHS else ())]


def _worst_inputs(name: str, dtype: str) -> list[list[float]]:
    rows = (line.partition("#")[0].split() for line in WORST_INPUTS.read_text().splitlines())
    return [
        [float.fromhex(word) if "x" in word else float(word) for word in row[2:]]
        for row in rows
        if row[:2] == [name, dtype]
    ]


def regressions(name: str, dtype: str) -> list[np.ndarray]:
    """The saved worst inputs of one function and dtype, an array for each argument."""
    saved = _worst_inputs(name, dtype)
    if np.dtype(dtype).kind == "c":
        return [np.array([complex(*parts) for parts in saved], dtype)]
    truth = TRUTHS[name]
    return sampling.as_arguments(truth, list(np.reshape(saved, (-1, len(truth.axes))).T), np.finfo(dtype))


def add_regression(name: str, dtype: str, point: Sequence[complex]) -> bool:
    """Save an input among the worst. False if it was there already."""
    parts = [float(x) for z in point for x in ((z.real, z.imag) if isinstance(z, complex) else (z.real,))]
    if parts in _worst_inputs(name, dtype):
        return False
    with WORST_INPUTS.open("a") as file:
        print(name, dtype, *(part.hex() for part in parts), file=file)
    return True


def sample(
    name: str, dtype: str, count: int, seed: int = 0, interval: Interval | None = None
) -> list[np.ndarray]:
    """Seeded inputs over the whole domain, or within `interval`."""
    rng, info = np.random.default_rng([seed, zlib.crc32(f"{name} {dtype}".encode())]), np.finfo(dtype)
    if np.dtype(dtype).kind == "c":
        _, axes, marks = COMPLEX_TRUTHS[name]
        return [sampling.complex_plane(rng, count, axes, marks, info)]
    if interval:
        return sampling.within(rng, count, TRUTHS[name], info, interval)
    return sampling.whole_domain(rng, count, TRUTHS[name], info)


def compute(name: str, args: Sequence[np.ndarray], slopes: bool = False) -> Reference:
    """The truth at the given inputs. Complex input has no slopes."""
    if args[0].dtype.kind == "c":
        return Reference(args, evaluate.complex_values(COMPLEX_TRUTHS[name].value, args[0]), {})
    truth = TRUTHS[name]
    value = evaluate.values(truth, args)
    indices = truth.real_arguments if slopes and truth.slopes else []
    return Reference(args, value, {index: evaluate.slopes(truth, args, index, value) for index in indices})


def save(path: Path, by_dtype: dict[str, Reference]) -> None:
    arrays: dict[str, Any] = {}
    for dtype, reference in by_dtype.items():
        arrays |= {f"{dtype}/arg/{index}": array for index, array in enumerate(reference.args)}
        arrays |= {f"{dtype}/slope/{index}": records for index, records in reference.slopes.items()}
        arrays[f"{dtype}/value"] = reference.value
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(path, **arrays)


def load(path: Path, dtype: str) -> Reference:
    with np.load(path) as file:

        def numbered(kind: str) -> dict[int, np.ndarray]:
            return {int(key.split("/")[2]): file[key] for key in file if key.startswith(f"{dtype}/{kind}/")}

        return Reference(list(numbered("arg").values()), file[f"{dtype}/value"], numbered("slope"))


def committed(name: str, dtype: str) -> Reference:
    return load(DIRECTORY / f"{name}.npz", dtype)


def regenerate(name: str) -> None:
    """Write the committed reference of a function: a small sample, and its saved worst inputs."""
    tables = {}
    for dtype in dtypes(name):
        pairs = zip(sample(name, dtype, _COMMITTED_POINTS), regressions(name, dtype), strict=True)
        tables[dtype] = compute(name, [np.concatenate(pair) for pair in pairs], slopes=True)
    save(DIRECTORY / f"{name}.npz", tables)

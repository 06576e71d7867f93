"""Tables of inputs with their true values: how they are made, saved and read."""

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from . import COMPLEX_TRUTHS, TRUTHS, evaluate, sampling
from .definition import Interval

ROOT = Path(__file__).parents[2]
DIRECTORY = ROOT / "tests" / "references"
WORST_INPUTS = DIRECTORY / "worst_inputs.txt"
_COMMITTED_POINTS = 240
_DRAWN_POINTS = 120  # where a function has its own sampler, each point is a telling one


class Reference(NamedTuple):
    """Arguments, and `evaluate.RECORD` arrays for the value and for the slopes by argument index."""

    args: Sequence[np.ndarray]
    value: np.ndarray
    slopes: dict[int, np.ndarray]


def dtypes(name: str) -> list[str]:
    return ["float32", "float64"] * (name in TRUTHS) + ["complex64", "complex128"] * (name in COMPLEX_TRUTHS)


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
        kinds = [array.dtype for array in sample(name, dtype, 1)]
        words = iter(np.reshape(saved, (-1, sum(1 + (kind.kind == "c") for kind in kinds))).T)
        columns = [
            list(map(complex, next(words), next(words))) if it.kind == "c" else next(words) for it in kinds
        ]
        return [np.array(column).astype(kind) for column, kind in zip(columns, kinds, strict=True)]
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
        kinds = {"c": np.dtype(dtype), "f": info.dtype, "i": np.dtype(np.int64)}
        return [it.astype(kinds[it.dtype.kind]) for it in COMPLEX_TRUTHS[name].draw(rng, count, info)]
    if interval:
        return sampling.within(rng, count, TRUTHS[name], info, interval)
    return sampling.whole_domain(rng, count, TRUTHS[name], info)


def compute(name: str, args: Sequence[np.ndarray], slopes: bool = False) -> Reference:
    """The truth at the given inputs. Complex input has no slopes."""
    if name not in TRUTHS or any(array.dtype.kind == "c" for array in args):
        return Reference(args, evaluate.complex_values(COMPLEX_TRUTHS[name], args), {})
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
        is_drawn = np.dtype(dtype).kind == "c" or TRUTHS[name].only_joint
        pairs = zip(
            sample(name, dtype, _DRAWN_POINTS if is_drawn else _COMMITTED_POINTS),
            regressions(name, dtype),
            strict=True,
        )
        tables[dtype] = compute(name, [np.concatenate(pair) for pair in pairs], slopes=True)
    save(DIRECTORY / f"{name}.npz", tables)

"""Measure every op, write docs/accuracy.md, and save the worst inputs as regression tests.

With named ops, the rows are only printed. Sweeps and Arb's values are cached under build/accuracy.
Exits 1 if an op is over its bound.
"""

import argparse
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from tqdm import tqdm

from tools.truth import references

from . import cache, page, peers, sweep, table
from .page import Measured, Row

_SWEPT_SHARE = 10  # where the sweep covers an op, a sample this many times smaller serves the peers
_SLOPE_SHARE = 5  # Arb takes about this many times longer over a derivative


def _is_unary(name: str) -> bool:
    return len(table.ops()[name].params) == 1


def _is_swept(name: str, dtype: str, options: argparse.Namespace) -> bool:
    return dtype == "float32" and _is_unary(name) and (not options.no_sweep or sweep.is_cached(name))


def _sampled(name: str, options: argparse.Namespace) -> list[Row]:
    rows = [Row(name, dtype, Measured.of(sweep.every_half(name, dtype))) for dtype in table.HALVES]
    function, index = table.subject(name)
    for dtype in table.dtypes(name):
        share = _SWEPT_SHARE if _is_swept(name, dtype, options) else 1 if index is None else _SLOPE_SHARE
        reference = cache.reference(function, dtype, options.points // share, slopes=index is not None)
        # An earlier run may have met a worse input than this sample holds.
        verdicts = [table.against(r, name) for r in (reference, references.committed(function, dtype))]
        rivals = peers.verdicts(name, dtype, reference) if index is None else [None, None]
        ours = _worst(*map(Measured.of, verdicts))
        rows.append(Row(name, dtype, ours, [Measured.of(v) if v else None for v in rivals]))
    return rows


def _worst(*measured: Measured) -> Measured:
    return max(measured, key=lambda m: (m.wrong, m.error))


def _with_sweep(row: Row) -> Row:
    swept = Measured.of(sweep.every_f32(row.name))
    return Row(row.name, row.dtype, _worst(row.ours, swept), row.peers)


def _save_regressions(rows: list[Row]) -> None:
    changed = set()
    for row in rows:
        function = table.subject(row.name)[0]
        has_truth = row.dtype not in table.HALVES and np.isfinite(row.ours.point).all()
        if has_truth and references.add_regression(function, row.dtype, row.ours.point):
            changed.add(function)
    for function in tqdm(sorted(changed), "Regressions"):
        references.regenerate(function)


def _parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tools.accuracy", description=__doc__)
    parser.add_argument("ops", nargs="?", type=lambda text: text.split(","), help="with commas; default: all")
    parser.add_argument("--points", type=int, default=100_000, help="for each op and dtype")
    parser.add_argument("--no-sweep", action="store_true", help="sample f32 where no sweep is cached")
    options = parser.parse_args()
    if options.points < 100:
        parser.error("--points must be at least 100")
    if unknown := [name for name in options.ops or () if name not in table.formulas()]:
        parser.error(f"no formula named {', '.join(unknown)}")
    return options


def main() -> None:
    options = _parse()
    names = options.ops or table.formulas()
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        results = pool.map(partial(_sampled, options=options), names)
        rows = [row for group in tqdm(results, "Arb", len(names)) for row in group]
    for index in tqdm([i for i, row in enumerate(rows) if _is_swept(row.name, row.dtype, options)], "Sweep"):
        rows[index] = _with_sweep(rows[index])
    unswept = [name for name in names if _is_unary(name) and not _is_swept(name, "float32", options)]
    text = page.render(rows, (options.points, options.points // _SLOPE_SHARE), unswept)
    if options.ops:
        print(text[text.index("## ") :])
    else:
        (references.ROOT / "docs" / "accuracy.md").write_text(text, encoding="utf-8")
        _save_regressions(rows)
    failed = [row for row in rows if not row.holds]
    for row in failed:
        print("Over its bound:", *row.cells()[:5])
    raise SystemExit(bool(failed))

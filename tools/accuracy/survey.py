"""Measure every op, write docs/accuracy.md, and save the worst inputs as regression tests.

With named ops, the rows are only printed. `--keep` rewrites the page, measuring only the named ops and
those whose results have changed. Sweeps and Arb's values are cached under build/accuracy.
Exits 1 if an op is over its bound.
"""

import argparse
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from tqdm import tqdm

from tools.truth import references

from . import cache, digests, page, peers, sweep, table
from .page import Key, Measured, Row

_SWEPT_SHARE = 10  # where the sweep covers an op, a sample this many times smaller serves the peers
_SLOPE_SHARE = 5  # Arb takes about this many times longer over a derivative
_ROUTINE_SHARE = 200  # and this many over a function with parameters, or a complex one
_PAGE = references.ROOT / "docs" / "accuracy.md"


def _is_unary(name: str) -> bool:
    """Whether it has an f32 kernel of its own, of one argument."""
    return len(table.ops()[name].params) == 1 and bool(table.halves(name))


def _is_swept(name: str, dtype: str, options: argparse.Namespace) -> bool:
    return dtype == "float32" and _is_unary(name) and (not options.no_sweep or sweep.is_cached(name))


def _share(name: str, dtype: str, options: argparse.Namespace) -> int:
    if table.ops()[name].is_routine or dtype in table.COMPLEXES:
        return _ROUTINE_SHARE
    if _is_swept(name, dtype, options):
        return _SWEPT_SHARE
    return 1 if table.subject(name)[1] is None else _SLOPE_SHARE


def _sampled(keys: list[Key], options: argparse.Namespace) -> list[Row]:
    rows = []
    for name, dtype in keys:
        if dtype in table.HALVES:
            rows.append(Row(name, dtype, Measured.of(sweep.every_half(name, dtype))))
            continue
        function, index = table.subject(name, dtype)
        points = max(options.points // _share(name, dtype, options), 20)
        slopes = index is not None or table.ops()[name].is_routine
        reference = cache.reference(function, dtype, points, slopes=slopes)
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
        function = table.subject(row.name, row.dtype)[0]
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
    parser.add_argument("--keep", action="store_true", help="keep the other rows of the page")
    options = parser.parse_args()
    if options.points < 100:
        parser.error("--points must be at least 100")
    if unknown := [name for name in options.ops or () if name not in table.formulas()]:
        parser.error(f"no formula named {', '.join(unknown)}")
    return options


def main() -> None:
    options = _parse()
    names = table.formulas() if options.keep or not options.ops else options.ops
    keys = [(name, dtype) for name in names for dtype in (*table.halves(name), *table.dtypes(name))]
    written = page.parse(_PAGE.read_text(encoding="utf-8")) if options.keep else {}
    anew = {*(options.ops or ()), *digests.stale()} if options.keep else set()
    cells = {key: written[key] for key in keys if key in written and key[0] not in anew}
    # A function and its derivatives share their true values.
    groups: dict[str, list[Key]] = {}
    for key in keys:
        if key not in cells:
            groups.setdefault(table.subject(*key)[0], []).append(key)
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        results = pool.map(partial(_sampled, options=options), groups.values())
        rows = [row for group in tqdm(results, "Arb", len(groups)) for row in group]
    for index in tqdm([i for i, row in enumerate(rows) if _is_swept(row.name, row.dtype, options)], "Sweep"):
        rows[index] = _with_sweep(rows[index])
    singles = [row.name for row in rows if row.dtype == "float32"]
    unswept = [name for name in singles if _is_unary(name) and not _is_swept(name, "float32", options)]
    cells |= {(row.name, row.dtype): row.cells() for row in rows}
    points = (options.points, options.points // _SLOPE_SHARE, options.points // _ROUTINE_SHARE)
    text = page.render({key: cells[key] for key in keys}, points, unswept)
    if options.ops and not options.keep:
        print(text[text.index("## ") :])
    else:
        _PAGE.write_text(text, encoding="utf-8")
        _save_regressions(rows)
        digests.record()
    failed = [row for row in rows if not row.holds]
    for row in failed:
        print("Over its bound:", *row.cells()[:5])
    raise SystemExit(bool(failed))

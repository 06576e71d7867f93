"""The numbers and tables of the page."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tools.markdown import markdown_table

from ..timing import mean_ratio

Rows = Mapping[str, dict[str, float]]
LEVELS = {"avx512": "AVX-512", "avx2": "AVX2", "neon": "NEON", "portable": "portable"}


def number(value: float | None) -> str:
    return "" if value is None else f"{value:.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def table_of(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    cells = [[cell if isinstance(cell, str) else number(cell) for cell in row] for row in rows]
    return markdown_table(header, cells, "--:").rstrip()


def ratios_of(rows: Rows, slow: str, fast: str) -> dict[str, float]:
    return {name: row[slow] / row[fast] for name, row in rows.items() if slow in row}


def levels_of(rows: Rows) -> list[str]:
    return [level for level in LEVELS if level in next(iter(rows.values()))]


def contest(rows: Rows, header: Sequence[str], ours: str, theirs: str, unit: float) -> str:
    """A table of our time, a rival's, and the ratio of theirs to ours, with its geometric mean."""
    body = [
        [name if "`" in name else f"`{name}`", row[ours] / unit, row[theirs] / unit, row[theirs] / row[ours]]
        for name, row in rows.items()
    ]
    return table_of(
        [*header, "Ratio"], [*body, ["Geometric mean", "", "", mean_ratio(rows.values(), theirs, ours)]]
    )

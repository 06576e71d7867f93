"""The plots of the performance page."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

Series = Mapping[str, Mapping[str, float]]
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#555555")


def speed_ups(series: Series, title: str, path: Path) -> None:
    """Dots on a log scale, a row for each name, in the order of the first series."""
    first = next(iter(series.values()))
    names = sorted(first, key=first.__getitem__)
    figure = Figure(figsize=(8, 1.4 + 0.21 * len(names)), layout="constrained")
    axes = figure.subplots()
    for (label, ratios), colour, marker in zip(series.items(), COLOURS, "osD^v", strict=False):
        axes.plot(
            [ratios.get(name, np.nan) for name in names], names, marker, color=colour, label=label, ms=5
        )
    axes.axvline(1, color="black", linewidth=1)
    axes.set(xscale="log", xlabel="times as fast (left of the line, stegun is slower)", title=title)
    low, high = axes.get_xlim()
    axes.set_xlim(min(low, 0.5), max(high, 2))
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.margins(y=0.7 / len(names))
    axes.grid(alpha=0.3)
    figure.legend(loc="outside lower center", ncols=len(series), frameon=False)
    figure.savefig(path, dpi=100)


def by_size(rows: Series, path: Path) -> None:
    figure = Figure(figsize=(8, 4), layout="constrained")
    axes = figure.subplots()
    for label, colour in zip(next(iter(rows.values())), reversed(COLOURS), strict=True):
        axes.loglog(
            list(map(int, rows)), [row[label] for row in rows.values()], "o-", color=colour, label=label
        )
    axes.set(xlabel="elements", ylabel="ns an element", title="Time an element by size, f64, one thread")
    axes.grid(alpha=0.3)
    axes.legend(frameon=False)
    figure.savefig(path, dpi=100)

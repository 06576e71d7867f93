"""Draw the plots of the functions' pages: python -m tools.manual.plots [name ...]"""

import io
import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from stegun import _core
from tools.accuracy import peers, table
from tools.accuracy.judge import Verdict
from tools.truth import TRUTHS, references

from . import DOCS
from .subjects import Subject, subjects

CURVE_POINTS, JUDGED_POINTS = 600, 120
OURS, THEIRS = "#0072b2", "#e69f00"
# An error beyond these, or a result of the wrong class, is drawn at the edge.
LEAST_ERROR, MOST_ERROR = 1e-2, 1e16


def _curves(subject: Subject) -> dict[str, list[float]]:
    """The arguments of each curve by its label. They differ in the first parameter that is not plotted."""
    point, op = subject.point, subject.op
    fixed = [at for at in range(len(point)) if at != subject.along]
    factors = (1, 2, 3) if fixed and op.has_real and not op.parts else (1,)
    curves = [[it * factor if [at] == fixed[:1] else it for at, it in enumerate(point)] for factor in factors]
    return {", ".join(f"{op.params[at]} = {args[at]:g}" for at in fixed): args for args in curves}


def _grid(subject: Subject, count: int) -> np.ndarray:
    name = (subject.op.parts or [subject.op.name])[0]
    low, high = subject.notes.get("over") or TRUTHS[name].axes[subject.along].everyday
    # An irrational offset avoids the poles, and the short numbers at which every library is exact.
    return low + (high - low) * (np.arange(count) + 0.5**0.5) / count


def _arguments(subject: Subject, args: Sequence[float], x: np.ndarray) -> list[np.ndarray]:
    arrays = [x if at == subject.along else np.full(len(x), it) for at, it in enumerate(args)]
    is_complex = [kind == "complex" and not subject.op.has_real for kind in subject.op.kinds]
    return [array.astype(complex) if flag else array for array, flag in zip(arrays, is_complex, strict=True)]


def _draw_values(axes: Axes, subject: Subject) -> None:
    x, op = _grid(subject, CURVE_POINTS), subject.op
    lines: dict[str, np.ndarray] = {}
    for label, args in _curves(subject).items():
        y = subject.ufunc(*_arguments(subject, args, x))
        if op.parts or not op.has_real:
            lines |= dict(zip(op.parts or ["Re", "Im"], y if op.parts else [y.real, y.imag], strict=True))
        else:
            lines[label] = y
    low, high = np.nanpercentile(list(lines.values()), [4, 96])
    low, high = low - 0.7 * (high - low), high + 0.7 * (high - low)
    for label, y in lines.items():
        axes.plot(x, np.where((y >= low) & (y <= high), y, np.nan), label=label, linewidth=1.3)
    fixed = next(iter(_curves(subject))) if op.parts or not op.has_real else ""
    axes.set(xlabel=op.params[subject.along], title=op.name + f" at {fixed}" * bool(fixed))
    if len(lines) > 1:
        axes.legend(fontsize=7)


def _ulps(verdict: Verdict) -> np.ndarray:
    return np.where(verdict.wrong, MOST_ERROR, verdict.envelope).clip(LEAST_ERROR, MOST_ERROR)


def _errors(name: str, dtype: str, reference: references.Reference) -> list[np.ndarray]:
    """Ours and, if there is one, the peer's, which are NaN at the points that are left out."""
    kept = peers.comparable(name, reference)
    ours, theirs = table.against(reference, name), peers.verdicts(name, dtype, reference)[0]
    errors = np.full((2, len(kept)), np.nan)
    errors[0, kept] = _ulps(ours)[kept]
    if theirs:
        errors[1, kept] = _ulps(theirs)
    return list(errors[: 1 + bool(theirs)])


def _draw_errors(along: Axes, hard: Axes, subject: Subject) -> None:
    op, x = subject.op, _grid(subject, JUDGED_POINTS)
    names, dtype = op.parts or [op.name], "float64" if op.has_real else "complex128"
    on_curves = [
        _errors(name, dtype, references.compute(name, _arguments(subject, args, x)))
        for name in names
        for args in _curves(subject).values()
    ]
    kept = np.hstack([_errors(name, dtype, references.committed(name, dtype)) for name in names])
    labels = ["stegun", "SciPy" if op.visibility == "special" else "NumPy"]
    # The peer's marks are larger, so that they show around ours where the two agree.
    series = zip(np.fmax.reduce(on_curves), kept, labels, [OURS, THEIRS], [1.2, 2.8], strict=False)
    for near, far, label, colour, width in reversed(list(series)):
        along.plot(x, near, ".", color=colour, markersize=2.4 * width)
        far = np.sort(far[~np.isnan(far)])
        hard.plot(np.linspace(0, 100, len(far)), far, color=colour, label=label, linewidth=width)
    along.set(xlabel=op.params[subject.along], ylabel="ULP", yscale="log", title="Error on those curves")
    hard.set(xlabel="% of points", yscale="log", title="Error in the hard regions")
    hard.legend(fontsize=7)
    for axes in (along, hard):
        axes.set_ylim(0.8 * LEAST_ERROR, max(4, axes.get_ylim()[1]))
        axes.minorticks_off()


def draw(name: str) -> None:
    subject = next(it for it in subjects() if it.op.name == name)
    figure, drawn = Figure(figsize=(10.5, 2.9), layout="constrained"), io.BytesIO()
    values, along, hard = figure.subplots(1, 3)
    _draw_values(values, subject)
    _draw_errors(along, hard, subject)
    for axes in figure.axes:
        axes.grid(alpha=0.3)
        axes.title.set_fontsize(10)
    figure.savefig(drawn, dpi=85)
    # A palette makes the file a third of the size.
    small = Image.open(drawn).convert("RGB").quantize(32, Image.Quantize.FASTOCTREE)
    small.save(DOCS / "functions" / "images" / f"{name}.png", optimize=True)


if __name__ == "__main__":
    with ProcessPoolExecutor(_core.get_num_threads()) as pool:
        list(pool.map(draw, sys.argv[1:] or [it.op.name for it in subjects()]))

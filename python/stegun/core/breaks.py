"""What a step that cannot be traced leaves behind: an error, or a line of `explain`."""

from collections.abc import Sequence
from typing import NamedTuple

from stegun import _core
from stegun._core import Expr
from stegun.core.views import Order


class BreakError(NotImplementedError):
    """A step could not be traced, under `strict=True` or on the way to a gradient."""

    __module__ = "stegun"


class Report:
    """What `explain` shows."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.stages: list[str] = []
        self.breaks: list[str] = []
        self.checks: list[str] = []

    def add_graph(self, nodes: Sequence[Expr], orders: Sequence[Order]) -> None:
        graph, stages = _core.describe(nodes, orders)
        self.lines += [graph, *stages]
        self.stages += stages

    def add_hosted(self, name: str) -> None:
        self.stages.append(f"stage: {name}, by its own library")
        self.lines.append(self.stages[-1])

    def add_break(self, step: str) -> None:
        self.breaks.append(step)
        self.lines.append(f"break: {step}")

    def add_check(self, step: str) -> None:
        self.checks.append(step)
        self.lines.append(f"check: {step}")


class Options(NamedTuple):
    """How one call of a fused function is to be made."""

    is_strict: bool = False
    report: Report | None = None
    # Whether the function works only in a trace, as a gradient does.
    needs_trace: bool = False

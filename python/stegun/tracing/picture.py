"""A graph or a circuit as an SVG picture, for notebooks."""

from collections.abc import Sequence
from typing import NamedTuple

# A larger graph is shown as text.
_MAX_NODES = 300
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
# In pixels: the width of a character, the height of a box, and the gap around it.
_CHARACTER, _HEIGHT, _GAP = 7, 36, 28


class Box(NamedTuple):
    """What is shown of a node."""

    definition: str
    operands: Sequence[int]
    element: str
    shape: Sequence[int]
    is_encrypted: bool


def _rows(nodes: Sequence[Box]) -> list[list[int]]:
    """Each node in a row below its operands'. One that reads nothing sits just above its first reader."""
    depths: list[int] = []
    for node in nodes:
        depths.append(max((depths[operand] + 1 for operand in node.operands), default=0))
    for at, node in enumerate(nodes):
        if not node.operands:
            readers = (depth for depth, it in zip(depths, nodes, strict=True) if at in it.operands)
            depths[at] = min(readers, default=1) - 1
    return [[at for at, it in enumerate(depths) if it == depth] for depth in range(max(depths) + 1)]


def _lines(at: int, node: Box) -> tuple[str, str]:
    definition, shape = f"%{at} = {node.definition}", f" {tuple(node.shape)}" if node.shape else ""
    return definition if len(definition) < 40 else definition[:36] + "...", node.element + shape


def to_svg(nodes: Sequence[Box], outputs: Sequence[int]) -> str | None:
    """Encrypted nodes are shaded, and outputs have a heavy border."""
    if not 0 < len(nodes) <= _MAX_NODES:
        return None
    rows = _rows(nodes)
    box = _CHARACTER * max(len(line) for node in enumerate(nodes) for line in _lines(*node)) + 12
    width, height = (max(map(len, rows)) + 0.5) * (box + _GAP), len(rows) * (_HEIGHT + _GAP)
    places = {
        at: (width / 2 + (column - (len(row) - 1) / 2) * (box + _GAP), _GAP / 2 + depth * (_HEIGHT + _GAP))
        for depth, row in enumerate(rows)
        for column, at in enumerate(row)
    }
    edges, boxes = [], []
    for at, (x, y) in places.items():
        node = nodes[at]
        for index, operand in enumerate(node.operands):
            start, top = places[operand][0], places[operand][1] + _HEIGHT
            end = x + (index - (len(node.operands) - 1) / 2) * box / 4
            # An edge that passes other rows swings out, so that it does not seem to end in one of them.
            swing = (box * 0.7 if start >= x else -box * 0.7) if y - top > _GAP else 0
            curve = f"M{start},{top} C{start + swing},{top + _GAP / 2} {end + swing},{y - _GAP / 2} {end},{y}"
            edges.append(f'<path d="{curve}" fill="none" stroke="#777"/><circle cx="{end}" cy="{y}" r="3"/>')
        fill, border = "#dbe7f6" if node.is_encrypted else "white", 3 if at in outputs else 1
        place = f'x="{x - box / 2}" y="{y}" width="{box}" height="{_HEIGHT}" rx="4"'
        boxes.append(f'<rect {place} fill="{fill}" stroke="#333" stroke-width="{border}"/>')
        boxes += [
            f'<text x="{x}" y="{y + 15 + 14 * line}">{it.translate(_ESCAPES)}</text>'
            for line, it in enumerate(_lines(at, node))
        ]
    style = 'font-family="monospace" font-size="11" text-anchor="middle"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" {style}>'
    return "\n".join([head, *edges, *boxes, "</svg>"])

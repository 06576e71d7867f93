"""Pieces of the generated pages."""

from collections.abc import Iterable, Sequence


def heading(family: str) -> str:
    return family.removesuffix("_family").replace("_", " ").capitalize().replace("bessel", "Bessel")


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]], rule: str = "---") -> str:
    """`rule` aligns every column but the first."""
    lines = [header, ["---"] + [rule] * (len(header) - 1), *rows]
    return "".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |\n" for line in lines)

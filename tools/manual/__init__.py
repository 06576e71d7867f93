"""The generated pages of the manual."""

from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"

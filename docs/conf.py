"""The settings of Sphinx. The pages are plain Markdown, so that they read well in the repository too."""

from typing import Any

project = html_title = "stegun"
extensions = ["myst_parser"]
html_theme = "furo"
html_show_copyright = False
myst_heading_anchors = 3
myst_fence_as_directive = ["math"]


def _add_functions(app: Any, name: str, source: list[str]) -> None:
    if name == "reference":
        source[0] += "\n```{toctree}\n:glob:\n:hidden:\n\nfunctions/*\n```\n"


def setup(app: Any) -> None:
    app.connect("source-read", _add_functions)

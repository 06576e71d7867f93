"""The Rust and C interfaces beside the `libm` and `statrs` crates and C's math library, in ns an element."""

import subprocess
from typing import Any


def measure() -> dict[str, Any]:
    rows: dict[str, dict[str, float]] = {}
    for line in subprocess.check_output(["target/release/stegun-bench"], text=True).splitlines():
        name, who, nanoseconds = line.split(",")
        rows.setdefault(name, {})[who] = float(nanoseconds)
    return rows

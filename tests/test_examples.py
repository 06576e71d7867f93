"""The Python examples run to the end. Each asserts its own result."""

import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parent.parent / "examples"


@pytest.mark.parametrize(
    ("name", "last_line"),
    [
        ("torch_censored_gamma", "fit"),
        ("black_scholes", "vega"),
        ("censored_regression", "least squares"),
        ("dask_cluster", "in theory"),
    ],
)
def test_example(name, last_line):
    done = subprocess.run(
        [sys.executable, EXAMPLES / f"{name}.py"], capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    assert last_line in done.stdout.splitlines()[-1]

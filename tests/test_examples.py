"""The Python examples run to the end. Each asserts its own result."""

import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parent.parent / "examples"


def run(name, *args):
    done = subprocess.run(
        [sys.executable, EXAMPLES / f"{name}.py", *args], capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize(
    ("name", "last_line"),
    [
        ("torch_censored_gamma", "fit"),
        ("censored_gamma", "Scale"),
        ("black_scholes", "vega"),
        ("censored_regression", "least squares"),
        ("dask_cluster", "in theory"),
    ],
)
def test_example(name, last_line):
    assert last_line in run(name).splitlines()[-1]


def test_the_line_is_fitted_and_plotted(tmp_path):
    run("voigt_line", tmp_path / "line.png")
    assert (tmp_path / "line.png").read_bytes().startswith(b"\x89PNG")

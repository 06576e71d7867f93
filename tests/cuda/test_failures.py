"""A missing library is an error that says what to do. Each case needs a process that has loaded nothing."""

import ctypes.util
import subprocess
import sys

import pytest

LAUNCH = """
import ctypes, sys
from stegun import _core
for path in sys.argv[2:]:
    ctypes.CDLL(path)
x = _core.Expr.apply("erf", _core.Expr.reading_at(None, 64, "float32", [4], [1]))
_core.launch([x], [None], lambda *layout: 128, (int(sys.argv[1]), 0, None))
"""


def last_line(ordinal, *libraries):
    result = subprocess.run(
        [sys.executable, "-c", LAUNCH, str(ordinal), *libraries], capture_output=True, text=True
    )
    return result.stderr.splitlines()[-1]


@pytest.mark.skipif(ctypes.util.find_library("cuda") is not None, reason="a driver is installed")
def test_no_driver():
    assert last_line(0).startswith("RuntimeError: the NVIDIA driver (libcuda) was not found: install it")


@pytest.mark.skipif(ctypes.util.find_library("nvrtc") is not None, reason="a toolkit is installed")
def test_no_compiler(shim):
    assert 'pip install "stegun[cuda]"' in last_line(0, shim._name)


def test_no_such_device(shim):
    assert "INVALID_DEVICE" in last_line(7, shim._name)

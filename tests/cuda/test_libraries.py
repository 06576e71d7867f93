"""Which NVRTC is used, and the errors when none will do. Each case needs a new process."""

import ctypes.util
import os
import shutil
import subprocess
import sys

import pytest

LAUNCH = """
import ctypes, os, sys
from importlib import metadata
from stegun import _core
from stegun.core import cuda

site, ordinal, gpu, *compilers = sys.argv[1:]
find = metadata.distributions
metadata.distributions = lambda name: find(name=name, path=[site])
if os.path.exists(driver := os.environ["STEGUN_CUDA_DRIVER"]):
    ctypes.c_int.in_dll(ctypes.CDLL(driver), "shim_gpu").value = int(gpu)
data = ctypes.create_string_buffer(64)
x = _core.Expr.reading_at(None, ctypes.addressof(data), "float32", [4], [1])
queue = cuda.queue(int(ordinal), 0, None, None)
_core.launch([-x], [None], lambda *layout: ctypes.addressof(data) + 32, queue)
names = "shim_compilations", "shim_ptx_requests"
counts = [ctypes.c_int.in_dll(ctypes.CDLL(it), name) for it in compilers for name in names]
print(*(it.value for it in counts), file=sys.stderr)
"""
WHEELS = {
    13: ("nvidia_cuda_nvrtc", "nvidia/cu13/lib/libnvrtc.so.13"),
    12: ("nvidia_cuda_nvrtc_cu12", "nvidia/cuda_nvrtc/lib/libnvrtc.so.12"),
}
needs_no_toolkit = pytest.mark.skipif(
    ctypes.util.find_library("nvrtc") is not None, reason="a toolkit is installed"
)


@pytest.fixture
def launch(build_shim, tmp_path):
    """Gives the last line of a launch on a machine with a driver, some wheels, and a toolkit, by release.

    If it works, that has two counts for each NVRTC: of its compilations, and of those to PTX.
    """

    def copy(release, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        return shutil.copy(build_shim(release), path)

    def wheel(release):
        name, library = WHEELS[release // 1000]
        (information := tmp_path / f"{name}-1.dist-info").mkdir()
        (information / "RECORD").write_text(f"{library},,\n")
        return copy(release, tmp_path / library)

    def run(driver, wheels=(), toolkit=None, gpu=80, ordinal=0):
        compilers = list(map(wheel, wheels))
        compilers += [copy(toolkit, tmp_path / "toolkit/libnvrtc.so.13")] if toolkit else []
        variables = {
            "STEGUN_CUDA_DRIVER": str(build_shim(driver) if driver else tmp_path / "absent"),
            "STEGUN_NVRTC": "",
            "LD_LIBRARY_PATH": str(tmp_path / "toolkit"),
        }
        command = [sys.executable, "-c", LAUNCH, tmp_path, str(ordinal), str(gpu), *compilers]
        return subprocess.run(
            command, env=os.environ | variables, capture_output=True, text=True
        ).stderr.splitlines()[-1]

    return run


def test_a_wheel_wins_over_a_toolkit(launch):
    assert launch(13000, [12040], toolkit=13000) == "1 0 0 0"


def test_a_toolkit_serves_without_a_wheel(launch):
    assert launch(13000, toolkit=13000) == "1 0"


def test_the_compiler_suits_the_driver(launch):
    assert launch(12040, [13000, 12040]) == "0 0 1 0"


@needs_no_toolkit
def test_a_gpu_that_is_newer_than_the_compiler_gets_ptx(launch):
    assert launch(13000, [12040], gpu=120) == "1 1"


@needs_no_toolkit
def test_an_unsuitable_compiler_is_named(launch):
    error = launch(12040, [13000, 12000])
    assert "libnvrtc.so.13 is 13.0, which needs a newer driver" in error
    assert "libnvrtc.so.12 is 12.0, which is older than 12.1" in error
    assert 'pip install "stegun[cuda12]"' in error


@needs_no_toolkit
def test_no_compiler(launch):
    assert 'was not found: install one with `pip install "stegun[cuda]"`' in launch(13000)


def test_no_driver(launch):
    assert launch(None).startswith("RuntimeError: the NVIDIA driver (libcuda) was not found: install it")


def test_no_such_device(launch):
    assert "INVALID_DEVICE" in launch(13000, ordinal=7)

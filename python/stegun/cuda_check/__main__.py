"""Runs the device tests and then the benchmark."""

import sys
from pathlib import Path

import pytest
import torch

from stegun.cuda_check import benchmark

if not torch.cuda.is_available():
    print("PyTorch sees no GPU: the device tests and the benchmark were skipped.")
    sys.exit(0)
print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
status = pytest.main([str(Path(__file__).parent), "-q", "-ra", "-p", "no:cacheprovider"])
benchmark.main()
sys.exit(status)

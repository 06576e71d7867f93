"""Runs the device tests and then the benchmark: python -m stegun.cuda_check [results.json]"""

import json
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
benchmark.show(results := benchmark.measure())
for path in sys.argv[1:]:
    Path(path).write_text(json.dumps(results))
sys.exit(status)

"""The device tests that need no real GPU, with the fixtures of this folder."""

# ruff: noqa: F403
from stegun.cuda_check.test_cupy import *
from stegun.cuda_check.test_kernels import *
from stegun.cuda_check.test_torch import *
from stegun.cuda_check.test_whole_arrays import *

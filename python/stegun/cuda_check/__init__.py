"""`python -m stegun.cuda_check` tests and times stegun on a GPU. It needs PyTorch and pytest.

This is a command, and has no interface to import.
"""

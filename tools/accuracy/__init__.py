"""Judge results against the true values of `tools.truth`."""

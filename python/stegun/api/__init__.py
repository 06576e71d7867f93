"""What users call: `fuse`, the gradients, and the special functions that are several ops."""

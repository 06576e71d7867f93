"""Functions that are several ops, written once for every front.

They take and give nodes, and never promote: each front casts to its own library's dtypes around them.
"""

"""Seeing what NumPy's dispatch does not report. The user's own functions run, and no name is rebound."""

"""The engine under every front: the trace, its stand-ins, their views and writes, and breaks."""

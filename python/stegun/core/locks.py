"""A lock that `fork` cannot leave held by a thread that is gone."""

import os
import sys
import threading


def across_fork() -> "threading.RLock":
    """A lock for the life of the process. A fork waits for it, so the child sees no half-done work either."""
    lock = threading.RLock()
    if sys.platform != "win32":
        os.register_at_fork(before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release)
    return lock

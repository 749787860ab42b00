"""The captures that are open, and what they mean for a call that names no queue."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Iterator
from typing import Any

from . import _core

# (thread, queue), the innermost last. The extension leaves a launch to the package while there are any.
_open: list[tuple[int, Any]] = []
_core.register_captures(_open)


@contextlib.contextmanager
def receiving_calls(queue: _core.QueueBase) -> Iterator[None]:
    """Within the block, the queue takes this thread's calls on its device."""
    entry = threading.get_ident(), queue
    _open.append(entry)
    try:
        yield
    finally:
        _open.remove(entry)


def queue_on(device: _core.DeviceBase) -> Any:
    """The queue of this thread's innermost capture on the device, or None."""
    if _open:
        for thread, queue in _open[::-1]:
            if thread == threading.get_ident() and queue.device is device:
                return queue
    return None

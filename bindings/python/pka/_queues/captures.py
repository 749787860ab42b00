"""What the package remembers of a capture, and which capture takes a call that names no queue."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Iterator
from typing import Any

from .._base import _core
from .._devices.host_functions import HostFunction


class CapturedWork:
    """The Python objects behind a graph. The capturing queue collects them, and the graph keeps them."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.kernels: list[Any] = []  # the Kernel of each launch
        self.functions: list[HostFunction] = []  # libpka holds no reference to these
        # A view of each Buffer, which stays valid if the buffer is closed. The key is the handle of a buffer that was
        # captured, or the (launch, argument) at which Graph.set_arg put one.
        self.buffers: dict[int | tuple[int, int], Any] = {}

    def add_buffer(self, buffer: Any) -> None:
        if buffer.handle not in self.buffers:
            self.buffers[buffer.handle] = buffer.view()


# The (thread, queue) of each open capture, the innermost last. While there are any, the extension leaves a launch that
# names no queue to Kernel._launch.
_open: list[tuple[int, Any]] = []
_core.register_captures(_open)


@contextlib.contextmanager
def receiving_calls(queue: _core.QueueBase) -> Iterator[None]:
    """Within the block, this thread's calls on the queue's device go to `queue` unless they name another."""
    entry = threading.get_ident(), queue
    _open.append(entry)
    try:
        yield
    finally:
        _open.remove(entry)


def queue_on(device: _core.DeviceBase) -> Any:
    """Returns the Queue of this thread's innermost capture on the device, or None."""
    if _open:
        for thread, queue in _open[::-1]:
            if thread == threading.get_ident() and queue.device is device:
                return queue
    return None

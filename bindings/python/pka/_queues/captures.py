"""What the package remembers of a capture, and which capture takes a call that names no queue."""

from __future__ import annotations

import bisect
import contextlib
import threading
from collections.abc import Iterable, Iterator
from typing import Any

from .._base import _core
from .._devices.host_functions import HostFunction


class CapturedWork:
    """The Python objects behind a graph. The capturing queue collects them, and the graph keeps them.

    It does not change after the capture. So a graph inside a graph is one reference, however much it holds.
    """

    def __init__(self) -> None:
        self.order = threading.RLock()  # held from a captured call until its note here, so that both have one order
        self.queues: list[Any] = []  # those that are being captured, with the one that began the capture first
        self._launch_count = 0
        self._launches: list[tuple[int, Any]] = []  # each Kernel or inner work, with the index of its first launch
        self._functions: list[HostFunction | CapturedWork] = []  # libpka holds no reference to these
        self._views: dict[int, Any] = {}  # by the Buffer's handle; a view stays valid if the buffer is closed
        self._inner: list[CapturedWork] = []

    def add_launch(self, kernel: Any) -> None:
        self._launches.append((self._launch_count, kernel))
        self._launch_count += 1

    def add_functions(self, functions: Iterable[HostFunction]) -> None:
        self._functions += functions

    def add_buffer(self, buffer: Any) -> None:
        if buffer.handle not in self._views:
            self._views[buffer.handle] = buffer.view()

    def add_graph(self, inner: CapturedWork) -> None:
        self._inner.append(inner)
        if inner._functions:
            self._functions.append(inner)
        if inner._launch_count:
            self._launches.append((self._launch_count, inner))
            self._launch_count += inner._launch_count

    def kernel_of(self, launch: int) -> Any:
        found: Any = self
        while isinstance(found, CapturedWork):
            first, found = found._launches[bisect.bisect_right(found._launches, launch, key=lambda part: part[0]) - 1]
            launch -= first
        return found

    def all_buffers(self) -> list[Any]:
        views: dict[int, Any] = {}
        seen, unread = {self}, [self]
        while unread:
            work = unread.pop()
            views |= work._views
            unread += set(work._inner) - seen
            seen.update(work._inner)
        return list(views.values())

    def all_functions(self) -> tuple[HostFunction, ...]:
        """Lists a function once for each time that it runs."""
        functions, unread = [], self._functions[::-1]
        while unread:
            part = unread.pop()
            if isinstance(part, CapturedWork):
                unread += part._functions[::-1]
            else:
                functions.append(part)
        return tuple(functions)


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

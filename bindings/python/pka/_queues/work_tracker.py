"""Waits for a queue's work, even after the queue has been closed."""

from __future__ import annotations

import contextlib

from .._base import _core
from .._base.errors import Error, InvalidHandleError
from .._devices import host_functions, waits
from .._devices.device import Device
from .._devices.event import Event

PER_THREAD_STREAM = 2  # CUDA's handle for "the default stream of the calling thread"


class WorkTracker:
    """Tracks the work of one queue, so that the host or another queue can wait for it.

    A buffer remembers the tracker of the queue that last used it. It does not hold the queue itself, which may wrap a
    stream that its library is about to destroy. When the queue is closed, an event takes its place here.
    """

    def __init__(self, device: Device, queue: int, stream: int | None) -> None:
        self._device = device
        self._queue = queue  # the handle, or 0 while the queue is closed or being captured
        self._stream = None if stream == PER_THREAD_STREAM else stream
        self._last_event: Event | None = None
        self.host_function_logs: host_functions.HostFunctionLogs = frozenset()

    def detach(self) -> None:
        """Records an event after the queue's work, and uses only that from now on. For a close or a capture."""
        # Recording fails inside a host function. A later wait is then for the whole device.
        with contextlib.suppress(Error):
            self._last_event = self._record()
        self._queue = 0

    def attach(self, queue: int) -> None:
        """Goes back to using the queue, after a capture."""
        self._queue, self._last_event = queue, None

    def add_logs(self, logs: host_functions.HostFunctionLogs) -> None:
        """Notes that the queue's later work comes after these host functions, so its waits raise their exceptions."""
        if not logs <= self.host_function_logs:
            self.host_function_logs = host_functions.merge_logs(self.host_function_logs, logs)

    def make_wait(self, other_queue: _core.QueueBase) -> None:
        """Makes later work on `other_queue` wait for the work so far."""
        other: WorkTracker = other_queue._tracker
        other.add_logs(self.host_function_logs)
        if self._stream is not None and self._stream == other._stream and self._device is other._device:
            return
        # Finished work gets no event. That matters to a stream that is being captured, which could not wait for one.
        if event := self._event_after_unfinished_work():
            _core.pkaQueueWaitEvent(other_queue, event)

    def synchronize(self) -> None:
        if event := self._event_after_unfinished_work():
            event.synchronize()
        host_functions.raise_from(self.host_function_logs)

    def _event_after_unfinished_work(self) -> Event | None:
        """Returns None if the work has finished. If no event can be had, waits for the whole device instead."""
        with contextlib.suppress(InvalidHandleError):  # another thread has just closed the queue, or reset the device
            if self._queue:
                return None if _core.pkaQueueQuery(self._queue) else self._record()
            if self._last_event:
                return None if self._last_event.done() else self._last_event
        waits.for_device(self._device)
        return None

    def _record(self) -> Event:
        event = Event(self._device, timing=False)
        _core.pkaEventRecord(event, self._queue)
        return event

"""How work that touched a buffer is found again, even after its queue has gone."""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING

from . import _core, _host_functions, _waits
from ._device import Device
from ._errors import Error, InvalidHandleError
from ._event import Event

if TYPE_CHECKING:
    from ._queue import Queue

PER_THREAD_STREAM = 2


class Trail:
    """Stands for one queue's work. Buffers hold this and not the queue, whose stream may be about to be destroyed."""

    def __init__(self, device: Device, queue: int, stream: int | None) -> None:
        self._device = device
        self._queue = queue  # 0 once it has ended
        self._stream = None if stream == PER_THREAD_STREAM else stream
        self._end: Event | None = None
        self.call_logs: _host_functions.CallLogs = frozenset()

    def end(self) -> None:
        """Marks the queue's last work, just before the queue is destroyed or captured."""
        with contextlib.suppress(Error):  # as in a host function; waiting for the device stands in
            self._end = self._record()
        self._queue = 0

    def resume(self, queue: int) -> None:
        """After a capture."""
        self._queue, self._end = queue, None

    def follow(self, call_logs: _host_functions.CallLogs) -> None:
        """Notes host functions that the queue's later work comes after."""
        if not call_logs <= self.call_logs:
            self.call_logs = _host_functions.joined(self.call_logs, call_logs)

    def lead(self, follower: Queue) -> None:
        """Makes later work on `follower` wait for the work so far."""
        follower._trail.follow(self.call_logs)
        if self._stream is not None and self._stream == follower._stream and self._device is follower.device:
            return
        # Finished work needs no event, which a stream that is being captured could not wait for.
        if event := self._pending():
            _core.pkaQueueWaitEvent(follower, event)

    def synchronize(self) -> None:
        if event := self._pending():
            event.synchronize()
        _host_functions.raise_from(self.call_logs)

    def _pending(self) -> Event | None:
        with contextlib.suppress(InvalidHandleError):  # another thread has just ended the queue, or reset the device
            if self._queue:
                return None if _core.pkaQueueQuery(self._queue) else self._record()
            if self._end:
                return None if self._end.done() else self._end
        _waits.for_device(self._device)
        return None

    def _record(self) -> Event:
        event = Event(self._device, timing=False)
        _core.pkaEventRecord(event, self._queue)
        return event

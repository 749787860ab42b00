"""Makes memory from Buffer.on_queue safe to use on other queues."""

from __future__ import annotations

import weakref

from .._base import _core
from .._queues.queue import Queue
from .._queues.work_tracker import WorkTracker


class QueueAllocation:
    """Tracks which queues use such memory. A buffer and its views share one of these.

    libpka lets the allocating queue reuse the memory as soon as its buffer is closed, without waiting. That is safe
    only if no other queue has used it.
    """

    def __init__(self, allocator: WorkTracker) -> None:
        self._allocator = allocator
        self._other_users: weakref.WeakSet[WorkTracker] | None = None
        self._reuse_blocker: _core.BufferBase | None = None

    def share_with(self, queue: Queue, buffer: _core.BufferBase) -> None:
        """Makes `queue` wait for the allocating queue, and holds back the memory's reuse until all work is done."""
        if queue._tracker is self._allocator:
            return
        if self._other_users is None:
            self._reuse_blocker = _core.BufferBase(_core.retain_memory(buffer), None)
            self._other_users = weakref.WeakSet()
        if queue._tracker not in self._other_users:
            self._allocator.make_wait(queue)
            self._other_users.add(queue._tracker)

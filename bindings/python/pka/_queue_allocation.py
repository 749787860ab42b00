"""Memory that was allocated in one queue's order, and that other queues may use all the same."""

from __future__ import annotations

import weakref

from . import _core
from ._queue import Queue
from ._trail import Trail


class QueueAllocation:
    """pka lets the allocating queue reuse such memory at once. A buffer and its views share one of these."""

    def __init__(self, home: Trail) -> None:
        self._home = home
        self._admitted: weakref.WeakSet[Trail] | None = None
        self._retainer: _core.BufferBase | None = None

    def admit(self, queue: Queue, buffer: _core.BufferBase) -> None:
        """Orders another queue after the memory's earlier use, and its later use after that queue's work."""
        if queue._trail is self._home:
            return
        if self._admitted is None:
            self._retainer = _core.BufferBase(_core.retain_memory(buffer), None)
            self._admitted = weakref.WeakSet()
        if queue._trail not in self._admitted:
            self._home.lead(queue)
            self._admitted.add(queue._trail)

"""Detects a kernel's write to a read-only buffer, or to a read-only array of another library."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from .._base import _core
from .._base.errors import InvalidValueError
from .._buffers import export
from .._buffers.buffer import Buffer
from .._devices.device import DLPACK_CPU
from .._queues.queue import Queue


def span_of(buffer: Buffer) -> range:
    return range(buffer.pointer, buffer.pointer + buffer.nbytes)


def overlaps(span: range, others: Iterable[range]) -> bool:
    return any(max(span.start, other.start) < min(span.stop, other.stop) for other in others)


class ReadOnlyCheck:
    """Gives the kernel a copy, which a host function compares with the original afterwards.

    Both steps are work on the queue, so they can be captured together with the launch.
    """

    def __init__(self, original: Buffer, message: str) -> None:
        self._original, self._message = original.view(), message
        self.copy = Buffer(original.device, original.shape, original.dtype)
        self.copy._element_type = original._element_type
        self._compared = self._original, self.copy
        if original.device._dlpack_type != DLPACK_CPU:
            self._compared = self._pinned(), self._pinned()

    def before_launch(self, queue: Queue) -> None:
        self.copy.copy_from(self._original, queue=queue)

    def after_launch(self, queue: Queue) -> None:
        for on_host, source in zip(self._compared, (self._original, self.copy), strict=True):
            if on_host is not source:
                on_host.copy_from(source, queue=queue)
        queue.call(_compare, *(export.host_view(each.view(np.uint8)) for each in self._compared), self._message)

    def _pinned(self) -> Buffer:
        return Buffer(self.copy.device, self.copy.nbytes, memory="pinned")


def _compare(original: NDArray[np.uint8], copy: NDArray[np.uint8], message: str) -> None:
    if not _core.same_bytes(_core.address_of(original), _core.address_of(copy), copy.nbytes):
        raise InvalidValueError(message)

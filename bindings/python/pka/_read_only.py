"""Finds out whether a kernel writes to read-only memory that it would use in place."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from . import _core, _export
from ._buffer import Buffer
from ._device import DLPACK_CPU
from ._errors import InvalidValueError
from ._queue import Queue


def span_of(buffer: Buffer) -> range:
    return range(buffer.pointer, buffer.pointer + buffer.nbytes)


def overlaps(span: range, others: Iterable[range]) -> bool:
    return any(max(span.start, other.start) < min(span.stop, other.stop) for other in others)


class Guard:
    """The kernel gets a copy, which a host function compares with the original afterwards. Both can be captured."""

    def __init__(self, original: Buffer, refusal: str) -> None:
        self._original, self._refusal = original.view(), refusal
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
        queue.call(_compare, *(_export.host_view(each.view(np.uint8)) for each in self._compared), self._refusal)

    def _pinned(self) -> Buffer:
        return Buffer(self.copy.device, self.copy.nbytes, memory="pinned")


def _compare(original: NDArray[np.uint8], copy: NDArray[np.uint8], refusal: str) -> None:
    if not _core.same_bytes(_core.address_of(original), _core.address_of(copy), copy.nbytes):
        raise InvalidValueError(refusal)

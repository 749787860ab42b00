"""The NumPy arrays of a launch, which are copied to the device and back."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._base import _core
from .._buffers.buffer import Buffer
from .._queues.queue import Queue

_ALIGNMENT = 128  # of a new buffer
_COMPARED_AT_ONCE = 16 << 20  # bytes


def upload(arrays: dict[int, NDArray[Any]], queue: Queue) -> dict[int, Buffer]:
    """Copies host arrays to the device. Arrays that overlap on the host overlap in the same way there."""
    starts = {index: _core.address_of(array) for index, array in arrays.items()}
    groups: list[list[int]] = []
    ends: list[int] = []
    for index in sorted(arrays, key=starts.__getitem__):
        if not groups or starts[index] >= ends[-1]:
            groups.append([])
            ends.append(0)
        groups[-1].append(index)
        ends[-1] = max(ends[-1], starts[index] + arrays[index].nbytes)

    queue._wait()  # or else the first write would wait inside libpka, where Ctrl-C cannot interrupt it
    copies = {}
    for group, end in zip(groups, ends, strict=True):
        base = starts[group[0]]
        if len(group) > 1:
            base -= base % _ALIGNMENT  # so that each stays as aligned as it was
        memory = Buffer(queue.device, end - base)
        for index in group:
            array = arrays[index]
            copies[index] = memory.view(array.dtype, array.shape, offset=starts[index] - base)
            _core.pkaBufferWrite(copies[index], 0, starts[index], array.nbytes, queue)
    return copies


def download(
    arrays: dict[int, NDArray[Any]], copies: dict[int, Buffer], queue: Queue, may_write: Callable[[int], bool]
) -> list[int]:
    """Copies back, once the kernel has finished. Returns the indices of read-only arrays whose copies have changed."""
    for index, array in arrays.items():
        if array.flags.writeable:
            _core.pkaBufferRead(_core.address_of(array), copies[index], 0, array.nbytes, queue)
    # Memory that a read-only array shares with a writable one has just been updated, so it does not count as changed.
    return [
        index
        for index, array in arrays.items()
        if not array.flags.writeable and may_write(index) and not _holds_the_same(array, copies[index], queue)
    ]


def _holds_the_same(array: NDArray[Any], copy: Buffer, queue: Queue) -> bool:
    piece = np.empty(min(array.nbytes, _COMPARED_AT_ONCE), np.uint8)
    for offset in range(0, array.nbytes, _COMPARED_AT_ONCE):
        count = min(piece.nbytes, array.nbytes - offset)
        _core.pkaBufferRead(_core.address_of(piece), copy, offset, count, queue)
        if not _core.same_bytes(_core.address_of(piece), _core.address_of(array) + offset, count):
            return False
    return True

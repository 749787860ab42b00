"""Copies and fills of boxes, and of memory at plain addresses."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._base import _core
from .._base.dtypes import host_array, to_shape
from .._base.enums import Advice, TransferFlag
from .._base.errors import Error, InvalidValueError, OutOfRangeError
from .._queues.queue import Queue, queue_for, require_queue
from .buffer import Buffer, wait_before_cross_backend_copy


@dataclasses.dataclass(frozen=True)
class Region:
    """Where a box lies: in a buffer, in a NumPy array or at an address.

    The offset and the pitches are in bytes. A pitch of 0 means that there are no gaps between the rows or slices.
    """

    memory: Buffer | NDArray[Any] | int
    offset: int = 0
    row_pitch: int = 0
    slice_pitch: int = 0

    def _fields(self, extent: tuple[int, ...], *, writable: bool) -> _core._Region:
        layout = self.offset, self.row_pitch, self.slice_pitch
        if isinstance(self.memory, Buffer):
            return self.memory, None, *layout
        if not isinstance(self.memory, np.ndarray):
            return None, self.memory, *layout
        array = host_array(self.memory, "the region's array", writable=writable)
        width, rows, slices = extent
        row_pitch = self.row_pitch or width
        end = self.offset + (slices - 1) * (self.slice_pitch or row_pitch * rows) + (rows - 1) * row_pitch + width
        if 0 not in extent and end > array.nbytes:
            raise OutOfRangeError(f"the box ends at byte {end}, but the array has {array.nbytes}")
        return None, _core.address_of(array), *layout


def _require_regions(*ends: object) -> None:
    for end in ends:
        if not isinstance(end, Region):
            raise TypeError(f"a box lies in a pka.Region, not in a {type(end).__name__}; pass pka.Region(memory)")


def _extent(extent: Sequence[int]) -> tuple[int, ...]:
    sizes = to_shape(extent)
    if not 1 <= len(sizes) <= 3:
        raise InvalidValueError(f"the extent is {sizes}, but must be (width in bytes[, rows[, slices]])")
    return (*sizes, 1, 1)[:3]


def _queue(queue: Queue | None, blocking: bool, destination: Region, *sources: Region) -> Queue:
    buffers = [region.memory for region in (destination, *sources) if isinstance(region.memory, Buffer)]
    if isinstance(destination.memory, Buffer):
        queue = destination.memory._writing_queue(queue, *buffers[1:])
    elif buffers:
        queue = queue_for(buffers[0].device, queue, *buffers)
    elif queue is None:
        raise InvalidValueError("no buffer tells the device, so the call needs a queue")
    else:
        require_queue(queue)
    if blocking:
        queue._wait_before("a blocking transfer, such as one with a NumPy array,")
    else:
        wait_before_cross_backend_copy(queue, *buffers)
    return queue


def _copy(copy: Callable[[], None], queue: Queue, addresses: Sequence[int]) -> None:
    """Memory that is not in a buffer may be pageable, and a copy of that waits for the queue's earlier work."""
    may_wait = False
    with contextlib.suppress(Error):  # the queue is being captured, or has failed, which the copy itself reports
        may_wait = not all(_is_in_buffer(each, queue) for each in addresses) and not queue.done()
    if may_wait:
        queue._call_interruptibly(copy)
    else:
        copy()


def _is_in_buffer(address: int, queue: Queue) -> bool:
    try:
        _core.pkaBufferFromPointer(queue.device, address)
    except Error:
        return False
    return True


def _finish(queue: Queue, blocking: bool) -> None:
    if blocking:
        queue._after_wait()
    else:
        queue._finish_call()


def _pattern(pattern: bytes | np.generic) -> bytes:
    if not isinstance(pattern, bytes | np.generic):
        raise TypeError(f"a pattern is bytes or a NumPy scalar, since a {type(pattern).__name__} has no fixed size")
    return pattern.tobytes() if isinstance(pattern, np.generic) else pattern


def copy_box(
    dst: Region, src: Region, extent: Sequence[int], *, queue: Queue | None = None, blocking: bool = False
) -> None:
    """Copies (width in bytes, rows, slices). With a NumPy array at either end it waits for the copy."""
    _require_regions(dst, src)
    sizes = _extent(extent)
    blocking = blocking or isinstance(dst.memory, np.ndarray) or isinstance(src.memory, np.ndarray)
    ends = dst._fields(sizes, writable=True), src._fields(sizes, writable=False)
    queue = _queue(queue, blocking, dst, src)
    copy = TransferFlag.BLOCKING if blocking else 0, *ends, sizes
    _copy(lambda: _core.pkaMemoryCopyBox(copy, queue), queue, [end[1] for end in ends if end[1] is not None])
    _finish(queue, blocking)


def fill_box(
    dst: Region,
    extent: Sequence[int],
    pattern: bytes | np.generic,
    *,
    queue: Queue | None = None,
    blocking: bool = False,
) -> None:
    """Repeats a pattern of 1 to 16 bytes along each row of (width in bytes, rows, slices)."""
    _require_regions(dst)
    if isinstance(dst.memory, np.ndarray):
        raise InvalidValueError("a device cannot fill a NumPy array; assign to it, or use pka.Buffer.register")
    sizes = _extent(extent)
    fill = TransferFlag.BLOCKING if blocking else 0, dst._fields(sizes, writable=True), sizes, _pattern(pattern)
    queue = _queue(queue, blocking, dst)
    _core.pkaMemoryFillBox(fill, queue)
    _finish(queue, blocking)


def copy_memory(dst: int, src: int, nbytes: int, *, queue: Queue) -> None:
    """Copies between two addresses, whose memory must stay valid until the copy has finished."""
    _copy(lambda: _core.pkaMemoryCopy(dst, src, nbytes, queue), require_queue(queue), [dst, src])
    queue._finish_call()


def fill_memory(dst: int, nbytes: int, pattern: bytes | np.generic, *, queue: Queue) -> None:
    """Repeats a pattern of 1 to 16 bytes at an address that kernels can write."""
    data = _pattern(pattern)
    _core.pkaMemoryFill(dst, nbytes, _core.address_of(data), len(data), require_queue(queue))
    queue._finish_call()


def advise_memory(address: int, nbytes: int, advice: Advice, *, queue: Queue) -> None:
    """Tells the driver how a range of managed memory will be used, which changes only speed."""
    _core.pkaMemoryAdvise(address, nbytes, advice, require_queue(queue))
    queue._finish_call()

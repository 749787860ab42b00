"""Wraps the streams of other libraries in queues."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator
from typing import Any

from .._devices.device import Device
from .queue import Queue, native_stream
from .work_tracker import PER_THREAD_STREAM

_MOST_KEPT_STREAMS = 64  # streams for each device


@contextlib.contextmanager
def borrow(device: Device, stream: int) -> Iterator[Queue]:
    """Gives a queue on the stream, for the length of the block.

    libpka may record an event on an imported stream at any time, so the stream must outlive its queue. The queue is
    therefore kept for later calls only if the stream is known to stay alive.
    """
    stream = native_stream(device, stream)
    queue = next((known for known in device._streams if known._stream == stream), None)
    if queue is not None:
        yield queue
        return
    owner = _owner(device, stream)
    queue = Queue.from_native(device, stream if owner is None else owner)
    queue._chosen_by_pka = True
    if owner is not None or stream == 0:
        device._streams.insert(0, queue)
        del device._streams[_MOST_KEPT_STREAMS:]
        yield queue
    else:
        with queue:
            yield queue


def _owner(device: Device, stream: int) -> Any:
    """If PyTorch or CuPy created the stream and has it as its current one, returns an object that keeps it alive."""
    if stream in (0, PER_THREAD_STREAM):
        return None
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    if torch is not None and torch.cuda.is_initialized():
        # PyTorch never destroys the streams of its pool. For a stream that it only wraps, the id is the handle.
        current = torch.cuda.current_stream(device._dlpack_id)
        if current.cuda_stream == stream and current.stream_id != stream:
            return current
    if cupy is not None:
        current = cupy.cuda.get_current_stream()
        is_own = type(current) is cupy.cuda.Stream and getattr(current, "_foreign_stream_ref", None) is None
        if is_own and current.ptr == stream:
            return current
    return None

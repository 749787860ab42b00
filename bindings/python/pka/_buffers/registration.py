"""Host memory that is pinned in place."""

import contextlib
import functools
from typing import Any

from numpy.typing import NDArray

from .._base import _core
from .._base.errors import Error
from .._devices import waits
from .._devices.device import Device, devices_in_use


class Registration:
    """Pins an array, and keeps it alive until it is unpinned and no device uses it any more."""

    def __init__(self, device: Device, array: NDArray[Any]) -> None:
        self.buffer = _core.BufferBase(_core.pkaBufferRegister(device, _core.address_of(array), array.nbytes), None)
        # _end cannot wait inside a host function, after Ctrl-C, or at exit. This buffer keeps the array alive then.
        holder = device._buffer_that_holds(array)
        self._end = _core.Finalizer(functools.partial(_end, self.buffer, holder))


def _end(buffer: _core.BufferBase, holder: _core.BufferBase) -> None:
    with holder, contextlib.suppress(Error):
        buffer.close()
        # A queue of any device may still be copying the array. trim_memory would not wait for that: the view or launch
        # that held this registration still has a handle to the memory, and closes it only after this returns.
        for device in devices_in_use():
            waits.for_device(device)

"""Host memory that is pinned in place."""

from typing import Any

from numpy.typing import NDArray

from . import _core
from ._device import Device, devices_in_use
from ._dtypes import address_of
from ._errors import Error

_still_in_use: list[NDArray[Any]] = []


class Registration:
    """Keeps an array until every device is done with it and it is unpinned."""

    def __init__(self, device: Device, array: NDArray[Any]) -> None:
        self.buffer = _core.BufferBase(_core.pkaBufferRegister(device, address_of(array), array.nbytes), None)
        self._array = array

    def __del__(self) -> None:
        if not hasattr(self, "buffer"):
            return
        self.buffer.close()
        try:
            # Any device's queue may be copying it. trim_memory would not wait, since the view or the launch that held
            # this object lets go of its own handle only afterwards.
            for device in devices_in_use():
                device.synchronize()
        except Error:  # as in a host function, which cannot wait; a leak is better than work on freed memory
            _still_in_use.append(self._array)

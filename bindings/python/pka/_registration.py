"""Host memory that is pinned in place."""

import contextlib
import functools
from typing import Any

from numpy.typing import NDArray

from . import _core, _waits
from ._device import Device, devices_in_use
from ._errors import Error


class Registration:
    """Keeps an array until every device is done with it and it is unpinned."""

    def __init__(self, device: Device, array: NDArray[Any]) -> None:
        self.buffer = _core.BufferBase(_core.pkaBufferRegister(device, _core.address_of(array), array.nbytes), None)
        # This keeps the array where the wait below cannot: in a host function, after Ctrl-C, and at exit.
        keeper = device._keeper_of(array)
        self._end = _core.Finalizer(functools.partial(_end, self.buffer, keeper))


def _end(buffer: _core.BufferBase, keeper: _core.BufferBase) -> None:
    with keeper, contextlib.suppress(Error):
        buffer.close()
        # Any device's queue may be copying it. trim_memory would not wait, since the view or the launch that held the
        # registration lets go of its own handle only afterwards.
        for device in devices_in_use():
            _waits.for_device(device)

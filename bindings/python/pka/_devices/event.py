"""Events."""

from __future__ import annotations

from typing import Any

from .._base import _core
from .._base.enums import EventFlag
from . import host_functions, waits
from .device import Device


class Event(_core.Object):
    """A point in a queue, for Queue.record and Queue.wait. One that was never recorded is complete."""

    # Those of the queue, when the event was last recorded.
    _host_function_logs: host_functions.HostFunctionLogs = frozenset()
    _captured: Any = None  # a weak reference to the CapturedWork, if the latest record was captured

    def __init__(self, device: Device, *, timing: bool = True) -> None:
        super().__init__(_core.Kind.EVENT, _core.pkaEventCreate(device, 0 if timing else EventFlag.NO_TIMING))
        self._device = device

    @staticmethod
    def from_native(device: Device, event: int) -> Event:
        """Wraps another library's event, which must live until close()."""
        self = Event.__new__(Event)
        _core.Object.__init__(self, _core.Kind.EVENT, _core.pkaEventImport(device, event))
        self._device = device
        return self

    @property
    def native(self) -> int:
        return _core.pkaEventGetNative(self)

    def done(self) -> bool:
        return _core.pkaEventQuery(self)

    def synchronize(self) -> None:
        waits.for_event(self._device, self)
        host_functions.raise_from(self._host_function_logs)

    def milliseconds_since(self, start: Event) -> float:
        """Waits for both events, and returns the time between them on the device's clock."""
        if not isinstance(start, Event):
            raise TypeError(f"expected a pka.Event, not {type(start).__name__}")
        start.synchronize()
        self.synchronize()
        return _core.pkaEventGetElapsedTime(start, self)

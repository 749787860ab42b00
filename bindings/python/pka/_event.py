"""Events."""

from __future__ import annotations

from . import _core, _host_functions, _waits
from ._device import Device
from ._enums import EventFlag


class Event(_core.Object):
    """A point in a queue, for Queue.record and Queue.wait. One that was never recorded is complete."""

    _call_logs: _host_functions.CallLogs = frozenset()  # as they were at the latest record

    def __init__(self, device: Device, *, timing: bool = True) -> None:
        super().__init__(_core.Kind.EVENT, _core.pkaEventCreate(device, 0 if timing else EventFlag.NO_TIMING))
        self._device = device

    @staticmethod
    def from_native(device: Device, event: int) -> Event:
        """Borrows another library's event, until close()."""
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
        _waits.for_event(self._device, self)
        _host_functions.raise_from(self._call_logs)

    def milliseconds_since(self, start: Event) -> float:
        """Device time. Waits for both events."""
        if not isinstance(start, Event):
            raise TypeError(f"expected a pka.Event, not {type(start).__name__}")
        start.synchronize()
        self.synchronize()
        return _core.pkaEventGetElapsedTime(start, self)

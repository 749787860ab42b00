"""Captured work."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _core
from ._device import Device
from ._errors import InvalidValueError, OutOfRangeError
from ._host_functions import HostFunction

if TYPE_CHECKING:
    from ._buffer import Buffer
    from ._kernel import Kernel
    from ._queue import Queue


class Graph(_core.Object):
    """What Queue.capture recorded. It holds snapshots of the arguments, and keeps its modules and buffers alive."""

    def __init__(self, device: Device) -> None:
        super().__init__(_core.Kind.GRAPH, 0)
        self.device = device
        self._kernels: list[Kernel] = []  # one for each launch
        self._functions: list[HostFunction] = []  # to which pka holds no reference
        # Views of its own: of what was captured, by handle, and of what set_arg put in, by place.
        self._buffers: dict[int | tuple[int, int], Buffer] = {}

    @property
    def launch_count(self) -> int:
        """Kernel launches are numbered from 0, in the order of their capture."""
        return _core.pkaGraphGetLaunchCount(self)

    def set_arg(self, launch: int, index: int, value: Any) -> None:
        """Replaces one argument of one launch for later submits."""
        if not 0 <= launch < self.launch_count:
            raise OutOfRangeError(f"there is no launch {launch}: the graph has {self.launch_count}")
        kernel = self._kernels[launch]
        kernel._parameters.check_index(index)
        value = kernel._lasting_argument(index, value)
        if isinstance(value, _core.BufferBase) and value._read_only and kernel._parameters.rule(index).guards_read_only:
            raise InvalidValueError(
                f"{kernel._parameters.describe(index)} is read-only, and a finished graph cannot check that the kernel "
                "only reads it; declare the parameter const, pass buffer.copy(), or capture the launch with it"
            )
        _core.pkaGraphSetArg(self, launch, kernel, index, value)
        self._buffers.pop((launch, index), None)
        if isinstance(value, _core.BufferBase):
            self._buffers[launch, index] = value.view()  # type: ignore[attr-defined]

    def submit(self, queue: Queue | None = None) -> None:
        """Enqueues the work on any queue of the same device."""
        from ._queue import queue_for

        queue = queue_for(self.device, queue, *self._buffers.values())
        if self._functions:
            with queue._running(self._functions):
                _core.pkaGraphSubmit(self, queue, () if queue._capturing else tuple(self._functions))
        else:
            _core.pkaGraphSubmit(self, queue, ())
            queue._finish_call()
        if queue._graph is not None:
            queue._graph._kernels += self._kernels

    def close(self) -> None:
        """Destroys the graph. What was submitted still runs."""
        super().close()
        self._kernels, self._functions, self._buffers = [], [], {}

    def _keep(self, buffer: Buffer) -> None:
        if buffer.handle not in self._buffers:
            self._buffers[buffer.handle] = buffer.view()

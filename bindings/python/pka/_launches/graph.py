"""Graphs: captured work that can be submitted again and again."""

from __future__ import annotations

from typing import Any

from .._base import _core
from .._base.errors import InvalidValueError, OutOfRangeError
from .._buffers.buffer import Buffer
from .._devices.device import Device
from .._devices.host_functions import HostFunction
from .._queues.captures import CapturedWork
from .._queues.queue import Queue, queue_for
from .kernel import Kernel


class Graph(_core.Object):
    """What Queue.capture recorded. It holds copies of the arguments, and keeps its modules and buffers alive."""

    def __init__(self, device: Device, work: CapturedWork) -> None:
        super().__init__(_core.Kind.GRAPH, 0)  # the handle comes when the capture ends
        self.device = device
        self._keep(work)

    def _keep(self, work: CapturedWork) -> None:
        self._work = work
        self._set_buffers: dict[tuple[int, int], Buffer] = {}  # views of what set_arg put at each (launch, argument)
        self._contents: tuple[list[Buffer], tuple[HostFunction, ...]] | None = None  # listed by the first submit

    @property
    def launch_count(self) -> int:
        """The number of kernel launches. They are numbered from 0, in the order in which they were captured."""
        return _core.pkaGraphGetLaunchCount(self)

    def set_arg(self, launch: int, index: int, value: Any) -> None:
        """Replaces one argument of one launch for later submits."""
        if not 0 <= launch < self.launch_count:
            raise OutOfRangeError(f"there is no launch {launch}: the graph has {self.launch_count}")
        kernel: Kernel = self._work.kernel_of(launch)
        kernel._parameters.check_index(index)
        value = kernel._argument_for_later(index, value)
        if isinstance(value, Buffer) and value._read_only and kernel._parameters.rule(index).checks_read_only:
            raise InvalidValueError(
                f"{kernel._parameters.describe(index)} is read-only, and a finished graph cannot check that the kernel "
                "only reads it; declare the parameter const, pass buffer.copy(), or capture the launch with it"
            )
        _core.pkaGraphSetArg(self, launch, kernel, index, value)
        self._set_buffers.pop((launch, index), None)
        if isinstance(value, Buffer):
            self._set_buffers[launch, index] = value.view()

    def submit(self, queue: Queue | None = None) -> None:
        """Enqueues the work on any queue of the same device."""
        chosen = queue_for(self.device, queue, *self._set_buffers.values())
        if chosen._captured is not None:
            _core.pkaGraphSubmit(self, chosen, ())
            chosen._captured.add_graph(self._work)
            return
        if self._contents is None and self.handle:  # there is no handle while the capture is still open
            self._contents = self._work.all_buffers(), self._work.all_functions()
        buffers, functions = self._contents or ([], ())
        queue_for(self.device, chosen, *buffers)
        if functions:
            with chosen._submitting(functions):
                chosen._launch(lambda: _core.pkaGraphSubmit(self, chosen, functions))
        else:
            chosen._launch(lambda: _core.pkaGraphSubmit(self, chosen, ()))
            chosen._finish_call()

    def close(self) -> None:
        """Destroys the graph. What was submitted still runs."""
        super().close()
        self._keep(CapturedWork())


Queue._graph_class = Graph

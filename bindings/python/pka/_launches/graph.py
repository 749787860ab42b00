"""Graphs: captured work that can be submitted again and again."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .._base import _core
from .._base.enums import GraphString, UpdateFlag
from .._base.errors import InvalidValueError, OutOfRangeError
from .._buffers.buffer import Buffer
from .._devices.device import Device
from .._devices.host_functions import HostFunction
from .._queues.captures import CapturedWork
from .._queues.queue import Queue, queue_for
from .kernel import Dim, Kernel, LaunchOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack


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
        self._check_index(launch)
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

    def set_config(self, launch: int, grid: Dim, block: Dim, **options: Unpack[LaunchOptions]) -> None:
        """Replaces the grid, the block and all options of one launch. An option left out gets its default."""
        self._check_index(launch)
        _core.pkaGraphSetConfig(self, launch, (grid, block, options))

    def _check_index(self, launch: int) -> None:
        if not 0 <= launch < self.launch_count:
            raise OutOfRangeError(f"there is no launch {launch}: the graph has {self.launch_count}")

    def update(self, source: Graph, *, same_shape: bool = False) -> None:
        """Replaces the work by a snapshot of another graph, in place if both captured the same kinds of calls.

        With `same_shape`, any other source raises InvalidValueError.
        """
        if not isinstance(source, Graph):
            raise TypeError(f"expected a pka.Graph, not {type(source).__name__}")
        _core.pkaGraphUpdate(self, source, UpdateFlag.SAME_SHAPE if same_shape else 0)
        set_buffers = dict(source._set_buffers)
        self._keep(source._work)
        self._set_buffers = set_buffers

    def dot(self) -> str:
        """Returns a drawing of the commands and their order, in Graphviz's DOT language."""
        return _core.pkaGraphGetString(self, GraphString.DOT)

    def submit(self, queue: Queue | None = None) -> None:
        """Enqueues the work on any queue of the same device."""
        chosen = queue_for(self.device, queue, *self._set_buffers.values())
        if (outer := chosen._captured) is not None:
            with outer.order:
                _core.pkaGraphSubmit(self, chosen, ())
                outer.add_graph(self._work)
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

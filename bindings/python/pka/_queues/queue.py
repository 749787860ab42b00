"""Queues: order, host functions and capture."""

from __future__ import annotations

import contextlib
import os
import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Protocol

from .._base import _core
from .._base.enums import CaptureFlag, QueueFlag
from .._base.errors import Error, InvalidStateError, InvalidValueError
from .._devices import host_functions, waits
from .._devices.device import DLPACK_CUDA, Device, device_of
from .._devices.event import Event
from .._devices.host_functions import HostFunction, HostFunctionLog
from . import captures
from .captures import CapturedWork
from .work_tracker import PER_THREAD_STREAM, WorkTracker

if TYPE_CHECKING:  # for the type that Queue.capture yields
    from .._launches.graph import Graph

LEGACY_STREAM = 1  # CUDA's other name for stream 0

_PRIORITIES = {"normal": 0, "high": QueueFlag.HIGH_PRIORITY, "low": QueueFlag.LOW_PRIORITY}
_LAUNCHES_WAIT = os.environ.get("PKA_LAUNCH_BLOCKING", "").strip("0 ") != ""


class DeviceMemory(Protocol):
    """What this layer needs to know of a Buffer."""

    device: Device


class Queue(_core.QueueBase):
    """Work on one device, run in order. With `blocking`, every call returns only when its work has finished.

    A `batched` queue holds launches back briefly, to submit those that repeat as one native graph.
    """

    device: Device
    _tracker: WorkTracker
    _graph_class: ClassVar[type[Graph]]  # set by the module that defines Graph, which is in a higher layer
    _captured: CapturedWork | None = None  # set during a capture
    _stream_owner: object = None
    _host_function_log: HostFunctionLog | None = None

    def __init__(
        self,
        device: Device,
        *,
        blocking: bool = False,
        priority: Literal["normal", "high", "low"] = "normal",
        batched: bool = False,
    ) -> None:
        if priority not in _PRIORITIES:
            raise InvalidValueError(f'the priority is {priority!r}, but must be "normal", "high" or "low"')
        flags = _PRIORITIES[priority] | (QueueFlag.BATCHED if batched else 0)
        self._open(_core.pkaQueueCreate(device, flags), None, blocking=blocking)

    @staticmethod
    def from_native(device: Device, stream: Any, *, blocking: bool = False) -> Queue:
        """Borrows a stream: its handle as an int, or a stream object of PyTorch, CuPy or cuda.core, which is kept."""
        native = native_stream(device, stream)
        self = Queue.__new__(Queue)
        self._open(_core.pkaQueueImport(device, native, 0), native, blocking=blocking)
        self._stream_owner = stream
        return self

    def _open(self, handle: int, stream: int | None, *, blocking: bool) -> None:
        super().__init__(handle)
        self.device = device_of(_core.pkaQueueGetDevice(handle))
        self._stream, self._blocking = stream, bool(blocking)
        self._launches_wait = _LAUNCHES_WAIT
        self._tracker = WorkTracker(self.device, handle, stream)
        self.device._open_queues.add(handle)

    def close(self) -> None:
        """Destroys the queue. Submitted work still runs, and a borrowed stream is never touched again."""
        if self.handle and self._touched_buffers:
            self._tracker.detach()
        if self.handle:
            self.device._closed_queues += 1
            self.device._open_queues.discard(self.handle)
        super().close()
        self._stream_owner = None
        if self._captured is not None and self._captured.queues[0] is self:
            _release_queues(self._captured)

    def __del__(self) -> None:
        if hasattr(self, "device"):  # else it was never opened
            self.close()

    @property
    def native(self) -> int:
        """The vendor's handle for the stream or queue. Do not destroy it."""
        return _core.pkaQueueGetNative(self)

    def __cuda_stream__(self) -> tuple[int, int]:
        if self.device._dlpack_type != DLPACK_CUDA:
            raise InvalidValueError(f"a queue on {self.device.selector} is not a CUDA stream")
        return 0, self.native

    @property
    def capturing(self) -> bool:
        """Whether the queue began a capture that is still open, or has become a branch of one."""
        return _core.pkaQueueGetCapture(self) != 0

    def done(self) -> bool:
        return _core.pkaQueueQuery(self)

    def synchronize(self) -> None:
        """Waits for the work so far. Like every wait, it raises the exception of any host function in that work."""
        self._wait()
        self._after_wait()

    def record(self, event: Event | None = None) -> Event:
        """Records `event`, or a new one, after the work so far."""
        event = Event(self.device) if event is None else event
        _core.pkaEventRecord(event, self)
        event._captured = None if self._captured is None else weakref.ref(self._captured)
        event._host_function_logs = self._tracker.host_function_logs
        self._finish_call()
        return event

    def wait(self, other: Event | Queue) -> None:
        """Makes later work wait for an event's latest record, or for another queue's work so far."""
        event = other.record(Event(other.device, timing=False)) if isinstance(other, Queue) else other
        work = event._captured() if isinstance(event, Event) and event._captured else None
        if work is not None and not self._capturing:
            self._enter_capture(work, lambda: _core.pkaQueueWaitEvent(self, event))
        else:
            _core.pkaQueueWaitEvent(self, event)
        if isinstance(event, Event):
            self._tracker.add_logs(event._host_function_logs)
        self._finish_call()

    def call(
        self, function: Callable[..., object], *args: object, on_error: Callable[[Error], object] | None = None
    ) -> None:
        """Calls `function(*args)` on another thread, after the work before it and ahead of the work after it.

        If the queue has failed, `on_error` is called instead. The only pka call that either may make is close(). If one
        raises an exception, later work still runs, and the next wait for this queue's work raises that exception. If no
        wait follows, it is printed at exit.
        """
        if not callable(function):
            raise TypeError(f"a host function must be callable, which {type(function).__name__} is not")

        host_function = HostFunction(function, args, on_error)
        with self._submitting([host_function]):
            _core.pkaLaunchHostFunction(host_function, self)

    @contextlib.contextmanager
    def capture(self, *, branches: bool = False, lazy: bool = False) -> Iterator[Graph]:
        """Records the work that the block submits, instead of running it.

        A call is recorded if it names this queue, or if it names no queue and is made by this thread on this device.
        The graph can be submitted once the block has ended. If the block raises an exception, the graph is discarded.

        With `branches`, another queue that waits for this one becomes a branch of the graph, and this queue must wait
        for it before the block ends. With `lazy`, the driver's graph is built by the first submit.
        """
        if self._capturing:
            raise InvalidStateError("the queue is already being captured; use another queue for the inner capture")
        work = CapturedWork()
        graph = self._graph_class(self.device, work)
        flags = (CaptureFlag.BRANCHES if branches else 0) | (CaptureFlag.LAZY if lazy else 0)
        try:
            self._enter_capture(
                work,
                lambda: _core.pkaQueueBeginCaptureWithFlags(self, flags) if flags else _core.pkaQueueBeginCapture(self),
            )
            with captures.receiving_calls(self):
                yield graph
        except BaseException:
            with contextlib.suppress(Error):
                graph._adopt(_core.pkaQueueEndCapture(self))
            graph.close()
            raise
        else:
            graph._adopt(_core.pkaQueueEndCapture(self))
        finally:
            _release_queues(work)

    def _enter_capture(self, work: CapturedWork, enter: Callable[[], None]) -> None:
        with work.order:
            try:
                self._tracker.detach()  # so that other queues can still wait for the work before the capture
                enter()
            except BaseException:
                self._leave_capture()
                raise
            self._captured, self._capturing = work, True
            work.queues.append(self)

    def _leave_capture(self) -> None:
        self._captured, self._capturing = None, False
        if self.handle:
            self._tracker.attach(self.handle)

    @contextlib.contextmanager
    def _submitting(self, functions: Sequence[HostFunction]) -> Iterator[None]:
        """Put this around the call that submits these host functions. It sends their exceptions to the queue's log."""
        if self._captured is not None:
            yield
            self._captured.add_functions(functions)
            return
        log = self._host_function_log = self._host_function_log or HostFunctionLog(self.device)
        for function in functions:
            function.expect_run(log)
        self._tracker.add_logs(frozenset([log]))
        try:
            yield
        except Error:
            for function in functions:
                function.cancel_run()
            raise
        self._finish_call()

    def _wait(self) -> None:
        waits.for_queue(self.device, self.handle)

    def _wait_before(self, action: str) -> None:
        """Waits ahead of a call that would otherwise wait inside libpka, where Ctrl-C cannot interrupt it."""
        self._refuse_capture(action)
        self._wait()

    def _launch(self, launch: Callable[[], None], kernel: object = None) -> None:
        """Makes a call that launches `kernel`, or a graph. With PKA_LAUNCH_BLOCKING, libpka waits inside that call."""
        if (work := self._captured) is not None:
            with work.order:
                launch()
                work.add_launch(kernel)
        elif self._launches_wait:
            self._call_interruptibly(launch)
        else:
            launch()

    def _call_interruptibly(self, call: Callable[[], None]) -> None:
        """Makes a call that may wait for the queue inside libpka."""
        if self._capturing or self._stream == PER_THREAD_STREAM:  # that is another stream on another thread
            call()
        else:
            waits.interruptibly(call)

    def _refuse_capture(self, action: str) -> None:
        if self._capturing:
            raise InvalidStateError(
                f"{action} cannot be captured; do it before or after the capture, or name a queue that is not being "
                "captured. A copy to or from a pinned buffer can be captured"
            )

    def _after_wait(self) -> None:
        _core.collect_released()
        host_functions.raise_from(self._tracker.host_function_logs)

    def _finish_call(self) -> None:
        """Every call that submits work ends with this, which makes a blocking queue wait."""
        if self._blocking and not self._capturing:
            with contextlib.suppress(InvalidStateError):  # another library is capturing the stream
                self._wait()
            self._after_wait()

    def _keep_for_graph(self, buffer: DeviceMemory) -> None:
        """The extension calls this for each buffer that captured work uses."""
        if self._captured is None:
            raise InvalidStateError("the capture has just ended on another thread")
        self._captured.add_buffer(buffer)

    def __repr__(self) -> str:
        return f"<pka.Queue on {self.device.selector}>" if self.handle else "<pka.Queue, closed>"


Device._queue_class = Queue


def _release_queues(work: CapturedWork) -> None:
    with work.order:
        queues, work.queues = work.queues, []
        for queue in queues:
            queue._leave_capture()


def native_stream(device: Device, stream: Any) -> int:
    """Returns a stream's handle. Both of CUDA's names for the default stream give 0."""
    if hasattr(stream, "__cuda_stream__"):
        stream = stream.__cuda_stream__()[1]
    elif not isinstance(stream, int):
        stream = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    if not isinstance(stream, int):
        raise TypeError(f"a stream is an int or an object with __cuda_stream__, which {type(stream).__name__} is not")
    return 0 if stream == LEGACY_STREAM and device._dlpack_type == DLPACK_CUDA else stream


def require_queue(queue: object) -> Queue:
    if not isinstance(queue, Queue):
        raise TypeError(f"queue is a {type(queue).__name__}; wrap another library's stream with pka.Queue.from_native")
    return queue


def queue_for(device: Device, queue: Queue | None, *buffers: DeviceMemory) -> Queue:
    """Chooses the queue for one call, and orders it after the earlier work on the call's buffers."""
    if queue is None:
        queue = _implicit_queue(device, buffers)
    else:
        require_queue(queue)
    for buffer in buffers:
        queue._use(buffer)
    return queue


def _implicit_queue(device: Device, buffers: Sequence[DeviceMemory]) -> Queue:
    queue: Queue | None = captures.queue_on(device)
    if queue is not None:
        return queue
    for buffer in buffers:
        if buffer.device is not device and captures.queue_on(buffer.device):
            raise InvalidStateError(
                f"this call would run on {device.selector} at once, but uses a buffer of {buffer.device.selector}, "
                "whose work is being captured; do it after the capture, or name its queue"
            )
    queue = device.default_queue
    if queue._capturing:
        raise InvalidStateError(
            f"another thread is capturing the default queue of {device.selector}; name a queue for this call, or "
            "capture one made by pka.Queue(device)"
        )
    return queue

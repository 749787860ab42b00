"""Queues: order, host functions and capture."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal

from . import _captures, _core, _host_functions, _waits
from ._device import DLPACK_CUDA, Device, device_of
from ._enums import QueueFlag
from ._errors import Error, InvalidStateError, InvalidValueError
from ._event import Event
from ._graph import Graph
from ._host_functions import CallLog, HostFunction
from ._trail import Trail

if TYPE_CHECKING:
    from ._buffer import Buffer

LEGACY_STREAM = 1  # CUDA's other name for stream 0

_PRIORITIES = {"normal": 0, "high": QueueFlag.HIGH_PRIORITY, "low": QueueFlag.LOW_PRIORITY}


class Queue(_core.QueueBase):
    """Work on one device, run in order. With `blocking`, every call returns only when its work has finished."""

    device: Device
    _trail: Trail
    _graph: Graph | None = None  # the one being captured
    _stream_owner: object = None
    _call_log: CallLog | None = None

    def __init__(
        self, device: Device, *, blocking: bool = False, priority: Literal["normal", "high", "low"] = "normal"
    ) -> None:
        if priority not in _PRIORITIES:
            raise InvalidValueError(f'the priority is {priority!r}, but must be "normal", "high" or "low"')
        self._open(_core.pkaQueueCreate(device, _PRIORITIES[priority]), None, blocking=blocking)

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
        self._trail = Trail(self.device, handle, stream)
        self.device._open_queues.add(handle)

    def close(self) -> None:
        """Destroys the queue. Submitted work still runs, and a borrowed stream is never touched again."""
        if self.handle and self._touched_buffers:
            self._trail.end()
        if self.handle:
            self.device._closed_queues += 1
            self.device._open_queues.discard(self.handle)
        super().close()
        self._stream_owner = None

    def __del__(self) -> None:
        if hasattr(self, "device"):  # else it was never opened
            self.close()

    @property
    def native(self) -> int:
        """The vendor's stream or queue, which stays pka's."""
        return _core.pkaQueueGetNative(self)

    def __cuda_stream__(self) -> tuple[int, int]:
        if self.device._dlpack_type != DLPACK_CUDA:
            raise InvalidValueError(f"a queue on {self.device.selector} is not a CUDA stream")
        return 0, self.native

    def done(self) -> bool:
        return _core.pkaQueueQuery(self)

    def synchronize(self) -> None:
        """Waits for the work so far. Like every wait, it raises what a host function before it has raised."""
        self._wait()
        self._after_wait()

    def record(self, event: Event | None = None) -> Event:
        """Records `event`, or a new one, after the work so far."""
        event = Event(self.device) if event is None else event
        _core.pkaEventRecord(event, self)
        event._call_logs = self._trail.call_logs
        self._finish_call()
        return event

    def wait(self, other: Event | Queue) -> None:
        """Makes later work wait for an event's latest record, or for another queue's work so far."""
        event = other.record(Event(other.device, timing=False)) if isinstance(other, Queue) else other
        _core.pkaQueueWaitEvent(self, event)
        if isinstance(event, Event):
            self._trail.follow(event._call_logs)
        self._finish_call()

    def call(
        self, function: Callable[..., object], *args: object, on_error: Callable[[Error], object] | None = None
    ) -> None:
        """Calls `function(*args)` on another thread, after the work before it and ahead of the work after it.

        If the queue has failed, `on_error` is called instead. Neither may do anything with pka but close objects. What
        they raise is raised by the next wait for this queue's work, or else shown at exit. Later work still runs.
        """
        if not callable(function):
            raise TypeError(f"a host function must be callable, which {type(function).__name__} is not")

        host_function = HostFunction(function, args, on_error)
        with self._running([host_function]):
            _core.pkaLaunchHostFunction(host_function, self)

    @contextlib.contextmanager
    def capture(self) -> Iterator[Graph]:
        """Records the work that the block submits, instead of running it.

        That is the work for this queue, and this thread's work on the same device that names no queue. The graph can be
        submitted once the block has ended. An exception drops the capture.
        """
        if self._capturing:
            raise InvalidStateError("the queue is already being captured; use another queue for the inner capture")
        graph = Graph(self.device)
        try:
            self._trail.end()  # so that other queues can still wait for the work before the capture
            _core.pkaQueueBeginCapture(self)
            self._graph, self._capturing = graph, True
            with _captures.receiving_calls(self):
                yield graph
        except BaseException:
            with contextlib.suppress(Error):
                graph._adopt(_core.pkaQueueEndCapture(self))
            graph.close()
            raise
        else:
            graph._adopt(_core.pkaQueueEndCapture(self))
        finally:
            self._graph, self._capturing = None, False
            if self.handle:
                self._trail.resume(self.handle)

    @contextlib.contextmanager
    def _running(self, functions: Sequence[HostFunction]) -> Iterator[None]:
        """Around a call that submits these host functions."""
        if self._graph is not None:
            yield
            self._graph._functions += functions
            return
        log = self._call_log = self._call_log or CallLog(self.device)
        for function in functions:
            function.expect_run(log)
        self._trail.follow(frozenset([log]))
        try:
            yield
        except Error:
            for function in functions:
                function.cancel_run()
            raise
        self._finish_call()

    def _wait(self) -> None:
        _waits.for_queue(self.device, self.handle)

    def _wait_before(self, action: str) -> None:
        """Does the waiting of a call that would block inside pka, where Ctrl-C cannot interrupt it."""
        self._refuse_capture(action)
        self._wait()

    def _refuse_capture(self, action: str) -> None:
        if self._capturing:
            raise InvalidStateError(
                f"{action} cannot be captured; do it before or after the capture, or name a queue that is not being "
                "captured. A copy to or from a pinned buffer can be captured"
            )

    def _after_wait(self) -> None:
        _core.collect_released()
        _host_functions.raise_from(self._trail.call_logs)

    def _finish_call(self) -> None:
        """The end of every call that submits work."""
        if self._blocking and not self._capturing:
            with contextlib.suppress(InvalidStateError):  # another library is capturing the stream
                self._wait()
            self._after_wait()

    def _keep(self, buffer: Buffer) -> None:
        if self._graph is None:
            raise InvalidStateError("the capture has just ended on another thread")
        self._graph._keep(buffer)

    def __repr__(self) -> str:
        return f"<pka.Queue on {self.device.selector}>" if self.handle else "<pka.Queue, closed>"


def native_stream(device: Device, stream: Any) -> int:
    """A stream's handle, with one value for the default stream."""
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


def queue_for(device: Device, queue: Queue | None, *buffers: Buffer) -> Queue:
    """The queue of one call, ready to use its buffers."""
    if queue is None:
        queue = _implicit_queue(device, buffers)
    else:
        require_queue(queue)
    for buffer in buffers:
        queue._use(buffer)
    return queue


def _implicit_queue(device: Device, buffers: Sequence[Buffer]) -> Queue:
    queue: Queue | None = _captures.queue_on(device)
    if queue is not None:
        return queue
    for buffer in buffers:
        if buffer.device is not device and _captures.queue_on(buffer.device):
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

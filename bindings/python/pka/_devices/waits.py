"""Waits that Ctrl-C can interrupt.

Python runs signal handlers on its main thread, and never during a call into C. So the main thread must not block inside
libpka. It polls for a moment, which is all that a short wait needs, and then lets another thread block in its place.
"""

from __future__ import annotations

import atexit
import os
import sys
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, TypeVar

from .._base import _core
from .._base.enums import EventFlag
from .._base.errors import InvalidHandleError, InvalidStateError

_T = TypeVar("_T")

# How many microseconds to poll, and whether to yield the core between polls. A GPU's own driver would keep the core
# busy too, but kernels on a CPU need it.
POLLING_FOR_GPU = 2000, False
POLLING_FOR_CPU = 1000, True
_MOST_POLLED_QUEUES = 8
# The system may deliver a signal to another thread, which does not wake the main thread. So that checks this often.
_SECONDS_BETWEEN_SIGNAL_CHECKS = 0.05


def for_queue(device: _core.DeviceBase, queue: int) -> None:
    if not _can_be_interrupted():
        _core.pkaQueueSynchronize(queue)
    elif not _core.wait_briefly_for_queue(queue, *device._polling):
        # The other thread waits for an event and not for the queue. CUDA's per-thread stream would be another stream
        # there. And a queue reports some failures only once, so a wait that Ctrl-C has abandoned would lose them.
        event = _core.Object(_core.Kind.EVENT, _core.pkaEventCreate(device, EventFlag.NO_TIMING))
        _core.pkaEventRecord(event, queue)
        interruptibly(lambda: _core.pkaEventSynchronize(event))
        _core.wait_briefly_for_queue(queue, 0, False)


def for_event(device: _core.DeviceBase, event: _core.Object) -> None:
    if not (_can_be_interrupted() and _core.wait_briefly_for_event(event.handle, *device._polling)):
        interruptibly(lambda: _core.pkaEventSynchronize(event))


def for_device(device: _core.DeviceBase) -> None:
    # A device cannot be polled, but its queues can, unless one has been closed and may have left work running.
    closed_queues = device._closed_queues
    if _can_be_interrupted() and not closed_queues and _queues_finish_soon(device):
        _core.pkaDeviceSynchronize(device)
    else:
        interruptibly(lambda: _core.pkaDeviceSynchronize(device))
        device._closed_queues = max(device._closed_queues - closed_queues, 0)


def _queues_finish_soon(device: _core.DeviceBase) -> bool:
    try:
        return len(device._open_queues) <= _MOST_POLLED_QUEUES and all(
            _core.wait_briefly_for_queue(queue, *device._polling) for queue in tuple(device._open_queues)
        )
    except (InvalidStateError, InvalidHandleError):  # one is being captured, or has just been closed
        return False


def interruptibly(function: Callable[[], _T]) -> _T:
    """Calls a function that may block. After Ctrl-C the call goes on in the background, and keeps its objects alive."""
    if not _can_be_interrupted():
        return function()
    try:
        thread = _idle_threads.pop() if _idle_threads else _WaitThread()
    except RuntimeError:  # no thread can be started
        return function()
    return thread.call(function)


def while_compiling(function: Callable[[], _T]) -> _T:
    """Like `interruptibly`, for a call that may run a driver's compiler, which exit must not tear down under it."""

    def call() -> _T:
        finished = threading.Event()
        _compiling.add(finished)
        try:
            return function()
        finally:
            _compiling.discard(finished)
            finished.set()

    return interruptibly(call)


def ended_by_ctrl_c() -> bool:
    """At exit: whether nothing caught a KeyboardInterrupt. Python then ends by the signal, with no C exit handlers."""
    return isinstance(getattr(sys, "last_value", None), KeyboardInterrupt) and not hasattr(sys, "ps1")


@atexit.register
def _wait_for_compilers() -> None:
    for finished in () if ended_by_ctrl_c() else tuple(_compiling):
        finished.wait()


def _can_be_interrupted() -> bool:
    return threading.get_ident() == threading.main_thread().ident and not sys.is_finalizing()


class _Job:
    def __init__(self, function: Callable[[], Any]) -> None:
        self.function = function
        self.result: Any = None
        self.errors: list[BaseException] = []
        self.unfinished = threading.Lock()
        self.unfinished.acquire()


class _WaitThread:
    """A thread that makes blocking calls for the main thread, one at a time."""

    def __init__(self) -> None:
        self._jobs: SimpleQueue[_Job] = SimpleQueue()
        threading.Thread(target=self._serve, name="pka-wait", daemon=True).start()

    def call(self, function: Callable[[], _T]) -> _T:
        job = _Job(function)
        self._jobs.put(job)
        while not job.unfinished.acquire(timeout=_SECONDS_BETWEEN_SIGNAL_CHECKS):
            pass
        if job.errors:
            raise job.errors.pop()
        result: _T = job.result
        return result

    def _serve(self) -> None:
        while True:
            self._do(self._jobs.get())

    def _do(self, job: _Job) -> None:
        try:
            job.result = job.function()
        except BaseException as error:
            job.errors.append(error)
        _idle_threads.append(self)
        job.unfinished.release()


_idle_threads: list[_WaitThread] = []
_compiling: set[threading.Event] = set()
os.register_at_fork(after_in_child=_idle_threads.clear)
os.register_at_fork(after_in_child=_compiling.clear)

"""Python functions that run in a queue's order, and how their exceptions get back to the program.

A host function runs on a thread of libpka's, where nobody could catch its exception. So the exception is stored in the
log of its queue, and the next wait for work that came after the function raises it.
"""

from __future__ import annotations

import atexit
import collections
import os
import sys
import threading
from collections.abc import Callable, Iterable
from typing import TypeAlias

from .._base import _core
from .._base.errors import Error, error_for
from .waits import ended_by_ctrl_c


class HostFunctionLog:
    """For one queue: how many host functions have yet to run, and the exceptions that no wait has raised yet."""

    def __init__(self, device: _core.DeviceBase) -> None:
        self.device = device
        self.pending = 0
        self.exceptions: collections.deque[BaseException] = collections.deque()


# The logs of every queue whose host functions come before some work. A wait for that work raises their exceptions.
HostFunctionLogs: TypeAlias = frozenset[HostFunctionLog]


def merge_logs(first: HostFunctionLogs, second: HostFunctionLogs) -> HostFunctionLogs:
    """Returns the union, less the logs that have neither pending functions nor exceptions."""
    return frozenset(log for log in first | second if log.pending or log.exceptions)


class HostFunction:
    """Wraps the user's function. libpka calls it once, or, if it was captured, once for each submit of the graph."""

    def __init__(
        self, function: Callable[..., object], args: tuple[object, ...], on_error: Callable[[Error], object] | None
    ) -> None:
        self._function, self._args, self._on_error = function, args, on_error
        self._logs: collections.deque[HostFunctionLog] = collections.deque()  # one for each run to come

    def expect_run(self, log: HostFunctionLog) -> None:
        log.pending += 1
        self._logs.append(log)

    def cancel_run(self) -> None:
        if self._logs:
            self._logs.pop().pending -= 1

    def __call__(self, status: int) -> None:
        if not self._logs:  # a graph that was submitted through the C API
            return self._run(status)
        log = self._logs.popleft()
        try:
            self._run(status)
        except BaseException as exception:
            with _lock:
                log.exceptions.append(exception)
                _failed[log] = None
        log.pending -= 1

    def _run(self, status: int) -> None:
        if status == 0:
            self._function(*self._args)
        elif self._on_error:
            self._on_error(error_for(status, f"the queue failed before this call: {_core.pkaGetErrorName(status)}"))


_failed: dict[HostFunctionLog, None] = {}  # an ordered set: the logs that hold exceptions, the oldest first
_lock = threading.RLock()
os.register_at_fork(after_in_child=_failed.clear)


def raise_from(logs: HostFunctionLogs) -> None:
    """Raises the oldest exception that no wait has raised yet."""
    if _failed:
        _raise_first(log for log in list(_failed) if log in logs)


def raise_from_device(device: _core.DeviceBase) -> None:
    if _failed:
        _raise_first(log for log in list(_failed) if log.device is device)


def _raise_first(logs: Iterable[HostFunctionLog]) -> None:
    for log in logs:
        with _lock:
            exceptions = [log.exceptions.popleft()] if log.exceptions else []
            if not log.exceptions:
                _failed.pop(log, None)
        if exceptions:
            raise exceptions.pop()  # a local variable would form a cycle with the exception's traceback


class _Exit:
    """Runs the pending host functions at exit, since no thread can take the GIL once the interpreter shuts down.

    An exit handler that was registered before pka's runs after it, and may submit more. Python releases the handlers
    when all of them have run, so the last step is in __del__.
    """

    _has_begun = _may_wait = False

    def begin(self) -> None:
        self._has_begun = True
        if not ended_by_ctrl_c():
            _core.wait_for_host_functions()
            self._may_wait = True

    def __del__(self) -> None:
        if not self._has_begun:  # multiprocessing has dropped the handlers in a new child
            return
        try:
            if self._may_wait:
                _core.wait_for_host_functions()
        finally:
            _core.end_callbacks()
            _print_unraised_exceptions()


def _print_unraised_exceptions() -> None:
    for log in list(_failed):
        for exception in list(log.exceptions):
            print("pka: a host function raised an exception, and no wait followed:", file=sys.stderr)
            sys.excepthook(type(exception), exception, exception.__traceback__)


atexit.register(_Exit().begin)

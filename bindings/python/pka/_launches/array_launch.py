"""What must happen before and after a kernel whose arguments include arrays of NumPy or another library."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._base import _core
from .._base.dtypes import host_array
from .._base.element_types import UNTYPED, element_type_of, opaque
from .._base.enums import ArgType
from .._base.errors import ArgumentMismatchError, Error, InvalidValueError
from .._buffers import foreign_arrays
from .._buffers.buffer import Buffer
from .._devices.device import DLPACK_CPU, Device
from .._queues.borrowed_streams import borrow
from .._queues.queue import Queue, queue_for
from . import host_arrays
from .arguments import Untyped, typed_pointer
from .read_only import ReadOnlyCheck, overlaps, span_of
from .signature import Parameters


def is_foreign(value: object) -> bool:
    return not isinstance(value, Buffer) and foreign_arrays.is_array(value)


def refuse_arrays(values: dict[int, Any], parameters: Parameters) -> None:
    """A prepared or captured launch runs after the call has returned, when an array may have changed or gone."""
    for index, value in values.items():
        if is_foreign(array := value.value if isinstance(value, Untyped) else value):
            raise InvalidValueError(
                f"{parameters.describe(index)} is a {type(array).__name__}, but a prepared or captured launch takes "
                "buffers; use pka.Buffer.wrap or pka.Buffer.from_numpy"
            )


def resolve_untyped(untyped: Untyped, index: int, parameters: Parameters) -> Any:
    """Unwraps pka.Untyped in two cases, and otherwise returns it as it is.

    A buffer becomes a view of plain bytes, and a NumPy array that is passed for a struct becomes its contents.
    """
    value = untyped.value
    if parameters.rule(index).type != ArgType.STRUCT:
        return value.view(opaque(value.dtype)) if isinstance(value, Buffer) else untyped
    if isinstance(value, np.ndarray):
        return host_array(value, parameters.describe(index)).tobytes()
    if isinstance(value, Buffer) or is_foreign(value):
        raise ArgumentMismatchError(
            f"{parameters.describe(index)} is device memory, but the kernel takes a struct by value; for a struct that "
            f"holds only an address, pass pka.Untyped(pka.Pointer(address)){parameters.declaration(index)}"
        )
    return untyped


def read_only_checks_for(
    buffers: dict[int, Buffer], parameters: Parameters, writable: Sequence[range] = ()
) -> dict[int, ReadOnlyCheck]:
    """Returns a check for each read-only buffer that the kernel might write to, by argument index.

    Memory that is also passed as a writable buffer, or that overlaps `writable`, may change and gets no check.
    """
    exposed = {i: buffer for i, buffer in buffers.items() if buffer._read_only and parameters.rule(i).checks_read_only}
    if not exposed:
        return {}
    spans = [*writable, *(span_of(b) for i, b in buffers.items() if not b._read_only and parameters.may_write(i))]
    return {
        i: ReadOnlyCheck(b, parameters.read_only_message(i))
        for i, b in exposed.items()
        if not overlaps(span_of(b), spans)
    }


class ArrayLaunch:
    """Replaces each array in a launch's list of values by a buffer or a pointer, which the extension can pass."""

    def __init__(self, values: list[Any], parameters: Parameters, device: Device, queue: Queue | None) -> None:
        self._values, self._parameters, self._device, self._queue = values, parameters, device, queue
        self._on_host: dict[int, NDArray[Any]] = {}
        self._shared: dict[int, foreign_arrays.ForeignArray] = {}
        self._buffers = {index: value for index, value in enumerate(values) if isinstance(value, Buffer)}
        self._used_in_place: list[NDArray[Any]] = []
        for index, value in enumerate(values):
            untyped = isinstance(value, Untyped)
            array = value.value if untyped else value
            if isinstance(array, np.ndarray):
                array = np.asarray(host_array(array, parameters.describe(index)))
                self._on_host[index] = array.view(opaque(array.dtype)) if untyped else array
            elif is_foreign(array):
                self._share(index, array, untyped=untyped)
        if self._on_host and (self._shared or self._buffers):
            self._pass_aliases_in_place()

    @contextlib.contextmanager
    def ordered(self) -> Iterator[Queue]:
        """Gives the queue to launch on. The kernel waits for the arrays' libraries, and their later work for it."""
        with contextlib.ExitStack() as borrowed:
            streams = dict.fromkeys(array.stream for array in self._shared.values())
            producers = [borrowed.enter_context(borrow(self._device, each)) for each in streams if each is not None]
            # A library that names no stream has just made the default queue wait.
            on_their_stream = self._queue is None and producers and None not in streams
            queue = queue_for(self._device, producers[0] if on_their_stream else self._queue, *self._buffers.values())
            others = [producer for producer in producers if producer._stream != queue._stream]
            try:
                for producer in others:
                    queue.wait(producer)
                with self._copied(queue):
                    yield queue
                    for producer in others:
                        producer.wait(queue)
            except Error:
                raise
            except BaseException:  # a wait was interrupted, and the kernel may still be running
                self._device._keep_until_idle((self._shared, self._used_in_place))
                raise

    @contextlib.contextmanager
    def _copied(self, queue: Queue) -> Iterator[None]:
        parameters = self._parameters
        writable = [each.span for i, each in self._shared.items() if not each.read_only and parameters.may_write(i)]
        checks = read_only_checks_for(self._buffers, parameters, writable)
        for index, check in checks.items():
            check.before_launch(queue)
            self._values[index] = check.copy
        copies = host_arrays.upload(self._on_host, queue) if self._on_host else {}
        for index, copy in copies.items():
            self._values[index] = copy

        yield

        for check in checks.values():
            check.after_launch(queue)
        # A library that names no stream could use or free its array too early, unless the host waits for the kernel.
        unordered = self._used_in_place or not all(array.names_stream for array in self._shared.values())
        if copies or unordered or (checks and not queue._capturing):
            queue._wait()
            if changed := host_arrays.download(self._on_host, copies, queue, parameters.may_write):
                raise InvalidValueError(parameters.read_only_message(changed[0]))
            queue._after_wait()
        else:
            queue._finish_call()

    def _share(self, index: int, array: Any, *, untyped: bool) -> None:
        found = self._shared[index] = foreign_arrays.read(
            array, self._device, self._queue, self._parameters.describe(index)
        )
        element_type = UNTYPED if untyped else found.element_type
        if found.read_only and self._parameters.rule(index).checks_read_only:
            buffer = self._buffers[index] = self._values[index] = Buffer._of_array(found, self._device)
            buffer._element_type = element_type
        else:
            self._values[index] = typed_pointer(found.address, element_type)

    def _pass_aliases_in_place(self) -> None:
        """Passes a NumPy array by its address if another argument passes the same memory by address.

        A copy would miss the kernel's writes through that other argument, and copying it back would undo them.
        """
        spans = [array.span for array in self._shared.values() if not array.read_only]
        spans += [span_of(buffer) for buffer in self._buffers.values() if buffer.handle and not buffer._read_only]
        copied = {}
        for index, array in self._on_host.items():
            start = _core.address_of(array)
            copied[index] = range(start, start + array.nbytes)
        while aliases := [index for index, span in copied.items() if overlaps(span, spans)]:
            index, span = aliases[0], copied.pop(aliases[0])
            inside = any(other.start <= span.start and span.stop <= other.stop for other in spans)
            if not inside and self._device._dlpack_type != DLPACK_CPU:
                raise InvalidValueError(
                    f"{self._parameters.describe(index)} lies partly in another argument's memory; pass a copy of it"
                )
            array = self._on_host.pop(index)
            self._values[index] = typed_pointer(span.start, element_type_of(array.dtype))
            self._used_in_place.append(array)
            spans.append(span)

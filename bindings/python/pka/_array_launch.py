"""Launches with arrays that are not pka's: what must happen before and after the kernel."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _foreign, _host_arrays
from ._arguments import Untyped, typed_pointer
from ._buffer import Buffer
from ._device import DLPACK_CPU, Device
from ._dtypes import host_array
from ._element_types import UNTYPED, element_type_of, opaque
from ._enums import ArgType
from ._errors import ArgumentMismatchError, Error, InvalidValueError
from ._queue import Queue, queue_for
from ._read_only import Guard, overlaps, span_of
from ._signature import Parameters
from ._streams import borrow


def is_foreign(value: object) -> bool:
    return not isinstance(value, Buffer) and _foreign.is_array(value)


def refuse_arrays(values: dict[int, Any], parameters: Parameters) -> None:
    """For work that runs after the call that describes it."""
    for index, value in values.items():
        if is_foreign(array := value.value if isinstance(value, Untyped) else value):
            raise InvalidValueError(
                f"{parameters.describe(index)} is a {type(array).__name__}, but a prepared or captured launch takes "
                "buffers; use pka.Buffer.wrap or pka.Buffer.from_numpy"
            )


def resolve_untyped(untyped: Untyped, index: int, parameters: Parameters) -> Any:
    """A buffer as an untyped view, and an array for a struct as its contents. Anything else stays wrapped."""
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


def guards_for(buffers: dict[int, Buffer], parameters: Parameters, writable: Sequence[range] = ()) -> dict[int, Guard]:
    """For each read-only buffer that the kernel may write to, unless it may do so through a writable argument."""
    exposed = {i: buffer for i, buffer in buffers.items() if buffer._read_only and parameters.rule(i).guards_read_only}
    if not exposed:
        return {}
    spans = [*writable, *(span_of(b) for i, b in buffers.items() if not b._read_only and parameters.may_write(i))]
    return {i: Guard(b, parameters.write_refusal(i)) for i, b in exposed.items() if not overlaps(span_of(b), spans)}


class ArrayLaunch:
    """Replaces the arrays among a launch's values by what the extension can pass."""

    def __init__(self, values: list[Any], parameters: Parameters, device: Device, queue: Queue | None) -> None:
        self._values, self._parameters, self._device, self._queue = values, parameters, device, queue
        self._on_host: dict[int, NDArray[Any]] = {}
        self._shared: dict[int, _foreign.ForeignArray] = {}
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
        """Gives the queue to launch on, in order with the arrays' libraries."""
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
        guards = guards_for(self._buffers, parameters, writable)
        for index, guard in guards.items():
            guard.before_launch(queue)
            self._values[index] = guard.copy
        copies = _host_arrays.upload(self._on_host, queue) if self._on_host else {}
        for index, copy in copies.items():
            self._values[index] = copy

        yield

        for guard in guards.values():
            guard.after_launch(queue)
        # Nothing else can keep a library that names no stream from using or freeing its array too early.
        unordered = self._used_in_place or not all(array.names_stream for array in self._shared.values())
        if copies or unordered or (guards and not queue._capturing):
            queue._wait()
            if changed := _host_arrays.download(self._on_host, copies, queue, parameters.may_write):
                raise InvalidValueError(parameters.write_refusal(changed[0]))
            queue._after_wait()
        else:
            queue._finish_call()

    def _share(self, index: int, array: Any, *, untyped: bool) -> None:
        found = self._shared[index] = _foreign.read(array, self._device, self._queue, self._parameters.describe(index))
        element_type = UNTYPED if untyped else found.element_type
        if found.read_only and self._parameters.rule(index).guards_read_only:
            buffer = self._buffers[index] = self._values[index] = Buffer._of_array(found, self._device)
            buffer._element_type = element_type
        else:
            self._values[index] = typed_pointer(found.address, element_type)

    def _pass_aliases_in_place(self) -> None:
        """A copy of memory that another argument uses in place would miss the kernel's writes, or undo them."""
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

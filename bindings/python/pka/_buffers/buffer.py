"""Buffers."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .._base import _core
from .._base.dtypes import Shape, element_bytes, element_type, host_array, to_shape
from .._base.element_types import UNTYPED, element_type_of
from .._base.enums import BufferAttribute, BufferFlag, DeviceAttribute
from .._base.errors import InvalidValueError, OutOfRangeError
from .._devices import waits
from .._devices.device import DLPACK_CPU, Device, device_of
from .._queues import captures
from .._queues.borrowed_streams import borrow
from .._queues.queue import Queue, queue_for, require_queue
from .._queues.work_tracker import PER_THREAD_STREAM, WorkTracker
from . import export, foreign_arrays
from .queue_allocation import QueueAllocation
from .registration import Registration

Memory: TypeAlias = Literal["device", "pinned", "managed"]
_FLAGS: dict[Memory, int] = {"device": 0, "pinned": BufferFlag.PINNED, "managed": BufferFlag.MANAGED}
# Up to this size, libpka copies a write for a GPU into a staging area, and blocks only if that is full.
_LONGEST_STAGED_WRITE = 768 << 10
# Up to this size there is nearly always room, so the write is not worth handing to another thread.
_LONGEST_DIRECT_WRITE = 4 << 10


def _flags(memory: Memory) -> int:
    if memory not in _FLAGS:
        raise InvalidValueError(f'the memory is {memory!r}, but must be "device", "pinned" or "managed"')
    return _FLAGS[memory]


def _layout(shape: Shape, dtype: DTypeLike | None) -> tuple[tuple[int, ...], np.dtype[Any] | None, int]:
    sizes, element = to_shape(shape), None if dtype is None else element_type(dtype)
    return sizes, element, math.prod(sizes) * (1 if element is None else element.itemsize)


def _stated_dtype(given: Any, array: NDArray[Any]) -> np.dtype[Any] | None:
    """Returns None for plain bytes, such as a bytearray, although NumPy gives them the dtype uint8."""
    return None if array.dtype == np.uint8 and not isinstance(given, np.ndarray) else array.dtype


def _allocate_interruptibly(device: Device, nbytes: int, create: Callable[[], Buffer]) -> Buffer:
    """An allocation may wait for the work on closed buffers, if they hold much memory or too little is free."""
    held = _core.pkaDeviceGetAttribute(device, DeviceAttribute.CACHED_BYTES)
    return waits.interruptibly(create) if held and held + nbytes > device._memory_bytes // 16 else create()


def wait_before_cross_backend_copy(queue: Queue, *buffers: Buffer) -> None:
    """A copy between backends would wait for the queue inside libpka. Waiting here first lets Ctrl-C interrupt."""
    foreign = any(each.device is not queue.device and each.device.backend != queue.device.backend for each in buffers)
    if foreign and not queue._capturing:
        queue._wait()


class Buffer(_core.BufferBase):
    """Memory on a device, seen as a contiguous array. It is uninitialised.

    With no dtype it is plain bytes, which fit any pointer parameter.
    """

    device: Device
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    _tracker: WorkTracker | None
    _registration: Registration | None = None
    _allocation: QueueAllocation | None = None

    def __init__(
        self, device: Device, shape: Shape, dtype: DTypeLike | None = None, *, memory: Memory = "device"
    ) -> None:
        sizes, element, nbytes = _layout(shape, dtype)
        _allocate_interruptibly(
            device, nbytes, lambda: self._open(_core.pkaBufferCreate(device, nbytes, _flags(memory)), sizes, element)
        )

    def _open(
        self, handle: int, shape: tuple[int, ...], dtype: np.dtype[Any] | None, parent: Buffer | None = None
    ) -> Buffer:
        super().__init__(handle, parent)
        self.device = device_of(_core.pkaBufferGetDevice(handle)) if parent is None else parent.device
        self.shape, self.dtype = shape, np.dtype(np.uint8) if dtype is None else dtype
        self._element_type = UNTYPED if dtype is None else element_type_of(dtype)
        if parent is not None:
            self._registration, self._allocation = parent._registration, parent._allocation
            self._read_only = parent._read_only
        return self

    @staticmethod
    def _of_bytes(handle: int) -> Buffer:
        nbytes = _core.pkaBufferGetAttribute(handle, BufferAttribute.BYTES)
        return Buffer.__new__(Buffer)._open(handle, (nbytes,), None)

    @staticmethod
    def _of_array(array: foreign_arrays.ForeignArray, device: Device) -> Buffer:
        buffer = Buffer.from_pointer(device, array.address, array.shape, array.dtype, owner=array.owner)
        buffer._element_type, buffer._read_only = array.element_type, array.read_only
        return buffer

    @staticmethod
    def from_numpy(device: Device, array: Any, *, memory: Memory = "device", queue: Queue | None = None) -> Buffer:
        """A new buffer with a copy of a contiguous array or a bytes-like object."""
        source = host_array(array, "the array")
        buffer = Buffer(device, source.shape, _stated_dtype(array, source), memory=memory)
        buffer.write(source, queue=queue)
        return buffer

    @staticmethod
    def on_queue(queue: Queue, shape: Shape, dtype: DTypeLike | None = None, *, memory: Memory = "device") -> Buffer:
        """Allocates in queue order. If no other queue has used the buffer, the queue reuses its memory at once."""
        sizes, element, nbytes = _layout(shape, dtype)
        require_queue(queue)
        buffer = Buffer.__new__(Buffer)
        _allocate_interruptibly(
            queue.device,
            nbytes,
            lambda: buffer._open(_core.pkaBufferCreateOnQueue(nbytes, _flags(memory), queue), sizes, element),
        )
        queue._use(buffer)
        buffer._allocation = QueueAllocation(queue._tracker)
        buffer._mark_allocated_on_queue()
        return buffer

    @staticmethod
    def pitched(device: Device, width_bytes: int, rows: int, slices: int = 1, *, memory: Memory = "device") -> Buffer:
        """Allocates bytes whose rows are aligned for the device. The shape is (slices, rows, row pitch)."""

        def create() -> Buffer:
            handle, pitch = _core.pkaBufferCreatePitched(device, width_bytes, rows, slices, _flags(memory))
            return Buffer.__new__(Buffer)._open(handle, (slices, rows, pitch), None)

        return _allocate_interruptibly(device, math.prod(to_shape((width_bytes, rows, slices))), create)

    @staticmethod
    def register(device: Device, array: Any) -> Buffer:
        """Pins a host array in place. Closing the last of the buffer and its views waits for every device."""
        source = host_array(array, "the array", writable=True)
        registration = Registration(device, source)
        handle = _core.pkaBufferCreateView(registration.buffer, 0, source.nbytes)
        buffer = Buffer.__new__(Buffer)._open(handle, source.shape, _stated_dtype(array, source))
        buffer._registration = registration
        return buffer

    @staticmethod
    def wrap(array: Any, device: Device | None = None) -> Buffer:
        """Wraps another library's array, with no copy. Work on the buffer waits for that library's work so far."""
        if isinstance(array, Buffer):
            if device is not None and device is not array.device:
                raise InvalidValueError(f"the buffer is on {array.device.selector}, but must be on {device.selector}")
            return array.view()
        if not foreign_arrays.is_array(array):
            raise TypeError(f"{type(array).__name__} has neither __dlpack__ nor __cuda_array_interface__")
        device = device or Device(foreign_arrays.selector_of(array))
        found = foreign_arrays.read(array, device, None, "the array")
        buffer = Buffer._of_array(found, device)
        if found.stream is None:
            device.default_queue._use(buffer)
        else:
            with borrow(device, found.stream) as producer:
                producer._use(buffer)
        return buffer

    @staticmethod
    def from_pointer(
        device: Device,
        address: int,
        shape: Shape,
        dtype: DTypeLike | None = None,
        *,
        memory: Memory = "device",
        owner: object = None,
    ) -> Buffer:
        """Wraps memory that the device can use. `owner` is kept until the buffer is closed and its work is done."""
        sizes, element, nbytes = _layout(shape, dtype)
        handle = _core.pkaBufferImport(device, address, nbytes, _flags(memory), owner)
        return Buffer.__new__(Buffer)._open(handle, sizes, element)

    @staticmethod
    def find(device: Device, address: int) -> tuple[Buffer, int]:
        """Finds the buffer that holds an address. Returns its bytes as a new buffer, and the address's offset in them.

        Unlike a view, the result does not wait for that buffer's work, and does not keep a registered array alive.
        """
        handle, offset = _core.pkaBufferFromPointer(device, address)
        nbytes = _core.pkaBufferGetAttribute(handle, BufferAttribute.BYTES)
        return Buffer._of_bytes(_core.pkaBufferCreateView(handle, 0, nbytes)), offset

    def close(self) -> None:
        """Destroys the buffer. Its memory lives on for submitted work, views, and arrays made through DLPack."""
        super().close()
        self._allocation = None
        if self._registration is not None:
            self._registration = None
            _core.raise_from_finalizers()

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def nbytes(self) -> int:
        return self.size * self.dtype.itemsize

    @property
    def pointer(self) -> int:
        """The address that kernels use."""
        return _core.pkaBufferGetPointer(self)

    @property
    def memory(self) -> Memory:
        flags = _core.pkaBufferGetAttribute(self, BufferAttribute.FLAGS)
        return next(memory for memory, flag in _FLAGS.items() if flag == flags)

    @property
    def kernel_accessible(self) -> bool:
        """False for a pinned buffer on a device that only emulates pinning. Only copies can use such a buffer."""
        return bool(_core.pkaBufferGetAttribute(self, BufferAttribute.KERNEL_ACCESSIBLE))

    def view(self, dtype: DTypeLike | None = None, shape: Shape | None = None, *, offset: int = 0) -> Buffer:
        """The memory from `offset` bytes on, with another dtype or shape. By default it reaches to the end."""
        element = self.dtype if dtype is None else element_type(dtype)
        if shape is None and offset == 0 and element.itemsize == self.dtype.itemsize:
            shape = self.shape
        elif shape is None:
            shape, rest = divmod(self.nbytes - offset, element.itemsize)
            if rest or shape < 0:
                raise OutOfRangeError(
                    f"{self.nbytes} bytes less an offset of {offset} are no whole number of {element}"
                )
        sizes, _, nbytes = _layout(shape, element)
        view = Buffer.__new__(Buffer)._open(_core.pkaBufferCreateView(self, offset, nbytes), sizes, element, self)
        if dtype is None:
            view._element_type = self._element_type
        return view

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("a buffer of shape () has no length")
        return self.shape[0]

    def __getitem__(self, key: int | slice) -> Buffer:
        """A view of part of the first axis."""
        if not isinstance(key, slice) and not -len(self) <= operator.index(key) < len(self):
            raise OutOfRangeError(f"there is no index {key} in a buffer of shape {self.shape}")
        rows, row_bytes = range(len(self))[key], math.prod(self.shape[1:]) * self.dtype.itemsize
        if isinstance(rows, int):
            return self.view(shape=self.shape[1:], offset=rows * row_bytes)
        if rows.step != 1:
            raise InvalidValueError(f"a view is contiguous, so its step must be 1, not {rows.step}")
        return self.view(shape=(len(rows), *self.shape[1:]), offset=rows.start * row_bytes)

    def write(self, array: Any, *, queue: Queue | None = None) -> None:
        """Copies in an array or a bytes-like object of the same size, which may be reused once this returns."""
        source = host_array(array, "the source")
        self._require_like(source, "the source")
        queue = self._writing_queue(queue)
        queue._refuse_capture("a write from the host's memory")

        def write() -> None:
            _core.pkaBufferWrite(self, 0, _core.address_of(source), source.nbytes, queue)

        if not self._is_staged(source.nbytes, queue):
            queue._wait()
            write()
        elif source.nbytes <= _LONGEST_DIRECT_WRITE or queue.done():
            write()
        else:
            waits.interruptibly(write)
        queue._finish_call()

    def read(self, out: Any, *, queue: Queue | None = None) -> None:
        """Copies out into an array or a bytes-like object of the same size, and waits for that."""
        target = host_array(out, "the destination", writable=True)
        self._require_like(target, "the destination")
        queue = queue_for(self.device, queue, self)
        queue._wait_before("a read into the host's memory")
        _core.pkaBufferRead(_core.address_of(target), self, 0, target.nbytes, queue)
        queue._after_wait()

    def numpy(self, *, queue: Queue | None = None) -> NDArray[Any]:
        """A copy on the host."""
        array = np.empty(self.shape, self.dtype)
        self.read(array, queue=queue)
        return array

    def host(self) -> NDArray[Any]:
        """Views a pinned, managed or registered buffer as a NumPy array. Call synchronize() before you use that."""
        return export.host_view(self)

    def fill(self, value: Any, *, queue: Queue | None = None) -> None:
        """Sets every element to `value`, or repeats a pattern of 1 to 16 bytes. For strings, bytes are a value."""
        is_pattern = isinstance(value, bytes) and self.dtype.kind != "S"
        pattern = value if is_pattern else element_bytes(value, self.dtype)
        queue = self._writing_queue(queue)
        _core.pkaBufferFill(self, 0, self.nbytes, _core.address_of(pattern), len(pattern), queue)
        queue._finish_call()

    def copy_from(self, source: Buffer, *, queue: Queue | None = None) -> None:
        """Copies in a buffer of the same size, from any device."""
        if not isinstance(source, Buffer):
            raise TypeError(f"the source is a {type(source).__name__}; use write() or pka.Buffer.wrap()")
        self._require_like(source, "the source")
        queue = self._writing_queue(queue, source)
        wait_before_cross_backend_copy(queue, self, source)
        _core.pkaBufferCopy(self, 0, source, 0, self.nbytes, queue)
        queue._finish_call()

    def copy(self, *, queue: Queue | None = None) -> Buffer:
        """A new buffer with the same contents."""
        result = Buffer(self.device, self.shape, self.dtype, memory=self.memory)
        result._element_type = self._element_type
        result.copy_from(self, queue=queue)
        return result

    def synchronize(self) -> None:
        """Waits for the queue that last used the buffer."""
        self._refuse_capture("a wait for a buffer")
        if tracker := self._tracker:
            tracker.synchronize()

    def _refuse_capture(self, action: str) -> None:
        if queue := captures.queue_on(self.device):
            queue._refuse_capture(action)

    def _share_with(self, queue: Queue) -> None:
        """The extension calls this when memory from on_queue is about to be used by another queue than last time."""
        if self._allocation is not None:
            self._allocation.share_with(queue, self)

    def _is_staged(self, nbytes: int, queue: Queue) -> bool:
        on_gpu = self.device._dlpack_type not in (0, DLPACK_CPU) and queue._stream != PER_THREAD_STREAM
        return (
            on_gpu and nbytes <= _LONGEST_STAGED_WRITE and not _core.pkaBufferGetAttribute(self, BufferAttribute.FLAGS)
        )

    def _writing_queue(self, queue: Queue | None, *sources: Buffer) -> Queue:
        if self._read_only:
            raise InvalidValueError("the buffer wraps a read-only array")
        return queue_for(self.device, queue, self, *sources)

    def _require_like(self, other: Buffer | NDArray[Any], what: str) -> None:
        if other.dtype != self.dtype and np.uint8 not in (other.dtype, self.dtype):
            raise InvalidValueError(
                f"{what} holds {other.dtype}, but the buffer {self.dtype}; convert it or take a view"
            )
        if other.nbytes != self.nbytes:
            raise OutOfRangeError(f"{what} has {other.nbytes} bytes, but the buffer {self.nbytes}; slice one of them")

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise InvalidValueError("a buffer becomes a NumPy array by a copy; host() shares its memory")
        return np.asarray(self.numpy(), dtype)

    def __dlpack_device__(self) -> tuple[int, int]:
        return export.dlpack_device(self)

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        return export.dlpack(self, stream, max_version, dl_device, copy)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        return export.cuda_array_interface(self)

    def __repr__(self) -> str:
        place = f"on {self.device.selector}" if self.handle else "closed"
        return f"<pka.Buffer {self.shape} {self.dtype}, {place}>"

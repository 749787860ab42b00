"""Buffers."""

from __future__ import annotations

import math
import operator
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core, _export, _foreign
from ._device import Device, device_of
from ._dtypes import Shape, address_of, element_bytes, element_type, host_array, to_shape
from ._enums import BufferAttribute, BufferFlag
from ._errors import InvalidValueError, OutOfRangeError
from ._queue import Queue, queue_for
from ._registration import Registration
from ._streams import borrow
from ._trail import Trail

Memory: TypeAlias = Literal["device", "pinned", "managed"]
_FLAGS: dict[Memory, int] = {"device": 0, "pinned": BufferFlag.PINNED, "managed": BufferFlag.MANAGED}


def _flags(memory: Memory) -> int:
    if memory not in _FLAGS:
        raise InvalidValueError(f'the memory is {memory!r}, but must be "device", "pinned" or "managed"')
    return _FLAGS[memory]


def _layout(shape: Shape, dtype: DTypeLike) -> tuple[tuple[int, ...], np.dtype[Any], int]:
    sizes, element = to_shape(shape), element_type(dtype)
    return sizes, element, math.prod(sizes) * element.itemsize


class Buffer(_core.BufferBase):
    """Memory on a device, seen as a contiguous array. It is uninitialised, and by default plain bytes."""

    device: Device
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    _trail: Trail | None
    _registration: Registration | None = None
    _read_only = False

    def __init__(self, device: Device, shape: Shape, dtype: DTypeLike = np.uint8, *, memory: Memory = "device") -> None:
        sizes, element, nbytes = _layout(shape, dtype)
        self._open(_core.pkaBufferCreate(device, nbytes, _flags(memory)), sizes, element)

    def _open(self, handle: int, shape: tuple[int, ...], dtype: np.dtype[Any], parent: Buffer | None = None) -> Buffer:
        super().__init__(handle, parent)
        self.device = device_of(_core.pkaBufferGetDevice(handle)) if parent is None else parent.device
        self.shape, self.dtype = shape, dtype
        if parent is not None:
            self._registration, self._read_only = parent._registration, parent._read_only
        return self

    @staticmethod
    def _of_bytes(handle: int) -> Buffer:
        nbytes = _core.pkaBufferGetAttribute(handle, BufferAttribute.BYTES)
        return Buffer.__new__(Buffer)._open(handle, (nbytes,), np.dtype(np.uint8))

    @staticmethod
    def from_numpy(device: Device, array: Any, *, memory: Memory = "device", queue: Queue | None = None) -> Buffer:
        """A new buffer with a copy of a contiguous array or a bytes-like object."""
        source = host_array(array, "the array")
        buffer = Buffer(device, source.shape, source.dtype, memory=memory)
        buffer.write(source, queue=queue)
        return buffer

    @staticmethod
    def on_queue(queue: Queue, shape: Shape, dtype: DTypeLike = np.uint8, *, memory: Memory = "device") -> Buffer:
        """Allocates in queue order. The queue reuses the memory as soon as the buffer ends, so join others first."""
        sizes, element, nbytes = _layout(shape, dtype)
        buffer = Buffer.__new__(Buffer)._open(
            _core.pkaBufferCreateOnQueue(nbytes, _flags(memory), queue), sizes, element
        )
        queue._use(buffer)
        return buffer

    @staticmethod
    def pitched(device: Device, width_bytes: int, rows: int, slices: int = 1, *, memory: Memory = "device") -> Buffer:
        """Bytes with aligned rows, in the shape (slices, rows, row pitch)."""
        handle, pitch = _core.pkaBufferCreatePitched(device, width_bytes, rows, slices, _flags(memory))
        return Buffer.__new__(Buffer)._open(handle, (slices, rows, pitch), np.dtype(np.uint8))

    @staticmethod
    def register(device: Device, array: Any) -> Buffer:
        """Pins a host array in place. The end of the buffer and its views waits for the work on every device."""
        source = host_array(array, "the array", writable=True)
        registration = Registration(device, source)
        handle = _core.pkaBufferCreateView(registration.buffer, 0, source.nbytes)
        buffer = Buffer.__new__(Buffer)._open(handle, source.shape, source.dtype)
        buffer._registration = registration
        return buffer

    @staticmethod
    def wrap(array: Any, device: Device | None = None) -> Buffer:
        """Another library's array, with no copy. Work on the buffer follows that library's work so far."""
        if isinstance(array, Buffer):
            if device is not None and device is not array.device:
                raise InvalidValueError(f"the buffer is on {array.device.selector}, but must be on {device.selector}")
            return array.view()
        if not _foreign.is_array(array):
            raise TypeError(f"{type(array).__name__} has neither __dlpack__ nor __cuda_array_interface__")
        device = device or Device(_foreign.selector_of(array))
        found = _foreign.read(array, device, None, "the array")
        buffer = Buffer.from_pointer(device, found.address, found.shape, found.dtype, owner=found.owner)
        buffer._read_only = found.read_only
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
        dtype: DTypeLike = np.uint8,
        *,
        memory: Memory = "device",
        owner: object = None,
    ) -> Buffer:
        """Wraps memory that the device can use. `owner` is kept until the buffer has ended and its work is done."""
        sizes, element, nbytes = _layout(shape, dtype)
        handle = _core.pkaBufferImport(device, address, nbytes, _flags(memory), owner)
        return Buffer.__new__(Buffer)._open(handle, sizes, element)

    @staticmethod
    def find(device: Device, address: int) -> tuple[Buffer, int]:
        """The bytes of the live buffer that holds an address, and the address's offset in them.

        Unlike a view, the result is not ordered with that buffer's work, and does not keep a registered array.
        """
        handle, offset = _core.pkaBufferFromPointer(device, address)
        nbytes = _core.pkaBufferGetAttribute(handle, BufferAttribute.BYTES)
        return Buffer._of_bytes(_core.pkaBufferCreateView(handle, 0, nbytes)), offset

    def close(self) -> None:
        """Destroys the buffer. Its memory lives on for submitted work, views, and arrays made through DLPack."""
        super().close()
        self._registration = None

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
        """False where pinning is emulated, and the buffer serves copies only."""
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
        sizes, element, nbytes = _layout(shape, element)
        return Buffer.__new__(Buffer)._open(_core.pkaBufferCreateView(self, offset, nbytes), sizes, element, self)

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
        _core.pkaBufferWrite(self, 0, address_of(source), source.nbytes, self._writing_queue(queue))

    def read(self, out: Any, *, queue: Queue | None = None) -> None:
        """Copies out into an array or a bytes-like object of the same size, and waits for that."""
        target = host_array(out, "the destination", writable=True)
        self._require_like(target, "the destination")
        _core.pkaBufferRead(address_of(target), self, 0, target.nbytes, queue_for(self.device, queue, self))

    def numpy(self, *, queue: Queue | None = None) -> NDArray[Any]:
        """A copy on the host."""
        array = np.empty(self.shape, self.dtype)
        self.read(array, queue=queue)
        return array

    def host(self) -> NDArray[Any]:
        """A pinned, managed or registered buffer's own memory. Call synchronize() before you touch it."""
        return _export.host_view(self)

    def fill(self, value: Any, *, queue: Queue | None = None) -> None:
        """Sets every element to `value`, or repeats a pattern of 1 to 16 bytes."""
        pattern = value if isinstance(value, bytes) else element_bytes(value, self.dtype)
        _core.pkaBufferFill(self, 0, self.nbytes, _core.address_of(pattern), len(pattern), self._writing_queue(queue))

    def copy_from(self, source: Buffer, *, queue: Queue | None = None) -> None:
        """Copies in a buffer of the same size, from any device."""
        if not isinstance(source, Buffer):
            raise TypeError(f"the source is a {type(source).__name__}; use write() or pka.Buffer.wrap()")
        self._require_like(source, "the source")
        queue = queue_for(self.device, self._writing_queue(queue), source)
        _core.pkaBufferCopy(self, 0, source, 0, self.nbytes, queue)

    def copy(self, *, queue: Queue | None = None) -> Buffer:
        """A new buffer with the same contents."""
        result = Buffer(self.device, self.shape, self.dtype, memory=self.memory)
        result.copy_from(self, queue=queue)
        return result

    def synchronize(self) -> None:
        """Waits for the queue that last used the buffer."""
        if trail := self._trail:
            trail.synchronize()

    def _writing_queue(self, queue: Queue | None) -> Queue:
        if self._read_only:
            raise InvalidValueError("the buffer wraps a read-only array")
        return queue_for(self.device, queue, self)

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
        return _export.dlpack_device(self)

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        return _export.dlpack(self, stream, max_version, dl_device, copy)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        return _export.cuda_array_interface(self)

    def __repr__(self) -> str:
        place = f"on {self.device.selector}" if self.handle else "closed"
        return f"<pka.Buffer {self.shape} {self.dtype}, {place}>"

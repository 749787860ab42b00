"""Shares a buffer's memory with other libraries, through DLPack and the two array interfaces."""

from __future__ import annotations

from typing import Any, Protocol

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .._base import _core
from .._base.dtypes import to_dlpack_type
from .._devices.device import DLPACK_CPU, DLPACK_CUDA, Device
from .._queues.borrowed_streams import borrow

_NO_ORDERING = -1  # the stream that a DLPack consumer passes if it wants no synchronisation
_ON_CPU = DLPACK_CPU, 0


class Exportable(Protocol):
    """The members of Buffer that an export uses."""

    device: Device
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    _read_only: bool

    @property
    def handle(self) -> int: ...
    @property
    def nbytes(self) -> int: ...
    @property
    def pointer(self) -> int: ...
    @property
    def memory(self) -> str: ...
    def view(self, dtype: DTypeLike | None = None) -> Exportable: ...
    def copy(self) -> Exportable: ...
    def numpy(self) -> NDArray[Any]: ...
    def synchronize(self) -> None: ...
    def _refuse_capture(self, action: str) -> None: ...


def dlpack_device(buffer: Exportable) -> tuple[int, int]:
    device, memory = buffer.device, buffer.memory
    if memory == "pinned" or (memory == "managed" and not device._dlpack_type):
        return _ON_CPU
    if not device._dlpack_type:
        raise BufferError(
            f"DLPack cannot describe device memory of {device.selector}; copy it with numpy(), or ask for the CPU"
        )
    return device._dlpack_type, device._dlpack_id


def dlpack(
    buffer: Exportable,
    stream: int | None,
    max_version: tuple[int, int] | None,
    dl_device: tuple[int, int] | None,
    copy: bool | None,
) -> object:
    versioned = max_version is not None and max_version[0] >= 1
    make_capsule = _core.make_capsule if versioned else _core.make_legacy_capsule
    element = to_dlpack_type(buffer.dtype)
    location = _ON_CPU if dl_device is not None and tuple(dl_device) == _ON_CPU else dlpack_device(buffer)
    if dl_device is not None and tuple(dl_device) != location:
        raise BufferError(f"the buffer is on DLPack device {location}, and is not exported to {tuple(dl_device)}")

    if location == _ON_CPU and buffer.memory == "device" and buffer.device._dlpack_type != DLPACK_CPU:
        if copy is False:
            raise BufferError(f"the CPU cannot use device memory of {buffer.device.selector} without a copy")
        array = buffer.numpy()
        return make_capsule(
            (_address(buffer, _core.address_of(array)), *location, *element, array.shape), False, True, array
        )

    if buffer._read_only and not versioned:
        if copy is False:
            raise BufferError("the buffer is read-only, which DLPack before 1.0 cannot say")
        copy = True
    if copy:
        buffer._refuse_capture("an export by a copy")
    # The consumer gets a view, which stays valid if the buffer is closed.
    exported = buffer.copy() if copy else buffer.view()
    if location == _ON_CPU:
        exported.synchronize()
    elif stream != _NO_ORDERING:
        with borrow(exported.device, stream or 0) as consumer:
            consumer._use(exported)
    address = _address(exported, _host_address(exported) if location == _ON_CPU else exported.pointer)
    return make_capsule((address, *location, *element, exported.shape), exported._read_only, bool(copy), exported)


def cuda_array_interface(buffer: Exportable) -> dict[str, Any]:
    if buffer.device._dlpack_type != DLPACK_CUDA:
        raise AttributeError(f"a buffer on {buffer.device.selector} has no __cuda_array_interface__")
    # Not every consumer honours the interface's stream, so wait for the buffer's work here.
    buffer.synchronize()
    return {**_interface(buffer, _address(buffer, buffer.pointer)), "strides": None, "stream": None}


def host_view(buffer: Exportable) -> NDArray[Any]:
    if buffer.nbytes == 0:
        return np.empty(buffer.shape, buffer.dtype)
    return np.asarray(_HostMemory(buffer.view(np.uint8))).view(buffer.dtype).reshape(buffer.shape)


class _HostMemory:
    def __init__(self, buffer: Exportable) -> None:
        self.__array_interface__ = _interface(buffer, _host_address(buffer))
        self._buffer = buffer


def _address(buffer: Exportable, address: int) -> int:
    """DLPack and __cuda_array_interface__ both want the address 0 for an empty array."""
    return address if buffer.nbytes else 0


def _host_address(buffer: Exportable) -> int:
    return buffer.pointer if buffer.device._dlpack_type == DLPACK_CPU else _core.pkaBufferGetHostPointer(buffer.handle)


def _interface(buffer: Exportable, address: int) -> dict[str, Any]:
    dtype = buffer.dtype
    fields = {"descr": dtype.descr} if dtype.names else {}
    return {"version": 3, "shape": buffer.shape, "typestr": dtype.str, "data": (address, buffer._read_only), **fields}

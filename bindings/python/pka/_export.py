"""Lends a buffer's memory to other libraries."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._device import DLPACK_CPU, DLPACK_CUDA
from ._dtypes import to_dlpack_type
from ._streams import borrow

if TYPE_CHECKING:
    from ._buffer import Buffer

_NO_ORDERING = -1
_ON_CPU = DLPACK_CPU, 0


def dlpack_device(buffer: Buffer) -> tuple[int, int]:
    device, memory = buffer.device, buffer.memory
    if memory == "pinned" or (memory == "managed" and not device._dlpack_type):
        return _ON_CPU
    if not device._dlpack_type:
        raise BufferError(
            f"DLPack cannot describe device memory of {device.selector}; copy it with numpy(), or ask for the CPU"
        )
    return device._dlpack_type, device._dlpack_id


def dlpack(
    buffer: Buffer,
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
    # A handle of its own lets the consumer outlive the buffer's close().
    lent = buffer.copy() if copy else buffer.view()
    if location == _ON_CPU:
        lent.synchronize()
    elif stream != _NO_ORDERING:
        with borrow(lent.device, stream or 0) as consumer:
            consumer._use(lent)
    address = _address(lent, _host_address(lent) if location == _ON_CPU else lent.pointer)
    return make_capsule((address, *location, *element, lent.shape), lent._read_only, bool(copy), lent)


def cuda_array_interface(buffer: Buffer) -> dict[str, Any]:
    if buffer.device._dlpack_type != DLPACK_CUDA:
        raise AttributeError(f"a buffer on {buffer.device.selector} has no __cuda_array_interface__")
    # Not every consumer honours the interface's stream, so the work is finished instead.
    buffer.synchronize()
    return {**_interface(buffer, _address(buffer, buffer.pointer)), "strides": None, "stream": None}


def host_view(buffer: Buffer) -> NDArray[Any]:
    if buffer.nbytes == 0:
        return np.empty(buffer.shape, buffer.dtype)
    return np.asarray(_HostMemory(buffer.view(np.uint8))).view(buffer.dtype).reshape(buffer.shape)


class _HostMemory:
    def __init__(self, buffer: Buffer) -> None:
        self.__array_interface__ = _interface(buffer, _host_address(buffer))
        self._buffer = buffer


def _address(buffer: Buffer, address: int) -> int:
    """Both protocols give an empty array no address."""
    return address if buffer.nbytes else 0


def _host_address(buffer: Buffer) -> int:
    return buffer.pointer if buffer.device._dlpack_type == DLPACK_CPU else _core.pkaBufferGetHostPointer(buffer)


def _interface(buffer: Buffer, address: int) -> dict[str, Any]:
    dtype = buffer.dtype
    fields = {"descr": dtype.descr} if dtype.names else {}
    return {"version": 3, "shape": buffer.shape, "typestr": dtype.str, "data": (address, buffer._read_only), **fields}

"""Reads other libraries' arrays, through DLPack and __cuda_array_interface__."""

from __future__ import annotations

import contextlib
import ctypes
import dataclasses
import math
import os
import sys
from typing import Any

import numpy as np

from .._base import _core
from .._base.dtypes import element_type, from_dlpack_type
from .._base.element_types import element_type_of
from .._base.errors import InvalidValueError
from .._devices.device import (
    DLPACK_CPU,
    DLPACK_CUDA,
    DLPACK_CUDA_HOST,
    DLPACK_CUDA_MANAGED,
    DLPACK_ROCM_HOST,
    DLPACK_TYPES,
    Device,
)
from .._queues.queue import LEGACY_STREAM, Queue

_SAME_MEMORY = {DLPACK_CUDA_HOST: DLPACK_CPU, DLPACK_ROCM_HOST: DLPACK_CPU, DLPACK_CUDA_MANAGED: DLPACK_CUDA}
_BACKENDS = {dlpack_type: backend for backend, dlpack_type in DLPACK_TYPES.items()}


@dataclasses.dataclass
class ForeignArray:
    """A contiguous array on a known device."""

    address: int
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    element_type: int  # known even where NumPy has no such dtype
    read_only: bool
    stream: int | None  # the library's current one; None if the library has made pka's queue wait instead
    names_stream: bool  # if false, the library's later work cannot be made to wait for the kernel
    owner: object  # keeps the memory valid

    @property
    def span(self) -> range:
        return range(self.address, self.address + math.prod(self.shape) * self.dtype.itemsize)


def is_array(value: object) -> bool:
    return hasattr(value, "__dlpack__") or hasattr(value, "__cuda_array_interface__")


def selector_of(array: Any) -> str:
    """Returns the selector of the device that holds an array."""
    return _selector(_location(array))


def read(array: Any, device: Device, queue: Queue | None, what: str) -> ForeignArray:
    """Describes an array. If its library names no stream, `queue` or the default queue is made to wait for it."""
    _refuse_lazy_signs(array, what)
    torch, jax = sys.modules.get("torch"), sys.modules.get("jax")
    is_tensor = torch is not None and isinstance(array, torch.Tensor)
    if is_tensor:
        # Holding the user's tensor does not hold its storage, which `tensor.data = other` replaces. This second tensor
        # shares the storage, and nobody else can change it.
        array = array.detach()
    if exchanged := _core.describe_exchanged(array):
        return _from_dlpack(exchanged[0], device, what, *exchanged[1:])
    location = _location(array)
    _require_device(location, device, what)
    on_gpu = device._dlpack_type != DLPACK_CPU

    if on_gpu and torch is not None and is_tensor:  # this PyTorch is too old to have DLPack's C exchange table
        capsule = array.__dlpack__(stream=-1)
        stream = torch.cuda.current_stream(array.device).cuda_stream
        return _from_dlpack(_core.describe_capsule(capsule), device, what, stream, capsule)

    if not hasattr(array, "__dlpack__"):
        return _from_interface(array.__cuda_array_interface__, what, array)
    interface = {}
    if on_gpu:
        # Unlike __dlpack__, this interface names a stream, so the library's later work can be made to wait too.
        with contextlib.suppress(AttributeError, RuntimeError):  # JAX has none for some dtypes
            interface = array.__cuda_array_interface__
        if interface.get("stream") is not None:
            return _from_interface(interface, what, array)

    stream = dlpack_stream(queue or device.default_queue) if on_gpu else None
    try:
        capsule = array.__dlpack__(stream=stream, max_version=(1, 0))
    except TypeError:
        capsule = array.__dlpack__(stream=stream)
    found = _from_dlpack(_core.describe_capsule(capsule), device, what, None, capsule)
    # DLPack before 1.0 has no flag for read-only memory.
    found.read_only |= bool(interface and interface["data"][1]) or (jax is not None and isinstance(array, jax.Array))
    return found


def dlpack_stream(queue: Queue) -> int:
    return queue.native or (LEGACY_STREAM if queue.device._dlpack_type == DLPACK_CUDA else 0)


def _from_dlpack(
    description: _core._Description, device: Device, what: str, stream: int | None, owner: object
) -> ForeignArray:
    address, location, element, shape, contiguous, read_only = description
    _require_device(location, device, what)
    _require_contiguous(contiguous, what)
    dtype, known_type = from_dlpack_type(*element), _core.element_type_of(*element)
    return ForeignArray(address, shape, dtype, known_type, read_only, stream, stream is not None, owner)


def _from_interface(interface: dict[str, Any], what: str, owner: object) -> ForeignArray:
    if interface.get("mask") is not None:
        raise InvalidValueError(f"{what} is a masked array, and a kernel cannot see the mask")
    shape, dtype, strides = tuple(interface["shape"]), _dtype_of(interface, owner), interface.get("strides")
    if strides is not None and 0 not in shape:
        dense = (dtype.itemsize * math.prod(shape[axis + 1 :]) for axis in range(len(shape)))
        _require_contiguous(all(n == 1 or a == b for n, a, b in zip(shape, strides, dense, strict=True)), what)
    address, read_only = interface["data"]
    # Numba names no stream for an array on the default one, and versions before 3 never name one.
    names_stream = interface.get("stream") is not None
    stream = interface["stream"] if names_stream else LEGACY_STREAM
    return ForeignArray(
        address or 0, shape, dtype, element_type_of(dtype), bool(read_only), stream, names_stream, owner
    )


def _dtype_of(interface: dict[str, Any], array: object) -> np.dtype[Any]:
    dtype = np.dtype(interface["typestr"])
    if dtype.kind == "V":  # a record, or a type that the interface has no name for, such as bfloat16
        own = getattr(array, "dtype", None)
        if isinstance(own, np.dtype) and own.itemsize == dtype.itemsize:
            dtype = own
        elif any(field[0] for field in interface.get("descr") or []):
            dtype = np.lib.format.descr_to_dtype(interface["descr"])
    return element_type(dtype)


def _location(array: Any) -> tuple[int, int]:
    if hasattr(array, "__dlpack_device__"):
        dlpack_type, index = array.__dlpack_device__()
        return int(getattr(dlpack_type, "value", dlpack_type)), index
    return DLPACK_CUDA, _cuda_ordinal(array.__cuda_array_interface__["data"][0])


def _cuda_ordinal(address: int) -> int:
    """Asks the driver which GPU holds an address, since __cuda_array_interface__ does not say. -1 means any GPU."""
    if address == 0:
        return -1
    try:
        get_attribute = ctypes.CDLL("libcuda.so.1", os.RTLD_NOLOAD).cuPointerGetAttribute
    except (OSError, AttributeError):
        return -1
    ordinal, device_ordinal_key = ctypes.c_int(), 9
    if get_attribute(ctypes.byref(ordinal), device_ordinal_key, ctypes.c_uint64(address)) != 0:
        raise InvalidValueError(f"the array's address, {address:#x}, is not memory that CUDA knows")
    return ordinal.value


def _selector(location: tuple[int, int]) -> str:
    backend = _BACKENDS.get(_SAME_MEMORY.get(location[0], location[0]))
    if backend is None:
        raise InvalidValueError(f"the array is on a device of DLPack type {location[0]}, which pka cannot share")
    return backend if backend == "host" or location[1] < 0 else f"{backend}:{location[1]}"


def _require_device(location: tuple[int, int], device: Device, what: str) -> None:
    dlpack_type, index = _SAME_MEMORY.get(location[0], location[0]), location[1]
    on_any = dlpack_type == DLPACK_CPU or location[0] == DLPACK_CUDA_MANAGED or index == -1
    if dlpack_type != device._dlpack_type or not (on_any or index == device._dlpack_id):
        raise InvalidValueError(f"{what} is on {_selector(location)}, but must be on {device.selector}; move it there")


def _refuse_lazy_signs(array: Any, what: str) -> None:
    """PyTorch conjugates and negates lazily, by a flag that a kernel cannot see."""
    for state, name in ("conj", "conjugated"), ("neg", "negated"):
        test = getattr(array, f"is_{state}", None)
        if callable(test) and test() is True:
            raise InvalidValueError(
                f"{what} is a {name} view, whose memory holds other signs than its values; pass its resolve_{state}()"
            )


def _require_contiguous(contiguous: bool, what: str) -> None:
    if not contiguous:
        raise InvalidValueError(f"{what} is not contiguous in row-major order; pass a contiguous copy")

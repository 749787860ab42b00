"""Plugins and devices."""

from __future__ import annotations

import contextlib
import threading
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from .._base import _core
from .._base.enums import DeviceAttribute, DeviceString, DeviceType, Feature, Format, Limit, Support
from .._base.errors import Error
from . import host_functions, waits

if TYPE_CHECKING:  # for the type of Device.default_queue
    from .._queues.queue import Queue

# DLPack's numbers for kinds of device.
DLPACK_CPU, DLPACK_CUDA, DLPACK_CUDA_HOST, DLPACK_ROCM, DLPACK_ROCM_HOST, DLPACK_CUDA_MANAGED = 1, 2, 3, 10, 11, 13
DLPACK_TYPES = {"host": DLPACK_CPU, "cuda": DLPACK_CUDA, "hip": DLPACK_ROCM}


class Plugin(NamedTuple):
    """A backend, and why it did or did not load."""

    backend: str
    loaded: bool
    path: str
    reason: str


class MemoryInfo(NamedTuple):
    """A device's memory, in bytes."""

    free: int
    total: int


class Device(_core.DeviceBase):
    """A GPU or CPU under one backend. There is one object for each.

    `Device()` is the one that the variable PKA_DEVICE names, or else the best. A selector such as "cuda:1",
    "gpu:local_rank" or "hip,host" takes the first usable device that it matches.
    """

    _queue_class: ClassVar[type[Queue]]  # set by the module that defines Queue, which is in a higher layer
    _imported: bool
    _memory_bytes: int
    _default_queue: Queue | None
    _streams: list[Queue]

    def __new__(cls, selector: str = "") -> Device:
        return device_of(_core.pkaDeviceSelect(selector))

    def __init__(self, selector: str = "") -> None:
        pass  # device_of has initialised the object already

    @staticmethod
    def from_native(backend: str, device: int, context: int = 0) -> Device:
        """Makes a device that works in another library's context. The context must live until close()."""
        handle = _core.pkaDeviceImport(backend, device, context)
        imported = device_of(handle)
        imported._imported = _core.pkaDeviceSelect(imported.selector) != handle
        return imported

    def close(self) -> None:
        """Resets a device from from_native and lets go of its context. Any other device stays as it is."""
        if self._imported:
            self._end_queues()
            _devices.pop(self.handle, None)
            super().close()

    def attribute(self, key: DeviceAttribute) -> int:
        return _core.pkaDeviceGetAttribute(self, key)

    def string(self, key: DeviceString) -> str:
        return _core.pkaDeviceGetString(self, key)

    def limit(self, key: Limit) -> int:
        """The bytes that the driver sets aside for kernels' stacks, output or heap."""
        return _core.pkaDeviceGetLimit(self, key)

    def set_limit(self, key: Limit, nbytes: int) -> None:
        _core.pkaDeviceSetLimit(self, key, nbytes)

    def supports(self, feature: Feature) -> Support:
        return Support(_core.pkaDeviceGetAttribute(self, feature))

    @property
    def name(self) -> str:
        return self.string(DeviceString.NAME)

    @property
    def backend(self) -> str:
        return self.string(DeviceString.BACKEND)

    @property
    def selector(self) -> str:
        return self.string(DeviceString.SELECTOR)

    @property
    def architecture(self) -> str:
        return self.string(DeviceString.ARCHITECTURE)

    @property
    def type(self) -> DeviceType:
        return DeviceType(self.attribute(DeviceAttribute.TYPE))

    @property
    def usable(self) -> bool:
        return bool(self.attribute(DeviceAttribute.USABLE))

    @property
    def image_formats(self) -> Format:
        return Format(self.attribute(DeviceAttribute.IMAGE_FORMATS))

    @property
    def native(self) -> int:
        """The vendor's handle for the device."""
        return _core.native_device(self)

    @property
    def native_context(self) -> int:
        """The vendor's handle for the context, which is created now if it does not exist yet."""
        return _core.pkaDeviceGetNative(self)[1]

    @property
    def default_queue(self) -> Queue:
        """The queue for a call that names none, unless it is being captured or is given another library's arrays."""
        if self._default_queue is None or not self._default_queue.handle:
            with _lock:
                if self._default_queue is None or not self._default_queue.handle:
                    queue = self._queue_class(self)
                    queue._chosen_by_pka = True
                    self._default_queue = queue
        return self._default_queue

    def memory_info(self) -> MemoryInfo:
        return MemoryInfo(*_core.pkaDeviceGetMemoryInfo(self))

    def synchronize(self) -> None:
        """Waits for the work on all of the device's queues."""
        waits.for_device(self)
        self._after_wait()

    def trim_memory(self) -> None:
        """Gives all cached memory back to the driver."""
        waits.interruptibly(lambda: _core.pkaDeviceTrimMemory(self))
        _core.collect_released()

    def reset(self) -> None:
        """Destroys every pka object on the device. Arrays that share a buffer's memory become invalid too."""
        self._end_queues()
        _core.pkaDeviceReset(self)
        self._after_wait()

    def can_access(self, peer: Device) -> bool:
        """Whether kernels here can be given access to the peer's buffers."""
        return bool(_core.pkaDeviceCanAccessPeer(self, peer))

    def enable_access(self, peer: Device) -> None:
        _core.pkaDeviceEnablePeerAccess(self, peer)

    def _end_queues(self) -> None:
        # Waiting first means that an interrupt leaves everything as it was. A lost device can still be reset.
        with contextlib.suppress(Error):
            waits.for_device(self)
        self._default_queue = None
        self._streams.clear()
        self._open_queues.clear()

    def _after_wait(self) -> None:
        _core.collect_released()
        host_functions.raise_from_device(self)

    def _buffer_that_holds(self, owner: object) -> _core.BufferBase:
        """Returns an empty buffer that keeps `owner` alive until it is closed and the work before that has finished."""
        return _core.BufferBase(_core.pkaBufferImport(self, 0, 0, 0, owner), None)

    def _keep_until_idle(self, owner: object) -> None:
        with contextlib.suppress(Error):  # nothing runs on a lost device
            self._buffer_that_holds(owner).close()

    def __repr__(self) -> str:
        return f"<pka.Device {self.selector}: {self.name}>" if self.handle else "<pka.Device, closed>"


_devices: dict[int, Device] = {}
_lock = threading.RLock()


def device_of(handle: int) -> Device:
    """Returns the one Device object for a handle, and creates it the first time."""
    with _lock:
        if handle not in _devices:
            dlpack_type = DLPACK_TYPES.get(_core.pkaDeviceGetString(handle, DeviceString.BACKEND), 0)
            ordinal = _core.pkaDeviceGetAttribute(handle, DeviceAttribute.ORDINAL)
            device = _core.DeviceBase.__new__(Device)
            _core.DeviceBase.__init__(device, handle, dlpack_type, ordinal)
            device._imported = False
            on_cpu = device.type == DeviceType.CPU
            device._polling = waits.POLLING_FOR_CPU if on_cpu else waits.POLLING_FOR_GPU
            device._memory_bytes = device.attribute(DeviceAttribute.MEMORY_BYTES)
            _devices[handle] = device
        return _devices[handle]


def devices_in_use() -> list[Device]:
    """Returns the devices for which a Device object exists. Unlike devices(), it loads no plugin."""
    return list(_devices.values())


def devices() -> list[Device]:
    """Every backend's devices: the best first, and the unusable last."""
    return [device_of(_core.pkaDeviceGet(index)) for index in range(_core.pkaDeviceGetCount())]


def plugins() -> list[Plugin]:
    """Tries to load every plugin, and describes each outcome."""
    return [Plugin(*_core.pkaPluginGetInfo(index)) for index in range(_core.pkaPluginGetCount())]

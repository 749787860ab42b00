"""Runs precompiled GPU kernels, named by plain strings, on any vendor's device.

device = pka.Device()
saxpy = pka.Module(device, "kernels.pka")["saxpy"]
saxpy(blocks, 256, n, 2.0, x, y)
"""

from ._base import _core
from ._base.enums import (
    Advice,
    DeviceAttribute,
    DeviceString,
    DeviceType,
    Fault,
    Feature,
    Format,
    KernelAttribute,
    Limit,
    ParamKind,
    Result,
    Support,
)
from ._base.errors import (
    ArgumentMismatchError,
    CompileError,
    CompileWarning,
    DeviceLostError,
    DriverError,
    Error,
    ForkedError,
    InternalError,
    InvalidHandleError,
    InvalidImageError,
    InvalidLaunchConfigError,
    InvalidStateError,
    InvalidValueError,
    NoDeviceError,
    NoImageForDeviceError,
    NotFoundError,
    NotSupportedError,
    OutOfMemoryError,
    OutOfRangeError,
)
from ._base.profiling import profiler_range
from ._buffers.buffer import Buffer
from ._buffers.transfers import Region, advise_memory, copy_box, copy_memory, fill_box, fill_memory
from ._devices.device import Device, MemoryInfo, Plugin, devices, plugins
from ._devices.event import Event
from ._launches.arguments import BFloat16, Local, Pointer, Untyped
from ._launches.compilation import compile
from ._launches.graph import Graph
from ._launches.kernel import Kernel, Launch, LaunchOptions
from ._launches.module import Module
from ._launches.signature import Param
from ._queues.queue import Queue

__all__ = [
    "Advice",
    "ArgumentMismatchError",
    "BFloat16",
    "Buffer",
    "CompileError",
    "CompileWarning",
    "Device",
    "DeviceAttribute",
    "DeviceLostError",
    "DeviceString",
    "DeviceType",
    "DriverError",
    "Error",
    "Event",
    "Fault",
    "Feature",
    "ForkedError",
    "Format",
    "Graph",
    "InternalError",
    "InvalidHandleError",
    "InvalidImageError",
    "InvalidLaunchConfigError",
    "InvalidStateError",
    "InvalidValueError",
    "Kernel",
    "KernelAttribute",
    "Launch",
    "LaunchOptions",
    "Limit",
    "Local",
    "MemoryInfo",
    "Module",
    "NoDeviceError",
    "NoImageForDeviceError",
    "NotFoundError",
    "NotSupportedError",
    "OutOfMemoryError",
    "OutOfRangeError",
    "Param",
    "ParamKind",
    "Plugin",
    "Pointer",
    "Queue",
    "Region",
    "Result",
    "Support",
    "Untyped",
    "advise_memory",
    "compile",
    "copy_box",
    "copy_memory",
    "devices",
    "fill_box",
    "fill_memory",
    "plugins",
    "profiler_range",
]

_version = _core.pkaGetVersion()
__version__ = f"{_version // 1_000_000}.{_version // 1000 % 1000}.{_version % 1000}"

# Tracebacks, help() and pickle then use the public name, such as pka.Buffer, and not that of a private module.
for _name in __all__:
    globals()[_name].__module__ = __name__

"""Runs precompiled GPU kernels, named by plain strings, on any vendor's device.

device = pka.Device()
saxpy = pka.Module(device, "kernels.pka")["saxpy"]
saxpy(blocks, 256, n, 2.0, x, y)
"""

from . import _core
from ._arguments import BFloat16, Local, Pointer, Untyped
from ._buffer import Buffer
from ._device import Device, MemoryInfo, Plugin, devices, plugins
from ._enums import (
    DeviceAttribute,
    DeviceString,
    DeviceType,
    Feature,
    Format,
    KernelAttribute,
    ParamKind,
    Result,
    Support,
)
from ._errors import (
    ArgumentMismatchError,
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
from ._event import Event
from ._graph import Graph
from ._kernel import Kernel, Launch, LaunchOptions
from ._module import Module
from ._profiling import profiler_range
from ._queue import Queue
from ._signature import Param
from ._transfers import Region, copy_box, copy_memory, fill_box, fill_memory

__all__ = [
    "ArgumentMismatchError",
    "BFloat16",
    "Buffer",
    "Device",
    "DeviceAttribute",
    "DeviceLostError",
    "DeviceString",
    "DeviceType",
    "DriverError",
    "Error",
    "Event",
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

# Tracebacks and help() then show the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__

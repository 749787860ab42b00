"""Translates the constants of pka.h into the Python package's enums."""

from typing import NamedTuple

from c_header import Declaration


class _Enum(NamedTuple):
    name: str
    first: str  # its first constant, which tells the C enum that it comes from
    prefix: str  # left out of its members' names
    docstring: str = ""  # only the public ones have one
    base: str = "IntEnum"


_ENUMS = [
    _Enum("Result", "PKA_SUCCESS", "PKA_ERROR_", "The code of an Error."),
    _Enum("DeviceType", "PKA_DEVICE_TYPE_GPU", "PKA_DEVICE_TYPE_", "Values of Device.type."),
    _Enum("Format", "PKA_FORMAT_PTX", "PKA_FORMAT_", "Image formats.", "IntFlag"),
    _Enum("Fault", "PKA_FAULT_NONE", "PKA_FAULT_", "Why a device is lost. NONE is false."),
    _Enum("Limit", "PKA_LIMIT_STACK_BYTES", "PKA_LIMIT_", "A key for Device.limit and Device.set_limit."),
    _Enum("Advice", "PKA_ADVICE_MOVE_TO_DEVICE", "PKA_ADVICE_", "How managed memory will be used."),
    _Enum("Support", "PKA_SUPPORT_NONE", "PKA_SUPPORT_", "How a device provides a Feature. NONE is false."),
    _Enum("DeviceAttribute", "PKA_DEVICE_TYPE", "PKA_DEVICE_", "Keys for Device.attribute."),
    _Enum("Feature", "PKA_DEVICE_SUPPORT_PINNED_MEMORY", "PKA_DEVICE_SUPPORT_", "Keys for Device.supports."),
    _Enum("DeviceString", "PKA_DEVICE_NAME", "PKA_DEVICE_", "Keys for Device.string."),
    _Enum("KernelAttribute", "PKA_KERNEL_PARAM_COUNT", "PKA_KERNEL_", "Keys for Kernel.attribute."),
    _Enum(
        "ParamKind",
        "PKA_PARAM_BYTES",
        "PKA_PARAM_",
        "What an image says about a parameter. BYTES is a struct, or unknown.",
    ),
    _Enum("QueueFlag", "PKA_QUEUE_BLOCKING", "PKA_QUEUE_"),
    _Enum("EventFlag", "PKA_EVENT_NO_TIMING", "PKA_EVENT_"),
    _Enum("BufferFlag", "PKA_BUFFER_PINNED", "PKA_BUFFER_"),
    _Enum("BufferAttribute", "PKA_BUFFER_BYTES", "PKA_BUFFER_"),
    _Enum("TransferFlag", "PKA_TRANSFER_BLOCKING", "PKA_TRANSFER_"),
    _Enum("LaunchFlag", "PKA_LAUNCH_COOPERATIVE", "PKA_LAUNCH_"),
    _Enum("CaptureFlag", "PKA_CAPTURE_BRANCHES", "PKA_CAPTURE_"),
    _Enum("UpdateFlag", "PKA_UPDATE_SAME_SHAPE", "PKA_UPDATE_"),
    _Enum("GraphString", "PKA_GRAPH_DOT", "PKA_GRAPH_"),
    _Enum("ModuleString", "PKA_MODULE_FORMAT", "PKA_MODULE_"),
    _Enum("KernelString", "PKA_KERNEL_NAME", "PKA_KERNEL_"),
    _Enum("ParamFlag", "PKA_PARAM_DROPPED", "PKA_PARAM_"),
    _Enum("ArgType", "PKA_ARG_I8", "PKA_ARG_"),
]

_INTRODUCTION = '''\
"""The constants of pka.h, each without its prefix. scripts/generate writes this module from the header.

The classes without a docstring are not public: users pass keywords and read properties instead.
"""

import enum'''


def render(declarations: list[Declaration]) -> str:
    members: dict[_Enum, list[str]] = {enum: [] for enum in _ENUMS}
    for declaration in declarations:
        for constant, value in declaration.constants.items():
            if not constant.startswith("PKA_VERSION"):
                enum = _enum_of(constant, declaration)
                members[enum].append(f"    {constant.removeprefix(enum.prefix).removeprefix('PKA_')} = {value}")
    return "\n\n\n".join([_INTRODUCTION, *(_class(enum, lines) for enum, lines in members.items())]) + "\n"


def _enum_of(constant: str, declaration: Declaration) -> _Enum:
    candidates = [enum for enum in _ENUMS if enum.first in declaration.constants]
    if not candidates:
        raise ValueError(f"no Python enum takes {constant}; add one to _ENUMS in {__file__}")
    # One C enum may fill several Python ones. The longest prefix that matches decides.
    return max(candidates, key=lambda enum: len(enum.prefix) if constant.startswith(enum.prefix) else 0)


def _class(enum: _Enum, members: list[str]) -> str:
    docstring = [f'    """{enum.docstring}"""', ""] if enum.docstring else []
    return "\n".join([f"class {enum.name}(enum.{enum.base}):", *docstring, *members])

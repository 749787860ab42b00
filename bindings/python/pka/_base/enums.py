"""The constants of pka.h, each without its prefix. scripts/generate writes this module from the header.

The classes without a docstring are not public: users pass keywords and read properties instead.
"""

import enum


class Result(enum.IntEnum):
    """The code of an Error."""

    SUCCESS = 0
    NOT_READY = 1
    INVALID_VALUE = 2
    INVALID_HANDLE = 3
    INVALID_STATE = 4
    OUT_OF_RANGE = 5
    OUT_OF_MEMORY = 6
    NO_DEVICE = 7
    NOT_FOUND = 8
    NOT_SUPPORTED = 9
    INVALID_IMAGE = 10
    NO_IMAGE_FOR_DEVICE = 11
    ARGUMENT_MISMATCH = 12
    INVALID_LAUNCH_CONFIG = 13
    DEVICE_LOST = 14
    FORKED = 15
    DRIVER = 16
    INTERNAL = 17


class DeviceType(enum.IntEnum):
    """Values of Device.type."""

    GPU = 1
    CPU = 2
    OTHER = 3


class Format(enum.IntFlag):
    """Image formats."""

    PTX = 1
    CUBIN = 2
    HSACO = 4
    SPIRV = 8
    ZEBIN = 16
    HOST = 32


class Fault(enum.IntEnum):
    """Why a device is lost. NONE is false."""

    NONE = 0
    UNKNOWN = 1
    ASSERTION = 2
    ILLEGAL_ADDRESS = 3
    MISALIGNED_ADDRESS = 4
    ILLEGAL_INSTRUCTION = 5
    TIMEOUT = 6


class Limit(enum.IntEnum):
    """A key for Device.limit and Device.set_limit."""

    STACK_BYTES = 601
    PRINT_BYTES = 602
    HEAP_BYTES = 603


class Advice(enum.IntEnum):
    """How managed memory will be used."""

    MOVE_TO_DEVICE = 1
    MOVE_TO_HOST = 2
    READ_MOSTLY = 3
    NOT_READ_MOSTLY = 4
    PREFER_DEVICE = 5
    PREFER_HOST = 6
    PREFER_NEITHER = 7
    MAP_ON_DEVICE = 8
    MAP_ON_HOST = 9
    UNMAP_ON_DEVICE = 10
    UNMAP_ON_HOST = 11


class Support(enum.IntEnum):
    """How a device provides a Feature. NONE is false."""

    NONE = 0
    EMULATED = 1
    NATIVE = 2


class DeviceAttribute(enum.IntEnum):
    """Keys for Device.attribute."""

    TYPE = 1
    USABLE = 2
    ORDINAL = 3
    IMAGE_FORMATS = 4
    MEMORY_BYTES = 5
    MAX_BUFFER_BYTES = 6
    COMPUTE_UNITS = 7
    CLOCK_KHZ = 8
    CACHE_BYTES = 9
    MAX_THREADS_PER_BLOCK = 10
    MAX_THREADS_PER_UNIT = 11
    MAX_BLOCK_X = 12
    MAX_BLOCK_Y = 13
    MAX_BLOCK_Z = 14
    MAX_GRID_X = 15
    MAX_GRID_Y = 16
    MAX_GRID_Z = 17
    MAX_SHARED_BYTES = 18
    MAX_SUB_GROUP_SIZE = 19
    NUMA_NODE = 20
    CACHED_BYTES = 21
    MEMORY_CLOCK_KHZ = 22
    MEMORY_BUS_BITS = 23
    FAULT = 24


class Feature(enum.IntEnum):
    """Keys for Device.supports."""

    PINNED_MEMORY = 32
    HOST_REGISTER = 33
    MANAGED_MEMORY = 34
    BOX_COPY = 35
    FILL = 36
    HOST_FUNCTIONS = 37
    GRAPHS = 38
    QUEUE_PRIORITIES = 39
    COOPERATIVE_LAUNCH = 40
    CLUSTERS = 41
    VARIABLES = 42
    FREE_MEMORY = 43
    INTEROP = 44


class DeviceString(enum.IntEnum):
    """Keys for Device.string."""

    NAME = 101
    VENDOR = 102
    BACKEND = 103
    SELECTOR = 104
    ARCHITECTURE = 105
    DRIVER_VERSION = 106
    UUID = 107
    PCI_ADDRESS = 108
    NEAREST_CPUS = 109
    UNUSABLE_REASON = 110


class KernelAttribute(enum.IntEnum):
    """Keys for Kernel.attribute."""

    PARAM_COUNT = 401
    MAX_THREADS_PER_BLOCK = 402
    REQUIRED_BLOCK_X = 403
    REQUIRED_BLOCK_Y = 404
    REQUIRED_BLOCK_Z = 405
    SUB_GROUP_SIZE = 406
    STATIC_SHARED_BYTES = 407
    MAX_DYNAMIC_SHARED_BYTES = 408
    REGISTERS = 409
    PRIVATE_BYTES = 410


class ParamKind(enum.IntEnum):
    """What an image says about a parameter. BYTES is a struct, or unknown."""

    BYTES = 0
    POINTER = 1
    LOCAL = 2
    INT = 3
    FLOAT = 4


class QueueFlag(enum.IntEnum):
    BLOCKING = 1
    HIGH_PRIORITY = 2
    LOW_PRIORITY = 4
    BATCHED = 8


class EventFlag(enum.IntEnum):
    NO_TIMING = 1


class BufferFlag(enum.IntEnum):
    PINNED = 1
    MANAGED = 2


class BufferAttribute(enum.IntEnum):
    BYTES = 201
    FLAGS = 202
    KERNEL_ACCESSIBLE = 203


class TransferFlag(enum.IntEnum):
    BLOCKING = 1


class LaunchFlag(enum.IntEnum):
    COOPERATIVE = 1


class CaptureFlag(enum.IntEnum):
    BRANCHES = 1
    LAZY = 2


class UpdateFlag(enum.IntEnum):
    SAME_SHAPE = 1


class GraphString(enum.IntEnum):
    DOT = 701


class ModuleString(enum.IntEnum):
    FORMAT = 301
    TARGET = 302


class KernelString(enum.IntEnum):
    NAME = 501
    SYMBOL = 502
    SIGNATURE = 503


class ParamFlag(enum.IntEnum):
    DROPPED = 1
    NOT_FLOAT = 2
    STRUCT = 4
    CONST = 8


class ArgType(enum.IntEnum):
    I8 = 1
    U8 = 2
    I16 = 3
    U16 = 4
    I32 = 5
    U32 = 6
    I64 = 7
    U64 = 8
    F16 = 9
    BF16 = 10
    F32 = 11
    F64 = 12
    BUFFER = 13
    POINTER = 14
    BYTES = 15
    LOCAL = 16
    BOOL = 17
    STRUCT = 18

"""One exception for each result code. Where a built-in exception means the same, it is a base too."""

from typing import ClassVar

from . import _core
from .enums import Result


class Error(Exception):
    """A failure, with pka's message."""

    code: ClassVar[Result] = Result.INTERNAL

    def __str__(self) -> str:
        return Exception.__str__(self)  # KeyError would quote it

    @property
    def name(self) -> str:
        """The code's name in C, such as "PKA_ERROR_NOT_FOUND"."""
        return _core.pkaGetErrorName(self.code)


class InvalidValueError(Error, ValueError):
    """A value that makes no sense, or an object of another device."""

    code = Result.INVALID_VALUE


class InvalidHandleError(Error, ValueError):
    """The object was closed, or is of another type."""

    code = Result.INVALID_HANDLE


class InvalidStateError(Error, RuntimeError):
    """The call is not allowed now: inside a host function, during a capture, or before an event is recorded."""

    code = Result.INVALID_STATE


class OutOfRangeError(Error, IndexError, ValueError):
    """An index, a size or a number is out of bounds."""

    code = Result.OUT_OF_RANGE


class OutOfMemoryError(Error, MemoryError):
    """The device or the host has run out of memory."""

    code = Result.OUT_OF_MEMORY


class NoDeviceError(Error, LookupError):
    """No usable device matches."""

    code = Result.NO_DEVICE


class NotFoundError(Error, KeyError):
    """No such file, kernel, variable or pointer."""

    code = Result.NOT_FOUND


class NotSupportedError(Error, NotImplementedError):
    """The device cannot do it, and it cannot be emulated correctly."""

    code = Result.NOT_SUPPORTED


class InvalidImageError(Error, ValueError):
    """The data is not a kernel image, is damaged, or could not be compiled for the device."""

    code = Result.INVALID_IMAGE


class CompileError(InvalidImageError):
    """`compile` found an error in the source. The message holds the compiler's diagnostics."""


class CompileWarning(UserWarning):
    """`compile` succeeded, but the compiler has warnings about the source."""


class NoImageForDeviceError(Error, ValueError):
    """The file is valid, but holds code for other devices only."""

    code = Result.NO_IMAGE_FOR_DEVICE


class ArgumentMismatchError(Error, TypeError):
    """The arguments do not fit the kernel's signature."""

    code = Result.ARGUMENT_MISMATCH


class InvalidLaunchConfigError(Error, ValueError):
    """The grid, the block or a launch option does not fit the kernel or the device."""

    code = Result.INVALID_LAUNCH_CONFIG


class DeviceLostError(Error, RuntimeError):
    """The device has failed, for example through a kernel fault. Later calls on it fail too."""

    code = Result.DEVICE_LOST


class ForkedError(Error, RuntimeError):
    """This process was forked after its parent had used pka."""

    code = Result.FORKED


class DriverError(Error, RuntimeError):
    """The vendor's driver failed."""

    code = Result.DRIVER


class InternalError(Error, RuntimeError):
    """A bug in pka."""

    code = Result.INTERNAL


_BY_CODE: dict[int, type[Error]] = {error.code: error for error in Error.__subclasses__()}


def error_for(code: int, message: str) -> Error:
    return _BY_CODE.get(code, Error)(message)


_core.register_errors(error_for)

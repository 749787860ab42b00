"""Kernel arguments that neither Python nor NumPy has a type for."""

from __future__ import annotations

import array
import contextlib
import ctypes
import math
from typing import Any

import numpy as np

from .._base import _core
from .._base.dtypes import is_native
from .._base.element_types import UNTYPED, element_type_of
from .._base.enums import ArgType
from .._base.errors import InvalidValueError, OutOfRangeError

_ELEMENT_SHIFT = 8  # as in pkaArgOf
_BFLOAT16_INFINITIES = 0x7F80, 0xFF80


class Pointer(_core.Argument):
    """A raw device address. pka does not check it, and does not keep its memory alive."""

    def __init__(self, address: int) -> None:
        super().__init__(ArgType.POINTER, 8, address)


class Local(_core.Argument):
    """The number of bytes to reserve for a parameter that points to local (shared) memory."""

    def __init__(self, nbytes: int) -> None:
        super().__init__(ArgType.LOCAL, nbytes, 0)


class BFloat16(_core.Argument):
    """A number, rounded to bfloat16."""

    def __init__(self, value: float) -> None:
        bits = _core.to_bfloat16(float(value))
        if bits in _BFLOAT16_INFINITIES and not math.isinf(value):
            raise OutOfRangeError(f"{value!r} does not fit bfloat16, whose largest number is about 3.39e38")
        super().__init__(ArgType.BF16, 2, bits)


class Untyped(_core.UntypedBase):
    """Says "I mean these bytes": an array or a buffer then fits any pointer, and a scalar any parameter of its size.

    A plain Python number takes the size of its parameter.
    """

    def __init__(self, value: Any) -> None:
        super().__init__(value.value if isinstance(value, Untyped) else value)

    def __repr__(self) -> str:
        return f"pka.Untyped({self.value!r})"


class Struct(_core.Argument):
    """A record or a complex number by value."""

    def __init__(self, data: bytes, element_type: int) -> None:
        super().__init__(ArgType.STRUCT | element_type << _ELEMENT_SHIFT, len(data), _core.address_of(data))
        self.data = data


def typed_pointer(address: int, element_type: int) -> _core.Argument:
    return _core.Argument(ArgType.POINTER | element_type << _ELEMENT_SHIFT, 8, address)


def with_numpy_view(value: Any) -> Any:
    """Turns an array of ctypes or of the module `array`, even inside pka.Untyped, into a NumPy view of it."""
    inner = value.value if isinstance(value, Untyped) else value
    if not isinstance(inner, ctypes.Array | array.array):
        return value
    try:
        view = np.asarray(memoryview(inner))
    except (ValueError, NotImplementedError):  # NumPy has no dtype for a pointer
        return value
    return view if inner is value else Untyped(view)


def normalize(value: Any, size: int) -> Any:
    """Converts a scalar that the extension does not know into one that it does, for a parameter of `size` bytes.

    These are complex numbers, records, bfloat16, ctypes values, subclasses of float, and scalars inside pka.Untyped.
    Any other value is returned as it is.
    """
    if isinstance(value, Untyped):
        is_struct = isinstance(value.value, ctypes.Structure | ctypes.Union)
        data = bytes(value.value) if is_struct else _bytes_of(normalize(value.value, size), size)
        return value if data is None else data
    if isinstance(value, np.generic):
        return _normalize_numpy(value)
    if isinstance(value, float):
        return float(value)
    if isinstance(value, complex):
        return _normalize_numpy(_narrowed(value, np.complex64 if size == 8 else np.complex128))
    if isinstance(value, ctypes.c_void_p):
        return Pointer(value.value or 0)
    if isinstance(value, ctypes.c_char):
        return np.int8(int.from_bytes(value.value, "little", signed=True))
    if isinstance(value, ctypes._SimpleCData) and isinstance(value.value, int | float):
        return np.asarray(value)[()]
    if isinstance(value, ctypes.Structure | ctypes.Union):
        return _from_ctypes_struct(value)
    return value


def _normalize_numpy(value: np.generic) -> Any:
    dtype = value.dtype
    if dtype.name == "bfloat16":
        return BFloat16(value.item())
    if dtype.hasobject or not isinstance(value, np.void | np.complexfloating):
        return value
    if not is_native(dtype):
        value = np.array([value]).astype(dtype.newbyteorder("="))[0]
    is_opaque = isinstance(value, np.void) and not dtype.names
    return value.tobytes() if is_opaque else Struct(value.tobytes(), element_type_of(dtype))


def _narrowed(number: complex, scalar: type[np.generic]) -> np.generic:
    dtype = np.dtype(scalar)
    try:
        with np.errstate(over="raise"):
            narrow: np.generic = np.array([number], dtype)[0]
    except FloatingPointError:
        raise OutOfRangeError(f"the argument {number!r} does not fit {dtype}") from None
    return narrow


def _from_ctypes_struct(value: ctypes.Structure | ctypes.Union) -> Any:
    dtype = _dtype_of_struct(value)
    if dtype is not None and not is_native(dtype):
        return _normalize_numpy(np.frombuffer(bytes(value), dtype)[0])
    if dtype is None and isinstance(value, ctypes.BigEndianStructure):
        raise InvalidValueError(f"pka cannot convert the byte order of {type(value).__name__}; use ctypes.Structure")
    return Struct(bytes(value), UNTYPED if dtype is None else element_type_of(dtype))


def _dtype_of_struct(value: ctypes.Structure | ctypes.Union) -> np.dtype[Any] | None:
    if isinstance(value, ctypes.Structure):
        with contextlib.suppress(TypeError, ValueError, NotImplementedError):  # NumPy has no bit fields or pointers
            return np.dtype(type(value))
    return None


def _bytes_of(value: Any, size: int) -> bytes | None:
    """Returns None if the value is not a scalar, or is a Python number that does not fit `size` bytes."""
    if isinstance(value, np.generic):
        return None if value.dtype.hasobject else value.tobytes()
    if isinstance(value, bytes):
        return value
    if isinstance(value, Struct):
        return value.data
    if isinstance(value, Pointer | BFloat16):
        nbytes, bits = value._bits()
        return bits.to_bytes(nbytes, "little")
    if isinstance(value, float) and size in (2, 4, 8):
        return _narrowed(value, np.dtype(f"f{size}").type).tobytes()
    if isinstance(value, int) or value is None:
        with contextlib.suppress(OverflowError):
            return (value or 0).to_bytes(size or 8, "little", signed=(value or 0) < 0)
    return None


def _register_numpy_scalars() -> None:
    for character in "filIdLqQhHbBe?":  # the most common first
        dtype = np.dtype(character)
        _core.register_scalar_type(dtype.type, element_type_of(dtype))


_register_numpy_scalars()

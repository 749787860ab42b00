"""Checks dtypes, shapes and host arrays, and converts dtypes between NumPy and DLPack."""

from __future__ import annotations

import contextlib
import importlib
import operator
import reprlib
from collections.abc import Sequence
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .errors import InvalidValueError, OutOfRangeError

Shape: TypeAlias = SupportsIndex | Sequence[SupportsIndex]

# DLPack's type code for each of NumPy's kinds.
_CODES = {"i": 0, "u": 1, "f": 2, "c": 5, "b": 6}
# NumPy itself lacks these; ml_dtypes has them.
_EXTRA_CODES = {"bfloat16": 4, "float8_e4m3fn": 10, "float8_e4m3fnuz": 11, "float8_e5m2": 12, "float8_e5m2fnuz": 13}


def to_dlpack_type(dtype: np.dtype[Any]) -> tuple[int, int]:
    """Returns DLPack's type code, and the size in bits."""
    code = _EXTRA_CODES.get(dtype.name, _CODES.get(dtype.kind))
    if code is None or dtype.char in "gG":
        raise BufferError(f"DLPack has no type for {dtype}; export a view of another dtype")
    return code, 8 * dtype.itemsize


def from_dlpack_type(code: int, bits: int, lanes: int) -> np.dtype[Any]:
    """A type that neither NumPy nor ml_dtypes has becomes plain bytes of the same size."""
    if bits * lanes % 8:
        raise InvalidValueError(f"the array's elements have {bits * lanes} bits; view them as whole bytes")
    with contextlib.suppress(ImportError, TypeError):
        for kind, known in _CODES.items():
            if known == code and lanes == 1:
                return np.dtype(f"{kind}{bits // 8}")
        for name, known in _EXTRA_CODES.items():
            if known == code and lanes == 1:
                scalar: type[np.generic] = getattr(importlib.import_module("ml_dtypes"), name)
                return np.dtype(scalar)
    return np.dtype(f"V{bits * lanes // 8}")


def is_native(dtype: np.dtype[Any]) -> bool:
    """Whether every number has this machine's byte order. `dtype.isnative` overlooks a field that is an array."""
    dtype = dtype.base
    return all(is_native(dtype[name]) for name in dtype.names) if dtype.names else dtype.isnative


def element_type(dtype: DTypeLike) -> np.dtype[Any]:
    """Returns the dtype, if a device can hold such elements."""
    result = np.dtype(dtype)
    if result.hasobject or result.itemsize == 0 or result.subdtype:
        raise InvalidValueError(f"a device cannot hold elements of dtype {result}")
    if not is_native(result):
        raise InvalidValueError(f"dtype {result} has the wrong byte order; convert it with astype")
    return result


def element_bytes(value: Any, dtype: np.dtype[Any]) -> bytes:
    """Returns `value` as one element. Refuses a value that NumPy would wrap around, cut short or make infinite."""
    start = f"the buffer holds {dtype}, and cannot be filled with {reprlib.repr(value)}"
    if dtype.kind in "biufc":
        value = _number_for(dtype, value, start)
    else:
        _require_fit(dtype, value, start)
    try:
        with np.errstate(over="raise"):
            element = np.array(value, dtype)
    except (FloatingPointError, OverflowError):
        raise OutOfRangeError(f"{start}, which overflows") from None
    if element.size != 1:
        raise InvalidValueError(f"{start}; give one element, or a pattern as bytes")
    return element.tobytes()


def _require_fit(dtype: np.dtype[Any], value: Any, start: str) -> None:
    """Refuses a value that `dtype`, or any member of it, would lose part of."""
    if isinstance(value, np.ndarray | np.void) and value.size == 1:
        value = value.item()
    if dtype.subdtype or isinstance(value, list | np.ndarray):
        for each in value if isinstance(value, list | tuple | np.ndarray) else [value]:
            _require_fit(dtype.base, each, start)
    elif dtype.names:
        members = value if isinstance(value, tuple) else [value] * len(dtype.names)
        for name, member in zip(dtype.names, members, strict=False):
            _require_fit(dtype[name], member, start)
    elif dtype.kind in "biufc":
        for each in value if isinstance(value, tuple) else [value]:
            _number_for(dtype, each, start)
    elif dtype.kind in "SU":
        if (np.array(value, dtype) != np.array(value, dtype.kind)).any():
            raise OutOfRangeError(f"{start}, which is too long")
    elif dtype.kind == "V" and isinstance(value, bytes | bytearray) and len(value) > dtype.itemsize:
        raise OutOfRangeError(f"{start}, which is too long")


def _number_for(dtype: np.dtype[Any], value: Any, start: str) -> Any:
    """Returns the one number in `value`, unless `dtype` would lose part of it. Error messages begin with `start`."""
    numbers = np.asarray(value, object)
    if numbers.size != 1:
        raise InvalidValueError(f"{start}; give one element, or a pattern as bytes")
    number = numbers.item()
    if number is None or isinstance(number, str):
        raise TypeError(start)
    if dtype.kind != "c" and isinstance(number, complex | np.complexfloating):
        if number.imag:
            raise InvalidValueError(f"{start}, which has an imaginary part")
        number = number.real
    if dtype.kind not in "iu":
        return number
    try:
        whole = int(number)
    except (OverflowError, ValueError):  # infinity or NaN
        whole = None
    if whole is None or whole != number:
        raise InvalidValueError(f"{start}, which is no whole number")
    limits = np.iinfo(dtype)
    if not limits.min <= whole <= limits.max:
        raise OutOfRangeError(f"{start}: the range is {limits.min} to {limits.max}")
    return whole


def to_shape(shape: Shape) -> tuple[int, ...]:
    sizes = tuple(map(operator.index, shape if isinstance(shape, Sequence) else [shape]))
    if any(size < 0 for size in sizes):
        raise OutOfRangeError(f"the shape {sizes} has a negative size")
    return sizes


def host_array(memory: Any, what: str, *, writable: bool = False) -> NDArray[Any]:
    """Views an array or a bytes-like object as a contiguous NumPy array. `what` names it in error messages."""
    try:
        array = memory if isinstance(memory, np.ndarray) else np.asarray(memoryview(memory))
    except TypeError:
        raise TypeError(f"{what} must be a NumPy array or bytes-like, not {type(memory).__name__}") from None
    element_type(array.dtype)
    if not array.flags.c_contiguous:
        raise InvalidValueError(f"{what} is not contiguous in row-major order; use numpy.ascontiguousarray")
    if writable and not array.flags.writeable:
        raise InvalidValueError(f"{what} is read-only")
    return array

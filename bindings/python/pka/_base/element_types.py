"""Turns a dtype into the element type that a launch checks against the kernel's parameter."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from . import _core
from .dtypes import to_dlpack_type
from .enums import ArgType

UNTYPED = 0
# Kinds that DLPack lacks and that kernels see as integers: times, and the characters of strings.
_OTHER_KINDS = {"m": ArgType.I64, "M": ArgType.I64, "S": ArgType.I8, "U": ArgType.U32}


@functools.lru_cache(maxsize=256)
def element_type_of(dtype: np.dtype[Any]) -> int:
    """Returns a PKA_ARG_* number, or UNTYPED for plain bytes such as the dtype "V4"."""
    dtype = dtype.base
    if dtype.names:
        members = {element_type_of(dtype[name]) for name in dtype.names}
        return members.pop() if len(members) == 1 else ArgType.STRUCT
    if issubclass(dtype.type, np.void):
        return UNTYPED
    if dtype.kind in _OTHER_KINDS:
        return _OTHER_KINDS[dtype.kind]
    try:
        return _core.element_type_of(*to_dlpack_type(dtype), 1)
    except BufferError:
        return ArgType.U8 if dtype.itemsize == 1 else ArgType.STRUCT  # so that it passes for no kind of number


def opaque(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """Returns the dtype of plain bytes that has the same size."""
    return np.dtype((np.void, dtype.itemsize))

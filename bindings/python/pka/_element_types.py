"""What a launch is told about the elements of an array or the members of a struct."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from . import _core
from ._dtypes import to_dlpack_type
from ._enums import ArgType

UNTYPED = 0
# Kinds that DLPack lacks and that kernels see as integers: times, and the characters of strings.
_OTHER_KINDS = {"m": ArgType.I64, "M": ArgType.I64, "S": ArgType.I8, "U": ArgType.U32}


@functools.lru_cache(maxsize=256)
def element_type_of(dtype: np.dtype[Any]) -> int:
    """A PKA_ARG_* number. Opaque bytes, as in the dtype "V4", are UNTYPED."""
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
        return ArgType.U8 if dtype.itemsize == 1 else ArgType.STRUCT  # at least it is no other number


def opaque(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """Plain bytes of the same size."""
    return np.dtype((np.void, dtype.itemsize))

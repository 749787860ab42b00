"""Ranges for profilers."""

import contextlib
from collections.abc import Iterator

from . import _core


@contextlib.contextmanager
def profiler_range(label: str) -> Iterator[None]:
    """Labels a `with` block, or a decorated function, in NVTX and roctx profilers and in PKA_TRACE's file."""
    _core.pkaRangePush(label)
    try:
        yield
    finally:
        _core.pkaRangePop()

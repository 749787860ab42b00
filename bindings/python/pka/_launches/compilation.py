"""Compiling CUDA source at run time."""

from __future__ import annotations

import os
import threading
import warnings
from collections.abc import Iterable

from .._base import _core
from .._base.errors import CompileError, CompileWarning, InvalidImageError, InvalidValueError
from .._devices import waits
from .._devices.device import Device
from .module import Module

# The compiler ends at once when it is cancelled, but a driver that is loading the result does not.
_SECONDS_TO_CLEAN_UP = 1


def _encode(text: str, what: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"{what} must be a str, not {type(text).__name__}")
    if "\0" in text:
        raise InvalidValueError(f"{what} has a NUL character at index {text.index(chr(0))}; write it as \\0")
    return text.encode("utf-8", "surrogateescape")


def _encode_all(strings: Iterable[str], what: str) -> list[bytes]:
    if isinstance(strings, str):
        raise TypeError(f"{what} must be a list of strings, as in {what}=[{strings!r}]")
    return [_encode(text, f"{what}[{index}]") for index, text in enumerate(strings)]


def compile(
    source: str,
    device: Device | str | None = None,
    *,
    names: Iterable[str] = (),
    options: Iterable[str] = (),
    filename: str | os.PathLike[str] = "",
) -> Module:
    """Compiles CUDA source for a device, or takes the result from the cache on disk, and loads it.

    `device` may be a selector, and is `Device()` by default. `names` are template instances, such as "sum<float>",
    which the module then knows by the same strings. `options` are those of NVRTC. `filename` names the source in
    messages, and `#include "x.h"` looks in its folder first. An error in the source raises CompileError.
    """
    arguments = _encode(source, "the source"), _encode_all(names, "names"), _encode_all(options, "options"), filename
    chosen = Device(device or "") if isinstance(device, str | None) else device
    if not isinstance(chosen, Device):
        raise TypeError(f"device must be a pka.Device or a selector, not {type(device).__name__}")
    compilation = _core.Compilation()
    ended = threading.Event()

    def run() -> tuple[_core.Object, bytes]:
        try:
            handle, messages = compilation.run(chosen, *arguments)
            return _core.Object(_core.Kind.MODULE, handle), messages
        finally:
            ended.set()

    try:
        loaded, messages = waits.while_compiling(run)
    except InvalidImageError as error:
        raise CompileError(*error.args) from None
    except BaseException:  # after Ctrl-C, the call goes on in another thread
        compilation.cancel()
        ended.wait(_SECONDS_TO_CLEAN_UP)
        raise
    if messages:
        warnings.warn(messages.decode(errors="replace"), CompileWarning, stacklevel=2)
    return Module._of_object(chosen, loaded)

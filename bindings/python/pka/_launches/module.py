"""Modules."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike

from .._base import _core
from .._base.dtypes import host_array
from .._base.enums import KernelString, ModuleString
from .._buffers.buffer import Buffer
from .._devices import waits
from .._devices.device import Device
from .kernel import Kernel

if TYPE_CHECKING:
    from typing_extensions import Self


def _spec_constant(key: int, value: Any) -> tuple[int, int, int]:
    if not isinstance(value, bool | np.bool_ | np.integer | np.floating) or np.asarray(value).itemsize > 8:
        raise TypeError(f"specialization constant {key} is {value!r}; give it a type, as in numpy.int32({value!r})")
    data = np.asarray(value).tobytes()
    return key, len(data), int.from_bytes(data, "little")


def _load(load: Callable[[], int]) -> _core.Object:
    """The handle gets its owner at once, so that a load that Ctrl-C has abandoned is unloaded when it ends."""
    return waits.while_compiling(lambda: _core.Object(_core.Kind.MODULE, load()))


class Module(Mapping[str, Kernel]):
    """A vendor's image or a .pka bundle, from a path or from bytes, loaded on one device.

    It maps display names to kernels. Look-up also takes a symbol, an alias, a demangled name or an unambiguous short
    name. Loading runs the image's code: load only what you trust.
    """

    def __init__(
        self,
        device: Device,
        source: str | os.PathLike[str] | bytes | bytearray | memoryview,
        *,
        spec_constants: Mapping[int, bool | np.generic] | None = None,
        build_options: str = "",
    ) -> None:
        options = [_spec_constant(*item) for item in (spec_constants or {}).items()], build_options
        if isinstance(source, str | os.PathLike):
            loaded = _load(lambda: _core.pkaModuleLoadWithOptions(device, source, options))
        else:
            image = host_array(source, "the image")
            loaded = _load(
                lambda: _core.pkaModuleLoadDataWithOptions(device, _core.address_of(image), image.nbytes, options)
            )
        self._adopt(device, loaded)

    @classmethod
    def _of_object(cls, device: Device, loaded: _core.Object) -> Self:
        module = cls.__new__(cls)
        module._adopt(device, loaded)
        return module

    def _adopt(self, device: Device, loaded: _core.Object) -> None:
        self.device = device
        # The module holds its kernels. They hold this object and not the module, since a cycle would delay unloading.
        self._object = loaded
        self._kernels: dict[str, Kernel] = {}

    @property
    def handle(self) -> int:
        """The handle of the C API, or 0 once closed."""
        return self._object.handle

    @property
    def format(self) -> str:
        """The format of the image that was loaded: "ptx", "cubin", "hsaco", "spirv", "zebin" or "host"."""
        return _core.pkaModuleGetString(self._object, ModuleString.FORMAT)

    @property
    def target(self) -> str:
        return _core.pkaModuleGetString(self._object, ModuleString.TARGET)

    def __getitem__(self, name: str) -> Kernel:
        kernel = self._kernels.get(name)
        if kernel is None:
            handle = waits.while_compiling(lambda: _core.pkaModuleGetKernel(self._object, name))
            kernel = self._kernels[name] = Kernel(handle, self._object)
        return kernel

    def __len__(self) -> int:
        return _core.pkaModuleGetKernelCount(self._object)

    def __iter__(self) -> Iterator[str]:
        for index in range(len(self)):
            yield _core.pkaKernelGetString(_core.pkaModuleGetKernelByIndex(self._object, index), KernelString.NAME)

    def variable(self, name: str, dtype: DTypeLike | None = None) -> Buffer:
        """A __device__ or __constant__ variable, as a buffer that keeps the module loaded."""
        return Buffer._of_bytes(_core.pkaModuleGetVariable(self._object, name)).view(dtype)

    def close(self) -> None:
        """Destroys the module and its kernels. Queued work, launches, graphs and variables keep the code loaded."""
        self._object.close()
        self._kernels.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    # Unlike other mappings, modules are compared by identity.
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __repr__(self) -> str:
        if not self.handle:
            return "<pka.Module, closed>"
        return f"<pka.Module of {len(self)} kernels, {self.format} on {self.device.selector}>"

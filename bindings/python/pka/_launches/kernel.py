"""Kernels, and prepared launches."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias, TypedDict

from .._base import _core
from .._base.enums import KernelAttribute, KernelString
from .._base.errors import Error
from .._buffers.buffer import Buffer
from .._devices.device import Device, device_of
from .._queues import captures
from .._queues.queue import Queue, queue_for
from .arguments import Untyped, normalize, with_numpy_view
from .array_launch import ArrayLaunch, read_only_checks_for, refuse_arrays, resolve_untyped
from .read_only import ReadOnlyCheck
from .signature import Param, Parameters, to_param

if TYPE_CHECKING:
    from typing_extensions import Unpack

Dim: TypeAlias = SupportsIndex | tuple[SupportsIndex, ...] | list[int]


class LaunchOptions(TypedDict, total=False):
    """The keywords of a launch. They mean what the fields of pkaLaunchConfig_t do."""

    shared_bytes: int
    label: str | None
    cluster: Dim | None
    cooperative: bool
    sub_group_size: int


class Kernel(_core.KernelBase):
    """One of a module's kernels, which it keeps loaded. Call it as `kernel(grid, block, *args, queue=None)`.

    Python numbers are converted by the kernel's signature, and NumPy scalars keep their type. A NumPy array is copied
    in and out. An array of PyTorch, CuPy, JAX or Numba is passed with no copy, and the kernel is ordered with that
    library's work. Types must fit the parameters; pka.Untyped(x) passes a value as plain bytes.
    """

    handle: int
    device: Device
    name: str  # the display name: at most 64 characters, and unique in its module
    signature: str  # as the image tells it: "saxpy(i32, f32, ptr, ptr)"
    params: tuple[Param, ...]

    def __init__(self, handle: int, module: object, types: str | None = None) -> None:
        self.handle, self._module = handle, module
        self.device = device_of(_core.pkaKernelGetDevice(handle))
        self.name = _core.pkaKernelGetString(handle, KernelString.NAME)
        self.signature = _core.pkaKernelGetString(handle, KernelString.SIGNATURE)
        described = (_core.pkaKernelGetParam(handle, i) for i in range(self.attribute(KernelAttribute.PARAM_COUNT)))
        self.params = tuple(to_param(*fields) for fields in described)
        self._parameters = Parameters(self.name, self.signature, self.params, types)
        _core.initialize_kernel(self, handle, self.device, self._parameters.rules)

    if TYPE_CHECKING:

        def __call__(
            self, grid: Dim, block: Dim, /, *args: Any, queue: Queue | None = None, **options: Unpack[LaunchOptions]
        ) -> None: ...

    def with_signature(self, types: str) -> Kernel:
        """Returns the same kernel with its parameters' types stated, as in "i32, f32, ptr, ptr".

        Use it when the image does not record them. The types are i8 to i64, u8 to u64, f16, bf16, f32, f64, bool, ptr,
        const_ptr (a pointer that the kernel only reads through), local and bytes (a struct).
        """
        return Kernel(self.handle, self._module, types)

    def attribute(self, key: KernelAttribute) -> int:
        return _core.pkaKernelGetAttribute(self.handle, key)

    @property
    def symbol(self) -> str:
        return _core.pkaKernelGetString(self.handle, KernelString.SYMBOL)

    def occupancy(self, threads_per_block: int, shared_bytes: int = 0) -> int:
        """How many such blocks one compute unit runs at once."""
        return _core.pkaKernelGetOccupancy(self.handle, threads_per_block, shared_bytes)

    def vector_width(self, requested: int = 0) -> int:
        """The largest power of two that exceeds neither `requested`, if given, nor the kernel's sub-group size."""
        return _core.pkaKernelGetVectorWidth(self.handle, requested)

    def suggest_launch(self, items: int, shared_bytes: int = 0) -> tuple[tuple[int, int, int], tuple[int, int, int]]:
        """Returns a grid and a block that suit the kernel and have at least one thread for each item."""
        return _core.pkaKernelSuggestLaunch(self.handle, items, shared_bytes)

    def prepare(self, grid: Dim, block: Dim, /, *args: Any, **options: Unpack[LaunchOptions]) -> Launch:
        """Checks a launch once, to be submitted any number of times."""
        return Launch(self, grid, block, *args, **options)

    def launch_raw(
        self,
        grid: Dim,
        block: Dim,
        arguments: bytes,
        /,
        *,
        queue: Queue | None = None,
        **options: Unpack[LaunchOptions],
    ) -> None:
        """For kernels whose parameters pka cannot read: passes all arguments as one block of bytes, unchecked."""
        queue = queue_for(self.device, queue)
        raw = bytes(memoryview(arguments))
        queue._launch(lambda: _core.pkaLaunchKernelRaw(self, (grid, block, options), raw, queue), self)
        queue._finish_call()

    def _launch(self, grid: Dim, block: Dim, /, *args: Any, queue: Queue | None = None, **options: Any) -> None:
        """The slow path of a call. The extension comes here for every launch that it cannot do alone."""
        values = [self._normalize(index, value) for index, value in enumerate(args)]
        queue = captures.queue_on(self.device) if queue is None else queue_for(self.device, queue)
        if queue is not None and queue._capturing:
            refuse_arrays(dict(enumerate(values)), self._parameters)
        with ArrayLaunch(values, self._parameters, self.device, queue).ordered() as chosen:
            chosen._launch(lambda: _core.pkaLaunchKernel(self, (grid, block, options), tuple(values), chosen), self)

    def _normalize(self, index: int, value: Any) -> Any:
        value = with_numpy_view(value)
        if isinstance(value, Untyped):
            value = resolve_untyped(value, index, self._parameters)
        return normalize(value, self._parameters.size(index))

    def _argument_for_later(self, index: int, value: Any) -> Any:
        """Converts an argument of a prepared launch or of a graph, which take no arrays."""
        refuse_arrays({index: with_numpy_view(value)}, self._parameters)
        return self._normalize(index, value)

    def _refusal(self, index: int, value: Any) -> Error:
        return self._parameters.refusal(index, value)

    def __repr__(self) -> str:
        return f"<pka.Kernel {self.signature}>"


class Launch(_core.LaunchBase):
    """A kernel, a shape and arguments, checked once. It keeps its module and buffers alive."""

    def __init__(self, kernel: Kernel, grid: Dim, block: Dim, /, *args: Any, **options: Unpack[LaunchOptions]) -> None:
        values = tuple(kernel._argument_for_later(index, value) for index, value in enumerate(args))
        super().__init__(_core.pkaLaunchCreate(kernel, (grid, block, options), values))
        self.kernel = kernel
        # Views, which stay valid if the user closes the buffers.
        self._buffers = {index: value.view() for index, value in enumerate(values) if isinstance(value, Buffer)}
        self._checks: dict[int, ReadOnlyCheck] = {}
        self._update_read_only_checks()

    def set_arg(self, index: int, value: Any) -> None:
        """Replaces one argument for later submits."""
        self.kernel._parameters.check_index(index)
        value = self.kernel._argument_for_later(index, value)
        _core.pkaLaunchSetArg(self, self.kernel, index, value)
        replaced = self._buffers.pop(index, None)
        if isinstance(value, Buffer):
            self._buffers[index] = value.view()
        if replaced is not None or isinstance(value, Buffer):
            self._update_read_only_checks()

    def set_config(self, grid: Dim, block: Dim, **options: Unpack[LaunchOptions]) -> None:
        """Replaces the grid, the block and all options for later submits. An option left out gets its default."""
        _core.pkaLaunchSetConfig(self, (grid, block, options))

    if TYPE_CHECKING:

        def submit(self, queue: Queue | None = None) -> None: ...

    def close(self) -> None:
        """Destroys the launch. What was submitted still runs."""
        super().close()
        self._buffers, self._checks = {}, {}

    def _update_read_only_checks(self) -> None:
        checks = read_only_checks_for(self._buffers, self.kernel._parameters)
        for index in (self._checks.keys() | checks.keys()) & self._buffers.keys():
            _core.pkaLaunchSetArg(
                self, self.kernel, index, checks[index].copy if index in checks else self._buffers[index]
            )
        self._checks, self._has_checks = checks, bool(checks)

    def _submit(self, queue: Queue | None = None) -> None:
        """The slow path of submit. The extension comes here for every submit that it cannot do alone."""
        chosen = queue_for(self.kernel.device, queue)
        for check in self._checks.values():
            check.before_launch(chosen)
        chosen._launch(lambda: _core.pkaLaunchSubmit(self, chosen), self.kernel)
        for check in self._checks.values():
            check.after_launch(chosen)
        chosen._finish_call()

"""The host's time for one launch of saxpy from Python, against raw C and other libraries, in one process.

Run it with PYTHONPATH=build/release/python. It needs nvcc, PyTorch, Triton, CuPy 14 and cuda.core.
"""

import argparse
import ctypes
import json
import math
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pka

sys.path.append(str(Path(__file__).resolve().parents[2] / "bindings/python/gpu"))
import builds

torch, cupy, cuda_core, triton_kernels = builds.require("torch", "cupy", "cuda.core", "triton_kernels")

N = THREADS = 128
BATCH = 200  # launches in one turn: too few to fill the driver's queue
RAW, TRITON = "cuLaunchKernel in C", "Triton's launch, PyTorch tensors"

# What each way is compared with, and the most time that it may take; 0 asks for nothing.
ROWS = [
    ("pka, buffers", RAW, 1.2),
    ("pka, buffers, default queue", RAW, 0),
    ("pka, prepared launch", RAW, 0),
    ("cuda.core (unchecked)", RAW, 0),
    ("CuPy (unchecked)", RAW, 0),
    ("pka, CuPy arrays", RAW, 0),
    ("pka, PyTorch tensors", RAW, 0),
    (TRITON, RAW, 0),
    ("pka, Triton's kernel, PyTorch tensors", TRITON, 1),
]


class Ways:
    """Each method launches BATCH times on the same memory, and on one stream unless its row says otherwise."""

    def __init__(self):
        self.device = pka.Device("cuda")
        self.stream = torch.cuda.Stream()
        torch.cuda.set_stream(self.stream)
        self.cupy_stream = cupy.cuda.Stream.from_external(self.stream).use()
        self.queue = pka.Queue.from_native(self.device, self.stream)
        self.buffers = [pka.Buffer.from_numpy(self.device, np.full(N, value, np.float32)) for value in (1, 0)]
        self.tensors = [torch.from_dlpack(buffer) for buffer in self.buffers]
        self.arrays = [cupy.from_dlpack(buffer) for buffer in self.buffers]

        cubin = builds.nvcc_image("cubin")
        self.saxpy = pka.Module(self.device, cubin)["saxpy"].with_signature("i32, f32, ptr, ptr")
        self.launch = self.saxpy.prepare(1, THREADS, N, 1.0, *self.buffers)
        self.cupy_saxpy = cupy.RawModule(path=str(cubin)).get_function("saxpy")
        compiled = triton_kernels.saxpy[(1,)](N, 0.0, *self.tensors, N)
        self.packed_saxpy = builds.packed_triton(compiled, "cubin").with_signature("i32, f32, ptr, ptr")
        core_device = cuda_core.Device()
        core_device.set_current()
        self.core_stream = core_device.create_stream(self.stream)
        self.core_saxpy = cuda_core.ObjectCode.from_cubin(str(cubin)).get_kernel("saxpy")

        library, source = builds.SCRATCH / "raw_launch.so", Path(__file__).with_name("raw_launch.c")
        subprocess.run(["nvcc", "-O2", "-shared", "-Xcompiler=-fPIC", source, "-o", library, "-lcuda"], check=True)
        self.raw_loop = ctypes.CDLL(library).launchSaxpy
        pointer = ctypes.c_void_p
        self.raw_loop.argtypes = ctypes.c_int, pointer, pointer, ctypes.c_int, ctypes.c_float, pointer, pointer
        handles = self.cupy_saxpy.kernel.ptr, self.stream.cuda_stream
        self.raw_arguments = BATCH, *handles, N, 1.0, *(buffer.pointer for buffer in self.buffers)

    def by_name(self):
        return {
            RAW: self.raw,
            "pka, buffers": lambda: self.pka_on_queue(*self.buffers),
            "pka, buffers, default queue": lambda: self.pka(self.saxpy, *self.buffers),
            "pka, prepared launch": self.prepared,
            "cuda.core (unchecked)": self.core,
            "CuPy (unchecked)": self.cupy,
            "pka, CuPy arrays": lambda: self.pka(self.saxpy, *self.arrays),
            "pka, PyTorch tensors": lambda: self.pka(self.saxpy, *self.tensors),
            TRITON: self.triton,
            "pka, Triton's kernel, PyTorch tensors": lambda: self.pka(self.packed_saxpy, *self.tensors),
        }

    def raw(self):
        if error := self.raw_loop(*self.raw_arguments):
            raise RuntimeError(f"cuLaunchKernel gave {error}")

    def pka_on_queue(self, x, y):
        saxpy, queue = self.saxpy, self.queue
        for _ in range(BATCH):
            saxpy(1, THREADS, N, 1.0, x, y, queue=queue)

    def pka(self, saxpy, x, y):
        for _ in range(BATCH):
            saxpy(1, THREADS, N, 1.0, x, y)

    def prepared(self):
        launch, queue = self.launch, self.queue
        for _ in range(BATCH):
            launch.submit(queue)

    def core(self):
        launch, stream, saxpy = cuda_core.launch, self.core_stream, self.core_saxpy
        config, n, a = cuda_core.LaunchConfig(grid=1, block=THREADS), np.int32(N), np.float32(1)
        x, y = self.raw_arguments[-2:]
        for _ in range(BATCH):
            launch(stream, config, saxpy, n, a, x, y)

    def cupy(self):
        saxpy, n, a, (x, y) = self.cupy_saxpy, np.int32(N), np.float32(1), self.arrays
        for _ in range(BATCH):
            saxpy((1,), (THREADS,), (n, a, x, y))

    def triton(self):
        saxpy, (x, y) = triton_kernels.saxpy, self.tensors
        for _ in range(BATCH):
            saxpy[(1,)](N, 1.0, x, y, N)


def measure(ways, seconds):
    """The seconds for one launch in each round. The order of the ways changes from round to round."""
    turns, order = list(ways.by_name().items()), random.Random(1)
    times = {name: [] for name, _ in turns}
    y, deadline = ways.tensors[1], time.perf_counter() + seconds
    while len(times[RAW]) < 5 or time.perf_counter() < deadline:
        order.shuffle(turns)
        for name, turn in turns:
            y.zero_()
            torch.cuda.synchronize()
            turn()  # warms the caches
            torch.cuda.synchronize()
            start = time.perf_counter()
            turn()
            times[name].append((time.perf_counter() - start) / BATCH)
            torch.cuda.synchronize()
            if y.tolist() != [2 * BATCH] * N:
                raise RuntimeError(f"wrong result from {name}: {y[0].item()}")
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", type=Path, help="append each row to this file, as the other benchmarks do")
    parser.add_argument("--effort", type=float, default=1, help="multiplies the time that it runs for")
    options = parser.parse_args()

    ways = Ways()
    times = measure(ways, 5 * options.effort)
    machine = f"{ways.device.name}, Python {sys.version.split()[0]}"
    print(f"python: {machine}, {len(times[RAW])} rounds")
    for work, baseline, limit in ROWS:
        ratios = sorted(ours / theirs for ours, theirs in zip(times[work], times[baseline], strict=True))
        ratio, reach = statistics.median(ratios), math.ceil(0.98 * math.sqrt(len(ratios)))
        interval = ratios[max(len(ratios) // 2 - reach, 0)], ratios[min(len(ratios) // 2 + reach, len(ratios) - 1)]
        row = {
            "group": "python",
            "work": f"Launch from Python: {work}",
            "machine": machine,
            "kind": "time",
            "value": ratio,
            "limit": limit,
            "met": not limit or ratio <= limit,
            "uncertainty": (interval[1] - interval[0]) / 2 / ratio,
            "baseline": baseline,
            "baseline_seconds": statistics.median(times[baseline]),
            "pka_seconds": statistics.median(times[work]),
            "bytes": 0,
            "rounds": len(ratios),
        }
        verdict = f"  <= {limit} {'ok' if row['met'] else 'MISSED'}" if limit else ""
        both = f"{row['baseline_seconds'] * 1e6:7.2f} us {row['pka_seconds'] * 1e6:7.2f} us"
        print(f"{work:40}{both} {ratio:7.3f} x {baseline}{verdict}")
        if options.json:
            with options.json.open("a") as file:
                print(json.dumps(row), file=file)


if __name__ == "__main__":
    main()

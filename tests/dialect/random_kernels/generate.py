"""The differential test: generate.py PKA OUTPUT_FOLDER FIRST_SEED COUNT FLAG...

Writes a random kernel for each seed, works out its result with the plain reference, and builds it with `pka build
FLAG...`. The output is a list that test_cases.cpp runs, like those of cases.py. A failure names the kernel, whose
number is its seed; the sources stay in the output folder.
"""

import math
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
from reference import COUNTERS, LOCALS, VARIABLES, WORD, Block
from statements import Place, sequence

KERNELS_IN_A_BUNDLE = 50
SHAPES = [(32, 1, 1), (64, 1, 1), (128, 1, 1), (40, 1, 1), (7, 1, 1), (97, 1, 1), (8, 4, 2), (16, 6, 1), (5, 7, 2)]

PREAMBLE = f"""
static __device__ void record(unsigned* out, unsigned id, unsigned value) {{
  out[{COUNTERS} + id] = out[{COUNTERS} + id] * 31 + value;
}}
"""
KERNEL = """
extern "C" __global__ void random_{seed}(int* results, const int* in) {{
unsigned* const out = reinterpret_cast<unsigned*>(results);
const unsigned t = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z), lane = t % 32, warp = t / 32;
const unsigned threads = blockDim.x * blockDim.y * blockDim.z, id = blockIdx.x * threads + t;
unsigned {variables}, own[{locals}] = {{}};
{shared}
{body}record(out, id, v0 + 3 * v1 + 5 * v2 + 7 * v3);
}}
"""


def make_kernel(seed):
    """Returns the source, and the fields of its line in the list."""
    random = Random(seed)
    shape, grid = random.choice(SHAPES), random.randint(1, 3)
    # Kernels with no barrier, or with no cooperation at all, take other paths through the compiler.
    place = random.choice(
        (Place(), Place(), Place(lanes=None), Place(whole_block=False), Place(whole_block=False, lanes=None))
    )
    body = sequence(random, place, 3, 6)

    out = np.zeros(COUNTERS + grid * math.prod(shape), dtype=np.uint64)
    for index in range(grid):
        block = Block(shape, index, out)
        active = body.run(block, block.alive.copy())
        block.record(sum((2 * i + 1) * block.names[f"v{i}"] for i in range(VARIABLES)) & WORD, active)

    source = KERNEL.format(
        seed=seed,
        variables=", ".join(f"v{i} = id * {2 * i + 1} * 0x9e3779b1 + {i}" for i in range(VARIABLES)),
        locals=LOCALS,
        shared="__shared__ unsigned cells[128]; cells[t] = t;" if "cells" in body.text else "",
        body=body.text,
    )
    return source, [f"random_{seed}", "-", grid, 1, 1, *shape, 0, *out]


def build_bundle(pka, folder, flags, seeds):
    sources, lines = zip(*map(make_kernel, seeds), strict=True)
    name = f"random{seeds[0]}"
    (folder / f"{name}.cu").write_text(PREAMBLE + "".join(sources), encoding="utf-8")
    command = [pka, "build", folder / f"{name}.cu", "-o", folder / f"{name}.pka", *flags]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(result.stderr)
    text = "".join(" ".join(map(str, [f"{name}.pka", *line])) + "\n" for line in lines)
    (folder / f"{name}.txt").write_text(text, encoding="utf-8")


def main(pka, folder, first, count, *flags):
    Path(folder).mkdir(parents=True, exist_ok=True)
    seeds = range(int(first), int(first) + int(count))
    bundles = [seeds[start : start + KERNELS_IN_A_BUNDLE] for start in range(0, len(seeds), KERNELS_IN_A_BUNDLE)]
    with ProcessPoolExecutor(min(len(bundles), len(os.sched_getaffinity(0)))) as pool:
        list(pool.map(partial(build_bundle, pka, Path(folder), flags), bundles))


if __name__ == "__main__":
    main(*sys.argv[1:])

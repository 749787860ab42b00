// A case is a kernel, the shape of its launch, and what the checks must say. cases.py reads them from the source.
//
// A BUG has the bug if `bug` is true, and is its corrected twin if not. Its finding must match the regular expression,
// and must name each line that ends in `// here`. A CORRECT kernel looks as if it might have a bug, and has none.
//
// Each buffer has 256 numbers. `a` counts from 0, `b` holds zeros, and nothing has written `fresh`. A block has 256
// bytes of dynamic shared memory.
#pragma once

#define CORRECT(name, grid, block) extern "C" __global__ void name(bool bug, int* a, int* b, int* fresh)
#define BUG(name, grid, block, finding) CORRECT(name, grid, block)

#define T (static_cast<int>(threadIdx.x))
#define I (static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x))
constexpr unsigned kAll = 0xffffffff;

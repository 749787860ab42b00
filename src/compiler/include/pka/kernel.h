// CUDA's kernel language on every target. `pka build` includes this header ahead of each source, and defines one of
// PKA_TARGET_NVIDIA, PKA_TARGET_AMD, PKA_TARGET_SPIRV and PKA_TARGET_HOST.
#pragma once

#include <pka/dialect/qualifiers.h>
#ifndef __CUDA_ARCH__
#include <pka/runtime/constant_logarithms.h>
#endif

// Sources use these without including them, because nvcc's own headers do.
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cmath>
#include <new>
#include <type_traits>
#include <utility>

// Since C++20, <math.h> puts std::lerp in the global namespace, where many sources have their own `lerp`.
#define lerp sqrt
#include <math.h>
#undef lerp
#ifdef __cpp_lib_interpolate
namespace pka::fallback {
using std::lerp;
}
#endif

// Each of these may use those before it.
// clang-format off
#include <pka/dialect/vectors.h>
#include <pka/dialect/threads.h>
// None of these meets another thread, so a function that calls them keeps its __restrict__.
#pragma clang attribute alone.push(__attribute__((noconvergent)), apply_to = function)
#include <pka/dialect/integer.h>
#include <pka/dialect/math.h>
#pragma clang attribute alone.pop
#include <pka/dialect/warp.h>
#include <pka/dialect/atomics.h>
#include <pka/dialect/memory.h>
#include <pka/dialect/half.h>
#include <cuda_runtime.h>
// clang-format on

// pka/after_precompiled.h says why this is left out.
#ifndef __PKA_PRECOMPILING
#include <pka/dialect/reductions.h>
#endif

// CUDA gives its two 16-bit formats the same interface. This folder defines it, and is read once for each format, with
//   PKA_SCALAR, PKA_PAIR         the types to define
//   PKA_OTHER_SCALAR             the other format's type
//   PKA_NAME(before, after)      a name of CUDA's that has the format's name in it
//   PKA_LIBRARY(before, after)   the same, for a function of the device library
//   PKA_ONE                      the bits of 1.0

// clang-format off
#include <pka/dialect/float16/types.h>
#include <pka/dialect/float16/conversions.h>
#include <pka/dialect/float16/comparisons.h>
#include <pka/dialect/float16/arithmetic.h>
#include <pka/dialect/float16/math.h>
// clang-format on

#undef PKA_JOIN
#undef PKA_RAW_OF
#undef PKA_BITS
#undef PKA_FROM_BITS
#undef PKA_FLOAT
#undef PKA_RAW
#undef PKA_PAIR_RAW
#undef PKA_SCALAR
#undef PKA_PAIR
#undef PKA_OTHER_SCALAR
#undef PKA_NAME
#undef PKA_LIBRARY
#undef PKA_ONE

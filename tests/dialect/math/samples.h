// What the kernels and the test exchange.
#pragma once

#include <stdint.h>

enum class Kind : uint32_t { Float, Double, Half, Bfloat, Signed, Unsigned };

// The bits of the operands a, b, c and d, and the integer operand n.
struct Operands {
  uint64_t bits[4];
  int64_t n;
};

struct Answer {
  uint64_t bits;
  Kind kind;
};

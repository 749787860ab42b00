// The operations that reductions and scans take. As in CUDA, less and greater return the value, not a bool.
#pragma once

namespace cooperative_groups {

#define PKA_OPERATION(name, expression)                               \
  template <typename T>                                               \
  struct name {                                                       \
    PKA_INTRINSIC T operator()(T a, T b) const { return expression; } \
  };
PKA_OPERATION(plus, a + b)
PKA_OPERATION(less, b < a ? b : a)
PKA_OPERATION(greater, a < b ? b : a)
PKA_OPERATION(bit_and, (a & b))
PKA_OPERATION(bit_or, a | b)
PKA_OPERATION(bit_xor, a ^ b)
#undef PKA_OPERATION

}  // namespace cooperative_groups

// For each real number that it draws, <random> takes the logarithms of 2 and of the engine's range as long doubles.
// g++ works those out while it compiles. clang does not, and would make such code several times slower.
#pragma once

namespace pka::runtime {

inline __attribute__((always_inline, nodebug)) long double logarithm(long double x) {
  constexpr long double kOfTwo = 0.693147180559945309417232121458176568L;
  if (x == 2) return kOfTwo;
  if (x == 4294967296.0L) return 32 * kOfTwo;
  if (x == 18446744073709551616.0L) return 64 * kOfTwo;
  if (x == 2147483646) return 21.487562596426982016885036380315007314L;  // std::default_random_engine
  return __builtin_logl(x);
}

}  // namespace pka::runtime

#define __builtin_logl ::pka::runtime::logarithm

// How far a result may be from the reference. The numbers are those that CUDA's programming guide states.
#pragma once

#include <functional>
#include <sstream>
#include <string>

#include "dialect/math/formats.h"
#include "support/text.h"

namespace pka::test {

struct Sample {
  Exact a, b, c, d;
  int n;
  Exact reference;
  const Format* result;  // null for an integer
  bool onNvidia;
};

// A result passes if it meets either limit. As in CUDA, ulps are counted from the correctly rounded result.
struct Tolerance {
  Exact ulps = 0, absolute = 0;
};
inline constexpr Tolerance kUnbounded{INFINITY};

struct Bound {
  std::string text;  // for the manual
  std::function<Tolerance(const Sample&)> at;
  bool checksSignOfZero = true;
};

inline std::string decimal(double value) { return (std::ostringstream() << value).str(); }

inline Bound exact() {
  return {"none", [](const Sample&) { return Tolerance{}; }};
}

inline Bound ulps(int onNvidia, int elsewhere = 0) {
  return {concat(onNvidia, " ulp", elsewhere > onNvidia ? concat(" on NVIDIA, ", elsewhere, " elsewhere") : ""),
          [=](const Sample& s) { return Tolerance{Exact(std::max(onNvidia, s.onNvidia ? 0 : elsewhere))}; }};
}

inline Bound eitherZero(Bound bound) {
  bound.checksSignOfZero = false;
  return bound;
}

inline Bound relative(int bits) {
  return {concat("2^-", bits, " of the result"),
          [=](const Sample& s) { return Tolerance{0, ldexpl(fabsl(s.reference), -bits)}; }};
}

inline Bound exactUnlessNearTie() {
  return {"1 ulp if the exact result is within 1/256 ulp of a tie, and otherwise none", [](const Sample& s) {
            const Exact digits = ldexpl(s.reference, -s.result->spacing(s.reference));
            return Tolerance{Exact(fabsl(digits - floorl(digits) - 0.5L) < 0x1p-8)};
          }};
}

inline Bound roughTanhBound() {
  return {"1 ulp; on NVIDIA, an ulp of 1.0",
          [](const Sample& s) { return Tolerance{1, s.onNvidia ? ldexpl(1, -s.result->fractionBits) : 0}; }};
}

inline Bound logGammaBound(int count, double cancelsFrom) {
  return {concat(count, " ulp on NVIDIA, 16 elsewhere; more for x < 0"), [=](const Sample& s) {
            if (s.onNvidia && !(s.a > cancelsFrom && s.a < -2.26)) return Tolerance{Exact(count)};
            return Tolerance{16, s.a < 0 ? ldexpl(256, -s.result->fractionBits) : 0};
          }};
}

inline Bound besselBound(int count, double absolute) {
  return {concat(count, " ulp for abs(x) < 8, and otherwise ", decimal(absolute)),
          [=](const Sample& s) { return fabsl(s.a) < 8 ? Tolerance{Exact(count)} : Tolerance{0, absolute}; }};
}

inline Bound besselJnBound(double absolute) {
  return eitherZero({concat(decimal(absolute), "; NVIDIA states this only for n = 128"), [=](const Sample& s) {
                       if (s.onNvidia && s.n > 1 && fabsl(s.a) < 1e-12) return kUnbounded;  // libdevice gives NaN
                       return Tolerance{0, s.onNvidia && s.n != 128 ? 10 * absolute : absolute};
                     }});
}

inline Bound besselYnBound(double absolute) {
  return {concat("2 + 2.5 n ulp, or ", decimal(absolute), "; NVIDIA states this for `double` only if x > 1.5 n"),
          [=](const Sample& s) {
            if (s.onNvidia && s.result == &kDouble && s.a <= 1.5 * s.n) return kUnbounded;
            return Tolerance{std::max<Exact>(ceill(2 + 2.5L * s.n), s.n < 2 ? 9 : 0), absolute};
          }};
}

inline Bound fastExpBound(double growth) {
  return {concat("2 + ", decimal(growth), " abs(x) ulp"),
          [=](const Sample& s) { return Tolerance{2 + floorl(fminl(fabsl(growth * s.a), 130))}; }};
}

inline Bound fastLogBound(double bits, int count) {
  return {concat("2^-", decimal(bits), " for x from 0.5 to 2, and otherwise ", count, " ulp"), [=](const Sample& s) {
            return s.a >= 0.5 && s.a <= 2 ? Tolerance{0, exp2l(-bits)} : Tolerance{Exact(count)};
          }};
}

// Outside the stated range, the error is that of rounding the angle.
inline Exact fastSineError(Exact x, double bits) { return exp2l(-bits) * fmaxl(1, fabsl(x) - M_PI + 1); }

inline Bound fastSineBound(double bits) {
  return eitherZero({concat("2^-", decimal(bits), " for x from -pi to pi"), [=](const Sample& s) {
                       return fabsl(s.a) < 1e6 ? Tolerance{0, fastSineError(s.a, bits)} : kUnbounded;
                     }});
}

inline Bound fastTangentBound() {
  return eitherZero({"that of `__sinf(x) / __cosf(x)`", [](const Sample& s) {
                       const Exact error = fastSineError(s.a, 21.19), cosine = fabsl(cosl(s.a));
                       return cosine > 4 * error ? Tolerance{0, 3 * error / (cosine * cosine)} : kUnbounded;
                     }});
}

inline Bound fastPowerBound() {
  return {"that of `exp2f(y * __log2f(x))`",
          [](const Sample& s) { return Tolerance{3 + 4 * fminl(fabsl(s.b) * fmaxl(1, fabsl(log2l(s.a))), 1e9)}; }};
}

inline Bound fastDivisionBound() {
  return {"2 ulp for abs(y) from 2^-126 to 2^126; a larger y acts as an infinity",
          [](const Sample& s) { return s.b != 0 && fabsl(s.b) < 0x1p-126 ? kUnbounded : Tolerance{2}; }};
}

}  // namespace pka::test

// The functions that clang calls to multiply and divide complex numbers, such as those of std::complex.
#pragma once

#include "floats.h"

namespace pka::math {

template <typename T>
struct Complex {
  T re, im;

  PKA_INTRINSIC bool isInfinite() const { return abs(re) == kInfinity<T> || abs(im) == kInfinity<T>; }
  PKA_INTRINSIC bool isUndefined() const { return re != re && im != im; }
  PKA_INTRINSIC Complex operator*(Complex z) const { return {re * z.re - im * z.im, re * z.im + im * z.re}; }
  PKA_INTRINSIC Complex operator*(T x) const { return {re * x, im * x}; }
  PKA_INTRINSIC Complex conjugate() const { return {re, -im}; }

  // A finite number that points the same way: an infinite part becomes 1, and a part beside it or a NaN becomes 0.
  PKA_INTRINSIC Complex direction() const {
    const auto part = [&](T x) { return copysign(isInfinite() ? T(abs(x) == kInfinity<T>) : x != x ? 0 : x, x); };
    return {part(re), part(im)};
  }
};

// As C requires, a product with an infinity is infinite even where the formula gives NaNs.
template <typename T>
PKA_INTRINSIC Complex<T> multiply(Complex<T> a, Complex<T> b) {
  const Complex<T> product = a * b;
  if (product.isUndefined() && (a.isInfinite() || b.isInfinite())) return a.direction() * b.direction() * kInfinity<T>;
  return product;
}

template <typename T>
PKA_INTRINSIC Complex<T> divide(Complex<T> a, Complex<T> b) {
  // Scaling keeps the products in range.
  const auto powerOf = [](Complex<T> z) { return split(abs(z.re) > abs(z.im) ? z.re : z.im).exponent; };
  const auto scale = [](Complex<T> z, int power) { return Complex<T>{ldexp(z.re, power), ldexp(z.im, power)}; };
  const Complex<T> divisor = scale(b, -powerOf(b)), top = scale(a, -powerOf(a)) * divisor.conjugate();
  const T bottom = divisor.re * divisor.re + divisor.im * divisor.im;
  const Complex<T> quotient = scale({top.re / bottom, top.im / bottom}, powerOf(a) - powerOf(b));
  if (!quotient.isUndefined()) return quotient;
  if (bottom == 0) return a * copysign(kInfinity<T>, b.re);
  if (a.isInfinite() && isFinite(bottom)) return a.direction() * b.conjugate() * kInfinity<T>;
  if (b.isInfinite() && isFinite(a.re) && isFinite(a.im)) return a * b.direction().conjugate() * T(0);
  return quotient;
}

template <typename T>
PKA_INTRINSIC auto toC(Complex<T> z) {
  return __builtin_complex(z.re, z.im);
}

PKA_EXPORT _Complex float __mulsc3(float a, float b, float c, float d) { return toC(multiply<float>({a, b}, {c, d})); }
PKA_EXPORT _Complex float __divsc3(float a, float b, float c, float d) { return toC(divide<float>({a, b}, {c, d})); }
PKA_EXPORT _Complex double __muldc3(double a, double b, double c, double d) {
  return toC(multiply<double>({a, b}, {c, d}));
}
PKA_EXPORT _Complex double __divdc3(double a, double b, double c, double d) {
  return toC(divide<double>({a, b}, {c, d}));
}

}  // namespace pka::math

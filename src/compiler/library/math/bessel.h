// Bessel functions. Orders 0 and 1 come from tables below 8 and from their asymptotic forms above; higher orders come
// from those by recurrence.
#pragma once

#include "scaled_exp.h"
#include "standard.h"

namespace pka::math {

// The table of that name for `Order`, evaluated at x.
#define PKA_TABLE(name, x) (Order == 0 ? evaluate(name##0 < T >, x) : evaluate(name##1 < T >, x))

template <typename T>
struct BesselPair {
  T j, y;
};

// Hankel's form, for x >= 8.
template <int Order, typename T>
PKA_INTRINSIC BesselPair<T> besselOfLarge(T x) {
  if (x == kInfinity<T>) return {0, 0};
  const T inverse = 1 / x, p = PKA_TABLE(kHankelP, inverse * inverse),
          q = inverse * PKA_TABLE(kHankelQ, inverse * inverse);
  // The sine and cosine of x - (2 Order + 1) pi / 4, times sqrt(2).
  const T sum = sin(x) + cos(x), difference = sin(x) - cos(x);
  const T sine = Order == 0 ? difference : -sum, cosine = Order == 0 ? sum : difference;
  const T amplitude = T(M_2_SQRTPI / 2) / sqrt(x);
  return {amplitude * (p * cosine - q * sine), amplitude * (p * sine + q * cosine)};
}

// For x >= 0.
template <int Order, typename T>
PKA_INTRINSIC T besselJ(T x) {
  return x < 8 ? PKA_TABLE(kJ, x) : besselOfLarge<Order>(x).j;
}

template <int Order, typename T>
PKA_INTRINSIC T besselY(T x) {
  if (x >= 8) return besselOfLarge<Order>(x).y;
  if (x >= (Order == 0 ? T(0.5) : T(1))) return PKA_TABLE(kY, x);
  if (x == 0) return -kInfinity<T>;
  const T singular = T(M_2_PI) * log(x) * PKA_TABLE(kJ, x), regular = PKA_TABLE(kSmallY, x * x);
  return Order == 0 ? singular + regular : singular + x * regular - T(M_2_PI) / x;
}

// For x >= 0.
template <int Order, typename T>
PKA_INTRINSIC T besselI(T x) {
  if (x < 8) return PKA_TABLE(kI, x);
  return isFinite(x) ? scaledExp(PKA_TABLE(kLargeI, 1 / x) / sqrt(x), {x, 0}) : x;
}
#undef PKA_TABLE

template <typename T>
PKA_INTRINSIC T withSignOf(T x, T odd) {
  return isNegative(x) ? -odd : odd;
}
template <typename T>
PKA_INTRINSIC T j0(T x) {
  return besselJ<0>(abs(x));
}
template <typename T>
PKA_INTRINSIC T j1(T x) {
  return withSignOf(x, besselJ<1>(abs(x)));
}
template <typename T>
PKA_INTRINSIC T y0(T x) {
  return besselY<0>(x);
}
template <typename T>
PKA_INTRINSIC T y1(T x) {
  return besselY<1>(x);
}
template <typename T>
PKA_INTRINSIC T cyl_bessel_i0(T x) {
  return besselI<0>(abs(x));
}
template <typename T>
PKA_INTRINSIC T cyl_bessel_i1(T x) {
  return withSignOf(x, besselI<1>(abs(x)));
}

// From the orders 0 and 1 to `order`. For J this is stable only while the order is below x.
template <typename T>
PKA_INTRINSIC T raiseOrder(int order, T x, T previous, T current) {
  for (int k = 1; k < order && isFinite(current); ++k) {
    const T next = fma(2 * T(k) / x, current, -previous);
    previous = current, current = next;
  }
  return order == 0 ? previous : current;
}

template <typename T>
PKA_INTRINSIC T jn(int order, T x) {
  if (order < 0 || x != x) return kNaN<T>;
  const T size = abs(x);
  const int stable = size < T(order) ? static_cast<int>(size) : order;
  T result = raiseOrder(stable, size, besselJ<0>(size), besselJ<1>(size));
  if (stable < order) {
    // The remaining ratios J(k) / J(k - 1) form a continued fraction, which is started far enough above `order`.
    T ratio = 0;
    for (unsigned k = order + 16U + static_cast<unsigned>(6 * sqrt(T(order))); k > static_cast<unsigned>(stable); --k) {
      ratio = size / fma(-size, ratio, 2 * T(k));
      if (k <= static_cast<unsigned>(order)) result *= ratio;
    }
  }
  return order % 2 != 0 ? withSignOf(x, result) : result;
}

template <typename T>
PKA_INTRINSIC T yn(int order, T x) {
  return order < 0 ? kNaN<T> : raiseOrder(order, x, y0(x), y1(x));
}

}  // namespace pka::math

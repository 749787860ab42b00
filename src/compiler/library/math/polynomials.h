// Evaluates the tables of coefficients.h.
#pragma once

#include "floats.h"

namespace pka::math {

// A polynomial in x - center, which holds from `start` up to the next piece's.
template <typename T, int Degree>
struct Piece {
  T start, center, terms[Degree + 1];
};

// The value at x + low, where `low` is below the last digit of x.
template <typename T, int Degree, int Count>
PKA_INTRINSIC T evaluate(const Piece<T, Degree> (&pieces)[Count], T x, T low = -T(0)) {
  int index = 0;
#pragma unroll
  for (int i = 1; i < Count; ++i) index += x >= pieces[i].start;
  const Piece<T, Degree>& piece = pieces[index];
  const T offset = x - piece.center + low;
  T sum = piece.terms[Degree];
#pragma unroll
  for (int i = Degree - 1; i >= 0; --i) sum = sum * offset + piece.terms[i];
  return sum;
}

}  // namespace pka::math

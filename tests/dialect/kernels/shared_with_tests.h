// What the kernels and the tests that check them both need.
#pragma once

#include <stdint.h>

#ifdef __CUDACC__
#define EVERYWHERE __host__ __device__
#else
#define EVERYWHERE
#endif

enum class Sign : int16_t { Minus = -1, Plus = 1 };

struct Record {
  int8_t tiny;
  double wide;
  const int* table;
  int16_t list[3];
};

struct Pixel {
  uint8_t red, green, blue;
};

// Optimisers turn these into integers of odd widths, rotations, saturating sums and tables.
inline constexpr int kIdioms = 9;
EVERYWHERE inline void computeIdioms(uint32_t x, const Pixel* pixels, uint32_t* out) {
  uint32_t triangle = 0;
  for (uint32_t i = 0; i < (x >> 15); ++i) triangle += i;
  out[0] = triangle;
  switch (x & 3) {
    case 0:
      out[1] = x * 7;
      break;
    case 1:
      out[1] = x / 11;
      break;
    case 2:
      out[1] = pixels[1].red;
      break;
    default:
      out[1] = ~x;
  }
  Pixel pixel = pixels[x % 2];
  if (x & 4) pixel = pixels[2];
  out[2] = pixel.red + pixel.green * 3U + pixel.blue * 5U;
  out[3] = x << (x & 31) | x >> (-x & 31);
  out[4] = x + 0x80000000U < x ? ~0U : x + 0x80000000U;
  out[5] = x > 0x70000000U ? x - 0x70000000U : 0;
  out[6] = x != 0 && x * (x >> 14) / x != x >> 14;
  uint32_t local[7] = {3, 1, 4, 1, 5, 9, 2};
  local[x % 7] = x;
  out[7] = local[x / 7 % 7];
  out[8] = static_cast<int32_t>(x) < 5 ? -1 : static_cast<int32_t>(x) > 5;
}

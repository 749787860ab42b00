// Operators, constructors, casts and the raw types, in both 16-bit formats.
// block 1
// want: 2 * [8, 4, 12, 3, -6, 5, 6, 7, 6, 0b011010, 0b0010, 127, 0, 1, 1, 3, 6, 2] + [1, 3, 1, 1]
#include <cuda_bf16.h>

#include <initializer_list>

template <typename T, typename Pair, typename Raw>
static __device__ int* check(int* out, const int* in) {
  const T six = in[6], two = static_cast<float>(in[2]);
  for (const T result : {six + two, six - two, six * two, six / two, -six}) *out++ = result;
  T x = 1ULL;
  x += six, x *= two, x -= T(4), x /= +two;
  *out++ = x++;
  *out++ = x;
  *out++ = ++x;
  *out++ = --x;
  *out++ =
      (six == two) | (six != two) << 1 | (six < two) << 2 | (six > two) << 3 | (six >= six) << 4 | (six <= two) << 5;
  // A comparison of pairs is true only if it is for both halves.
  const Pair mixed(six, two), sixes(six, six);
  *out++ = (mixed == sixes) | (mixed <= sixes) << 1 | (mixed != sixes) << 2 | (mixed < sixes) << 3;
  *out++ = static_cast<signed char>(six * T(100));
  *out++ = static_cast<unsigned short>(-six);
  *out++ = static_cast<bool>(two) && !static_cast<bool>(-T(0));
  const Raw raw = two;
  *out++ = T(raw) == two;
  Pair pair = mixed / Pair(two, two);
  *out++ = pair.x;
  pair *= sixes;
  *out++ = pair.y;
  volatile T stored;
  stored = raw;
  *out++ = T(static_cast<Raw>(stored));
  return out;
}

extern "C" __global__ void k(int* out, const int* in) {
  out = check<half, half2, __half_raw>(out, in);
  out = check<nv_bfloat16, nv_bfloat162, __nv_bfloat16_raw>(out, in);
  out[0] = __bfloat162float(__float2bfloat16(1.501F + in[0])) == 1.5F;
  out[1] = half(__high2bfloat16(__bfloat162bfloat162(nv_bfloat16(__half2half2(in[3]).y))));
  out[2] = __hisinf(CUDART_INF_FP16) && __hisnan(CUDART_NAN_BF16);
  out[3] = CUDART_MAX_NORMAL_FP16 == half(65504) && CUDART_ONE_BF16 == nv_bfloat16(1);
}

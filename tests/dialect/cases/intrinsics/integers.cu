// The integer intrinsics against plain C++.
// block 256
// want: [0, 256]
#include <type_traits>

#include "../checks.h"

template <typename T, typename U>
__device__ bool isSame(T value, U wanted) {
  return std::is_same<T, U>::value && value == wanted;
}

template <typename Result, typename A, typename B>
__device__ bool hasExtremes(A a, B b) {
  const Result x = a, y = b;
  return isSame(min(a, b), x < y ? x : y) && isSame(max(a, b), x < y ? y : x);
}

extern "C" __global__ void k(int* out, const int* in) {
  Checks checks(out, in);
  const u32 a = checks.word(), b = checks.word(), c = checks.word(), shift = checks.below(70);
  const int i = a, j = b;
  const u64 x = checks.longWord() >> checks.below(64), y = checks.longWord(), both = u64(b) << 32 | a;

  CHECK(hasExtremes<int>(i, j) && hasExtremes<u32>(a, b) && hasExtremes<u32>(i, b) && hasExtremes<u32>(a, j));
  CHECK(hasExtremes<int>(short(a), u8(b)) && hasExtremes<long>(long(x), long(y)) && hasExtremes<s64>(s64(x), s64(y)));
  CHECK(hasExtremes<size_t>(size_t(x), long(y)) && hasExtremes<u64>(s64(y), x) && hasExtremes<u64>(x, y));
  CHECK(umin(i, j) == min(a, b) && umax(i, j) == max(a, b) && ullmin(x, y) == min(x, y) && ullmax(x, y) == max(x, y));
  CHECK(llmin(x, y) == min(s64(x), s64(y)) && llmax(x, y) == max(s64(x), s64(y)));
  CHECK(u32(abs(i | 1)) == (i < 0 ? -(a | 1) : a | 1) && u64(llabs(y | 1)) == (s64(y) < 0 ? -(y | 1) : y | 1));

  CHECK(__popc(a) == ones(a) && __popcll(y) == ones(y));
  CHECK(__clz(a) == 32 - bitLength(a) && __clzll(x) == 64 - bitLength(x) && __clz(in[0]) == 32 && __clzll(in[0]) == 64);
  CHECK(__ffs(a) == bitLength(a & -a) && __ffsll(y) == bitLength(y & -y) && __ffs(in[0]) == 0 && __ffsll(in[0]) == 0);
  CHECK(__brev(a) == reversed(a, 32) && __brevll(y) == reversed(y, 64));
  const int base = checks.below(32), offset = checks.below(21) - 10;
  CHECK(__fns(a, base, offset) == nthSetBit(a, base, offset));

  u32 permuted = 0;
  for (int at = 0; at < 4; ++at) permuted |= u32(u8(both >> (c >> 4 * at & 7) * 8)) << 8 * at;
  CHECK(__byte_perm(a, b, c) == permuted);
  CHECK(__nv_bswap32(a) == __byte_perm(a, 0, 0x0123) && __nv_bswap16(a) == __byte_perm(a, 0, 0x4401));
  CHECK(__nv_bswap64(both) == (u64(__nv_bswap32(a)) << 32 | __nv_bswap32(b)));
  CHECK(__funnelshift_l(a, b, shift) == both << shift % 32 >> 32 &&
        __funnelshift_r(a, b, shift) == u32(both >> shift % 32));
  CHECK(__funnelshift_lc(a, b, shift) == both << min(shift, 32) >> 32);
  CHECK(__funnelshift_rc(a, b, shift) == u32(both >> min(shift, 32)));

  CHECK(__umul24(a, b) == a % 0x1000000 * (b % 0x1000000));
  CHECK(__mul24(i, j) == int(s64(part(a, 0, 24, true)) * part(b, 0, 24, true)));
  CHECK(__mulhi(i, j) == s64(i) * j >> 32 && __umulhi(a, b) == u64(a) * b >> 32);
  CHECK(__umul64hi(x, y) == upperProduct(x, y) && u64(__mul64hi(both, y)) == signedUpperProduct(both, y));
  CHECK(__sad(i, j, c) == c + (i < j ? b - a : a - b) && __usad(a, b, c) == c + (a < b ? b - a : a - b));
  CHECK(isSame(__hadd(i, j), int((s64(i) + j) >> 1)) && __rhadd(i, j) == (s64(i) + j + 1) >> 1);
  CHECK(__uhadd(a, b) == (u64(a) + b) / 2 && __urhadd(a, b) == (u64(a) + b + 1) / 2);
  checks.finish();
}

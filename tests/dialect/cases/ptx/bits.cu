// PTX's moves, logic, shifts and bit fields against plain C++.
// block 256
// want: [0, 256]
#include "instruction.h"

#define OF_TWO(name, second) B32(name " %0, %1, %2", "r"(a), "r"(second))
#define OF_THREE(name, second, third) B32(name " %0, %1, %2, %3", "r"(a), "r"(second), "r"(third))

template <typename T>
__device__ T extracted(T value, u32 first, u32 count, bool isSigned) {
  constexpr u32 kLast = 8 * sizeof(T) - 1;
  const T fill = isSigned && count != 0 ? value >> min(first + count - 1, kLast) & 1 : 0;
  T result = 0;
  for (u32 i = 0; i <= kLast; ++i) result |= (i < count && first + i <= kLast ? value >> (first + i) & 1 : fill) << i;
  return result;
}

template <typename T>
__device__ T inserted(T field, T base, u32 first, u32 count) {
  for (u32 i = 0; i < count && first + i < 8 * sizeof(T); ++i)
    base ^= ((base >> (first + i) ^ field >> i) & 1) << (first + i);
  return base;
}

// `source` gives the number of the byte that goes to each place.
template <typename Source>
__device__ u32 permuted(u64 bytes, Source source) {
  u32 result = 0;
  for (u32 at = 0; at < 4; ++at) {
    const u8 byte = bytes >> source(at) % 8 * 8;
    result |= u32(source(at) < 8 ? byte : byte / 128 * 255) << 8 * at;
  }
  return result;
}

extern "C" __global__ void k(int* out, const int* in) {
  Checks checks(out, in);
  const u32 a = checks.word(), b = checks.word(), c = checks.word(), m = checks.below(40), n = checks.below(40);
  const u64 x = u64(b) << 32 | a, y = checks.longWord() >> checks.below(64);

  CHECK(B64("mov.b64 %0, {%1, %2}", "r"(a), "r"(b)) == x && B32("mov.b64 {_, %0}, %1", "l"(x)) == b);
  CHECK(B32(".reg .b8 t<4>; mov.b32 {t0, t1, t2, t3}, %1; mov.b32 %0, {t3, t2, t1, t0}", "r"(a)) == __nv_bswap32(a));
  CHECK(B32(".reg .b16 low, high; mov.b32 {low, high}, %1; mov.b32 %0, {high, low}", "r"(a)) == (a << 16 | a >> 16));
  CHECK(OF_TWO("and.b32", b) == (a & b) && OF_TWO("or.b32", b) == (a | b) && OF_TWO("xor.b32", b) == (a ^ b));
  CHECK(B64("not.b64 %0, %1", "l"(x)) == ~x && B32("cnot.b32 %0, %1", "r"(m)) == (m == 0));
  CHECK(PRED(".reg .pred q; setp.lt.u32 p, %1, 9; setp.lt.u32 q, %2, 9; not.pred q, q; xor.pred p, p, q", "r"(m),
             "r"(n)) == ((m < 9) == (n < 9)));

  CHECK(B32("lop3.b32 %0, %1, %2, %3, 0x96", "r"(a), "r"(b), "r"(c)) == (a ^ b ^ c));
  CHECK(B32("lop3.b32 %0, %1, %2, %3, (0xf0 & 0xcc) | 0xaa", "r"(a), "r"(b), "r"(c)) == ((a & b) | c));
  CHECK(B32("lop3.b32 %0, %1, %2, %3, %4", "r"(a), "r"(b), "r"(c), "n"(0x1b)) == ~((a & c) | (b & ~c)));

  CHECK(OF_TWO("shl.b32", m) == u32(u64(a) << m) && OF_TWO("shr.u32", m) == u64(a) >> m &&
        OF_TWO("shr.s32", m) == u32(s64(int(a)) >> m));
  CHECK(B16("shl.b16 %0, %1, %2", "h"(u16(a)), "r"(m << 16)) == (m == 0 ? u16(a) : 0) &&
        B32("shl.b32 %0, 5, %1", "n"(32)) == 0);
  CHECK(B64("shr.b64 %0, %1, %2", "l"(x), "r"(m + n)) == (m + n < 64 ? x >> (m + n) : 0));
  CHECK(OF_THREE("shf.l.wrap.b32", b, m) == x << m % 32 >> 32 &&
        OF_THREE("shf.r.clamp.b32", b, m) == u32(x >> min(m, 32U)));

#define PERMUTES(mode, ...) \
  CHECK(OF_THREE("prmt.b32" mode, b, c) == permuted(x, [&]([[maybe_unused]] u32 at) { return __VA_ARGS__; }))
  PERMUTES("", c >> 4 * at & 15);
  PERMUTES(".f4e", c % 4 + at);
  PERMUTES(".b4e", (c % 4 - at) % 8);
  PERMUTES(".rc8", c % 4);
  PERMUTES(".ecl", max(c % 4, at));
  PERMUTES(".ecr", min(c % 4, at));
  PERMUTES(".rc16", c % 2 * 2 + at % 2);

  CHECK(B32("popc.b64 %0, %1", "l"(x)) == ones(x) && B32("clz.b32 %0, %1", "r"(m)) == 32 - bitLength(m));
  CHECK(B32("brev.b32 %0, %1", "r"(a)) == reversed(a, 32) && B32("bfind.u64 %0, %1", "l"(y)) == u32(bitLength(y) - 1));
  CHECK(B32("bfind.s32 %0, %1", "r"(m - 20)) == u32(bitLength(m < 20 ? 19 - m : m - 20) - 1));
  CHECK(B32("bfind.shiftamt.u32 %0, %1", "r"(m)) == (m == 0 ? ~0U : 32 - bitLength(m)));
  CHECK(OF_THREE("fns.b32", m % 32, n / 4 - 5) == nthSetBit(a, m % 32, n / 4 - 5));

  CHECK(OF_THREE("bfe.u32", m + 256, n) == extracted(a, m, n, false) &&
        OF_THREE("bfe.s32", m, n + 512) == extracted(a, m, n, true));
  CHECK(B64("bfe.u64 %0, %1, %2, %3", "l"(x), "r"(m), "r"(n)) == extracted(x, m, n, false));
  CHECK(B64("bfe.s64 %0, %1, %2, %3", "l"(x), "r"(m), "r"(n)) == extracted(x, m, n, true));
  CHECK(B32("bfi.b32 %0, %1, %2, %3, %4", "r"(a), "r"(b), "r"(m), "r"(n)) == inserted(a, b, m, n));
  CHECK(B64("bfi.b64 %0, %1, %2, %3, %4", "l"(x), "l"(y), "r"(m), "r"(n)) == inserted(x, y, m, n));
#if HAS_PTX_OF_SM_90
  CHECK(B32("bmsk.clamp.b32 %0, %1, %2", "r"(m), "r"(n)) == inserted(~0U, 0U, m, n));
  CHECK(B32("bmsk.wrap.b32 %0, %1, %2", "r"(m), "r"(n)) == inserted(~0U, 0U, m % 32, n % 32));
  CHECK(OF_TWO("szext.clamp.s32", m) == extracted(a, 0, m, true) &&
        OF_TWO("szext.wrap.u32", m) == extracted(a, 0, m % 32, false));
#endif
  checks.finish();
}

// The optimiser turns each of these into an odd integer or an intrinsic.
// block 1
// want: [int(f'{601:010b}'[::-1], 2), sum(i * i for i in range(1000)), 5, 0, 1, -1, 0, 2**31 - 1, -2**31,
//        0x34000012, -1, 3, 22, 0x78563412] + [v % 8 for v in range(3, 64, 8)]
extern "C" __global__ void k(int* out, const int* in) {
  unsigned reversed = 0;
  for (int bit = 0; bit < 10; ++bit) reversed |= (in[601] >> bit & 1) << (9 - bit);
  out[0] = reversed;
  long long squares = 0;
  for (long long i = 0; i < in[1000]; ++i) squares += i * i;
  out[1] = squares;
  const unsigned long long two = in[2], three = in[3], huge = ~two;
  if (two + three >= two) out[2] = two + three;
  if (huge + three >= huge) out[3] = 1;
  out[4] = huge * three / three != huge;
  const unsigned big = ~in[2], small = in[9];
  out[5] = big + small < big ? ~0U : big + small;
  out[6] = small > big ? small - big : 0;
  const auto clamp = [](long long v) { return v > 2147483647 ? 2147483647 : v < -2147483648LL ? -2147483648LL : v; };
  out[7] = clamp((long long)(in[1] << 30) + (in[3] << 29));
  out[8] = clamp((long long)(-in[1] * 2000000000) - (in[3] << 29));
  const unsigned word = in[1] * 0x1234;
  out[9] = word << in[24] | word >> (32 - in[24]);
  out[10] = (in[3] > in[4]) - (in[3] < in[4]);
  out[11] = __ffs(in[12]);
  out[12] = __clz(in[601]);
  const unsigned bytes = in[1] * 0x12345678;
  out[13] = bytes << 24 | (bytes & 0xff00) << 8 | (bytes >> 8 & 0xff00) | bytes >> 24;
  for (int v = in[3], i = 14; v < 64; v += 8) out[i++] = v & 7;
}

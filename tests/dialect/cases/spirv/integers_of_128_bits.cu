// Each result is stored as four ints, lowest first.
// block 1
// want: [v >> s & 0xffffffff for a, b in [(0x123456789abcdef0fedcba987654321, 0xf00000001ffffffff)] for v in [a
//        + b, b - a, a * b, a // b, a % b, -(a // b), a << 3, a << 70, a >> 70, -a >> 5, -a >> 100, 1,
//        int(float(a)), -2**100] for s in (0, 32, 64, 96)]
extern "C" __global__ void k(int* out, const int* in) {
  const __int128 a = (__int128)(0x123456789abcdefULL * in[1]) << 64 | 0x0fedcba987654321ULL * in[1];
  const __int128 b = (__int128)in[15] << 64 | 0x1ffffffffULL * in[1];
  const __int128 results[] = {a + b,
                              b - a,
                              (__int128)((unsigned __int128)a * b),
                              a / b,
                              a % b,
                              -a / b,
                              a << in[3],
                              (__int128)((unsigned __int128)a << in[70]),
                              a >> in[70],
                              -a >> in[5],
                              -a >> in[100],
                              -a < b && b < a,
                              (__int128)(double)a,
                              (__int128)(-0x1p100F * in[1])};
  memcpy(out, results, sizeof results);
}

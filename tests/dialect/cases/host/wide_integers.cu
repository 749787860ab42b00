// not on: nvidia amd spirv
// block 8
// want: [x for t in range(8) for a in [-(3 ** 70) * (t + 1)] for b in [7 ** (5 * t) + 1]
//        for x in (-(-a // b) >> 8, -(-a % b), a % 2**128 // b >> 3, int(float(a)) >> 90, int(float(-a)) >> 70)]
extern "C" __global__ void k(int* out, const int* in) {
  const int t = threadIdx.x;
  __int128 a = -(t + 1), b = 1;
  for (int i = 0; i < in[70]; ++i) a *= 3;
  for (int i = 0; i < 5 * t; ++i) b *= 7;
  ++b;
  int* mine = out + 5 * t;
  mine[0] = a / b >> 8;
  mine[1] = a % b;
  mine[2] = static_cast<unsigned __int128>(a) / b >> 3;
  mine[3] = static_cast<__int128>(static_cast<double>(a) * in[1]) >> 90;
  mine[4] = static_cast<unsigned __int128>(static_cast<double>(static_cast<unsigned __int128>(-a)) * in[1]) >> 70;
}

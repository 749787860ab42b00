// A float that does not fit gives the nearest integer. NaN gives 0, or the top bit if either side has 64 bits.
// block 1
// want: [2**31 - 1, -2**31, 0, -1, 0,  2**31 - 1, 0, -2**31,  -1, 2**31 - 1, 0, -2**31, 0, -2**31,  44, -1, 2**31 - 1]
extern "C" __global__ void k(int* out, const int* in) {
  const float big = 1e10f * in[1], nan = float(in[0]) / in[0];
  const double wide = 1e30 * in[1];
  out[0] = int(big);
  out[1] = int(-big);
  out[2] = unsigned(-big);
  out[3] = unsigned(big);
  out[4] = int(nan);
  out[5] = int(wide);
  out[6] = unsigned(-wide);
  out[7] = int(double(in[0]) / in[0]);
  long long* longs = reinterpret_cast<long long*>(out + 8);
  longs[0] = static_cast<long long>(wide);
  longs[1] = static_cast<long long>(-big * big);
  longs[2] = static_cast<long long>(nan);
  out[14] = static_cast<unsigned char>(300.f * in[1]);
  out[15] = static_cast<short>(big);
  out[16] = int(2147483648.f * in[1]);
}

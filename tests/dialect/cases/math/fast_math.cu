// With --use_fast_math, powf is __powf, which gives a NaN for a negative base. Doubles stay as they were.
// block 1
// flags --use_fast_math
// want: [1, 4, 2718, 841]
extern "C" __global__ void k(int* out, const int* in) {
  const float base = -in[2];
  out[0] = isnan(powf(base, in[2]));
  out[1] = lrint(pow(static_cast<double>(base), static_cast<double>(in[2])));
  out[2] = 1000 * expf(in[1]);
  out[3] = 1000 * sinf(in[1]);
}

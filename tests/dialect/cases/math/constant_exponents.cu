// A power whose exponent or base is a constant keeps pow's special values, which sqrt and division do not all share.
// block 1
// want: [9, 9, 4, 1, 1, 1, 1, 1, 1024, 1000]
extern "C" __global__ void k(int* out, const int* in) {
  const double negativeZero = -static_cast<double>(in[0]);
  const double negativeInfinity = 1 / negativeZero;
  out[0] = lrint(pow(-static_cast<double>(in[3]), 2));
  out[1] = lrintf(powf(-in[3], 2));
  out[2] = lrint(1 / pow(static_cast<double>(in[4]), -1));
  out[3] = !signbit(pow(negativeZero, 0.5));
  out[4] = pow(negativeInfinity, 0.5) == -negativeInfinity;
  out[5] = pow(negativeZero, -1) == negativeInfinity;
  out[6] = pow(negativeInfinity * negativeZero, 0) == 1;
  out[7] = isinf(pow(10.0, 400.0));
  out[8] = lrint(pow(2.0, in[10]));
  out[9] = lrint(pow(10.0, 3.0));
}

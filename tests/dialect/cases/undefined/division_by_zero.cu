// Division never traps. By zero it gives all ones, and so does the remainder.
// block 1
// want: [-1, -1, -1, -1, -1, -2**31, 0, 3]
extern "C" __global__ void k(int* out, const int* in) {
  out[0] = in[7] / in[0];
  out[1] = -in[8] / in[0];
  out[2] = in[9] % in[0];
  out[3] = unsigned(in[10]) / unsigned(in[0]);
  out[4] = unsigned(in[11]) % unsigned(in[0]);
  out[5] = (INT_MIN + in[0]) / -in[1];
  out[6] = (INT_MIN + in[0]) % (in[1] - in[2]);
  out[7] = in[7] / in[2];
}

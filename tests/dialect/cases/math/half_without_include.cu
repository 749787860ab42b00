// half and its functions need no #include.
// block 1
// want: [5, 3]
extern "C" __global__ void k(int* out, const int* in) {
  const half2 sum = make_half2(in[2], in[1]) + make_half2(in[3], in[8]);
  out[0] = __low2float(sum);
  out[1] = hsqrt(sum.y);
}

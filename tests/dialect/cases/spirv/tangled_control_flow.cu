// A switch that falls through, and a loop with two entries that holds a barrier on only some of its paths.
// block 4
// want: [111 + 30, 110 + 27, 100 + 30, 7 + 27]
extern "C" __global__ void k(int* out, const int* in) {
  const int t = in[threadIdx.x];
  int sum = 0, i = 0;
  switch (t) {
    case 0:
      sum += in[1];
    case 1:
      sum += in[10];
    case 2:
      sum += in[100];
      break;
    default:
      sum = 7;
  }
  if (t % 2 == 1) goto middle;
top:
  sum += in[3];
middle:
  sum += in[7];
  if (++i < in[3]) goto top;
  for (int round = 0; round < in[5]; ++round) {
    if (in[round] % 2 == 0) __syncthreads();
  }
  out[t] = sum;
}

// A bit-field after a byte makes an integer of 24 bits, and a packed one an integer of 72.
// block 2
// want: [47, 58, -3 + 7, -2 + 7]
struct Record {
  char tag;
  int low : 5;
  unsigned high : 19;
};
#pragma pack(push, 1)
struct Packed {
  unsigned long long first : 7;
  long long second : 62;
};
#pragma pack(pop)
extern "C" __global__ void k(int* out, const int* in) {
  __shared__ Record records[2];
  __shared__ Packed packed[2];
  const int t = threadIdx.x;
  records[1 - t].low = -2 - in[t];
  records[1 - t].high = 6 - in[t];
  packed[1 - t].first = in[7];
  packed[1 - t].second = -2 - in[t];
  __syncthreads();
  out[t] = records[t].low + 10 * records[t].high;
  out[2 + t] = packed[t].second + packed[t].first;
}

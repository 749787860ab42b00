// Copies and fills of each width, both short and long enough to become loops.
// block 1
// want: [sum(range(400)) + 7, 0x03030303, 0x05050505, sum(range(12, 20)), sum(range(100, 175)) * 2, 9, 0]
struct alignas(16) Long {
  int values[400];
};
struct Three {
  int values[3];
};
struct Odd {
  unsigned char values[75];
};

__device__ __noinline__ int sumOf(const int* values, int count) {
  int sum = 0;
  for (int i = 0; i < count; ++i) sum += values[i];
  return sum;
}

extern "C" __global__ void k(int* out, const int* in) {
  Long copy = *reinterpret_cast<const Long*>(in);
  copy.values[in[5]] += 7;
  out[0] = sumOf(copy.values, in[400]);
  memset(&copy, 3, sizeof copy);
  out[1] = copy.values[in[399]];
  memset(&copy, in[5], 64);
  out[2] = copy.values[in[15]];

  int4 vectors[2];
  for (int i = 0; i < in[2]; ++i) vectors[i] = reinterpret_cast<const int4*>(in)[3 + i];
  out[3] = sumOf(&vectors[0].x, in[8]);

  Odd odd[2];
  for (int i = 0; i < in[75]; ++i) odd[0].values[i] = 100 + i;
  odd[in[1]] = odd[in[0]];
  for (int i = 0; i < in[150]; ++i) out[4] += odd[i / 75].values[i % 75];

  Three threes[2] = {};
  threes[in[0]] = reinterpret_cast<const Three*>(in)[in[3]];
  out[5] = threes[0].values[in[0]];
  out[6] = threes[1].values[in[2]];
}

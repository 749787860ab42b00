// Lengths that are known and unknown, and a move onto itself in each direction.
// block 1
// want: [0x01010101] * 99 + [0x0101] + [0] + list(range(99)) + list(range(201, 250)) + [249]
extern "C" __global__ void k(int* out, const int* in) {
  int local[100];
  memset(out, in[1], in[398]);
  memcpy(local, in, sizeof local);
  for (int i = in[99]; i > 0; --i) local[i] = local[i - 1];
  memcpy(out + 100, local, in[400]);
  memcpy(out + 200, in + 200, 50 * sizeof(int));
  for (int i = 0; i < in[49]; ++i) out[200 + i] = out[201 + i];
}

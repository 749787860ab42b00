// Qualifiers hold for all declarations of a function, and a kernel may share a name with a device function.
// block 1
// want: [6, 8, 10]
struct Twice {
  __host__ __device__ int of(int value) const;
  template <typename T>
  __device__ T ofAny(T value) const;
};
int Twice::of(int value) const { return 2 * value; }
template <typename T>
T Twice::ofAny(T value) const {
  return 2 * value;
}

__device__ int scale(int value) { return 2 * value; }
__global__ void scale(int* values, int count) { values[count] = scale(values[0]); }

extern "C" __global__ void k(int* out, const int* in) {
  out[0] = Twice().of(in[3]);
  out[1] = Twice().ofAny(in[4]);
  out[2] = scale(in[5]);
}

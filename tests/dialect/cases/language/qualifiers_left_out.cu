// Specialisations and instantiations need not repeat their template's qualifiers.
// block 1
// want: [1, 2, 3]
template <typename T>
__host__ __device__ int code(T) {
  return 1;
}
template int code<int>(int);
template <>
__device__ int code<float>(float) {
  return 2;
}

template <typename T>
__device__ int other(T) {
  return 0;
}
template <>
__host__ __device__ int other(char) {
  return 3;
}

extern "C" __global__ void k(int* out, const int* in) {
  out[0] = code(in[0]);
  out[1] = code(0.5f);
  out[2] = other('a');
}

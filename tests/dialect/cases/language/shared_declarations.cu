// Ways to declare __shared__ variables that nvcc takes. An extern one that has a size is static, and overlaps nothing.
// block 1
// shared 16
// want: [1, 2, 3, 4, 5, 6, 7, 8]
struct Cell {
  int value;
  __device__ Cell() : value(-1) {}
};

template <typename T>
struct Pair {
  T first, second;
  __device__ Pair() : first(-1) {}
};

template <typename T>
__device__ int* scalarOf() {
  __shared__ T scalar;
  return reinterpret_cast<int*>(&scalar);
}

extern "C" __global__ void k(int* out, const int* in) {
  extern __shared__ int dynamic[];
  extern __shared__ int scalar;
  extern __shared__ int sized[32];
  __device__ __shared__ int before;
  __shared__ __device__ int after;
  int* const places[] = {
      dynamic, &scalar, &sized[0], &before, &after, scalarOf<Cell>(), scalarOf<Pair<int>>(), scalarOf<Pair<int>>() + 1};
  for (int i = 0; i < 8; ++i) *places[in[i]] = i + 1;
  for (int i = 0; i < 8; ++i) out[i] = *places[i];
}

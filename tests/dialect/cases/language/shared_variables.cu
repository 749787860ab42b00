// A __shared__ variable may have a constructor, which does not run, and all extern arrays start at one aligned address.
// block 4
// shared 64
// want: [3, 2, 1, 0, 7, 0, 0x3f800000, 1, 5, 6]
struct Cell {
  int value;
  __device__ Cell() : value(-1) {}
};

template <typename T>
__device__ int reverse(int value) {
  __shared__ alignas(16) T cells[4];
  cells[threadIdx.x].value = value;
  __syncthreads();
  return cells[3 - threadIdx.x].value;
}

// Only the second variable's type depends on the template.
template <typename T>
__device__ void keep(int* out, const int* in) {
  __shared__ Cell known;
  __shared__ T dependent;
  known.value = in[5];
  dependent.value = in[6];
  out[0] = known.value;
  out[1] = dependent.value;
}

extern "C" __global__ void k(int* out, const int* in) {
  __shared__ Cell single;
  __shared__ char odd[3];
  extern __shared__ char bytes[];
  extern __shared__ float floats[];
  extern __shared__ int ints[];
  if (threadIdx.x == 0) single.value = in[7], odd[in[1]] = 1;
  out[threadIdx.x] = reverse<Cell>(in[threadIdx.x]);
  if (threadIdx.x != 3) return;
  out[4] = single.value;
  out[5] = reinterpret_cast<size_t>(bytes) % 16;
  floats[1] = in[1];
  __threadfence_block();
  out[6] = ints[1];
  out[7] = odd[1];
  keep<Cell>(out + 8, in);
}

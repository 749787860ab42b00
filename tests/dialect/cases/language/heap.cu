// block 2
// want: [3, 4]
// refused on amd spirv: work only for NVIDIA and the host
__device__ int* volatile kept[2];

extern "C" __global__ void k(int* out, const int* in) {
  kept[threadIdx.x] = new int[in[4]]{in[3 + threadIdx.x]};
  out[threadIdx.x] = *kept[threadIdx.x];
  delete[] kept[threadIdx.x];
}

// A pointer that is chosen at run time still knows its memory, and survives the trip through a 32-bit address.
// block 3
// want: [1, 2, 4, 9, 9, 9]
extern "C" __global__ void k(int* out, const int* in) {
  __shared__ int shared[2];
  int local = 0;
  shared[1] = in[9];
  __syncthreads();
  const int* pointers[3] = {shared + 1, &local, in};
  const int* pointer = pointers[in[threadIdx.x]];
  out[threadIdx.x] = __isShared(pointer) + 2 * __isLocal(pointer) + 4 * __isGlobal(pointer);
  out[3 + threadIdx.x] = *(int*)__cvta_shared_to_generic(__cvta_generic_to_shared(shared) + in[4]);
}

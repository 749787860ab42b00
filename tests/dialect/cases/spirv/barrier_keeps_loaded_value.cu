// PoCL 7.1 loads a value from shared memory again after a barrier, when it has changed.
// block 8
// want: [7 - t + 100 * (t ^ 1) for t in range(8)]
extern "C" __global__ void k(int* out, const int* in) {
  __shared__ int tile[256];
  const int t = threadIdx.x;
  tile[t] = t;
  __syncthreads();
  const int mirrored = tile[blockDim.x - 1 - t];
  __syncthreads();
  tile[t] = 100 * t;
  __syncthreads();
  out[t] = mirrored + tile[t ^ 1];
}

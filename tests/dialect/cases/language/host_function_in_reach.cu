// refused on host nvidia amd spirv: uses onHost
int onHost(int value) { return value; }

__host__ __device__ int either(int value) { return onHost(value); }

extern "C" __global__ void k(int* out, const int* in) { out[0] = either(in[0]); }

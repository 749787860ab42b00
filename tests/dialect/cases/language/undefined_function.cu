// refused on host nvidia amd spirv: uses missing, which neither the sources nor this target define
__device__ int missing(int value);

extern "C" __global__ void k(int* out, const int* in) { out[0] = missing(in[0]); }

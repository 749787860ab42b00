// refused on host nvidia amd spirv: pka has no textures
extern "C" __global__ void k(int* out, const int* in) { out[0] = tex1Dfetch<int>(cudaTextureObject_t(in[0]), 0); }

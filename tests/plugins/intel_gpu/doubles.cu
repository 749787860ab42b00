// Kernels that use double in different ways, beside some that do not.
extern "C" {
__global__ void onlyFloat(float* x) { x[threadIdx.x] = sqrtf(x[0]) / x[1]; }
__global__ void wideIntegers(float* x) { x[threadIdx.x] = static_cast<long long>(x[0]) / static_cast<long long>(x[1]); }
__global__ void doubleLiteral(float* x) { x[threadIdx.x] *= 0.1; }
__global__ void doubleFunction(float* x) { x[threadIdx.x] = exp(static_cast<double>(x[0])); }
__global__ void doubleData(double* x) { x[threadIdx.x] += x[0]; }
}

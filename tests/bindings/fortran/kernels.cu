struct Pair {
  int count;
  double weight;
};
template <typename T>
struct Complex {
  T re, im;
};

__device__ int counter = 7;

__global__ void saxpy(int n, float a, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

__global__ void echo(signed char a, short b, int c, long long d, float e, double f, bool g, bool h, Complex<float> i,
                     Complex<double> j, Pair k, __half l, unsigned short m, double* out) {
  const double values[] = {double(a), double(b),       double(c), double(d), e,    f,
                           double(g), double(h),       i.re,      i.im,      j.re, j.im,
                           k.weight,  double(k.count), float(l),  double(m)};
  for (int v = 0; v < 16; ++v) out[v] = values[v];
}

__global__ void typed(double, long long, float2, bool, __half, float*) {}

__global__ void shape(int* out) {
  extern __shared__ int staged[];
  if (blockIdx.x + blockIdx.y + blockIdx.z + threadIdx.x + threadIdx.y + threadIdx.z != 0) return;
  staged[0] = counter;
  const unsigned values[] = {gridDim.x, gridDim.y, gridDim.z, blockDim.x, blockDim.y, blockDim.z, unsigned(staged[0])};
  for (int v = 0; v < 7; ++v) out[v] = values[v];
}

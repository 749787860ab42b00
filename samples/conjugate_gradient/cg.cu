// The steps of a conjugate-gradient iteration with a diagonal preconditioner. The scalars stay on the device, so the
// host needs only one number for each iteration, to decide whether to go on.

// q = A p, where A is the five-point Laplacian on a side x side grid, with the given diagonal.
__global__ void multiply(int side, const double* diagonal, const double* p, double* q) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, n = side * side, x = i % side;
  if (i >= n) return;
  const double alongX = (x > 0 ? p[i - 1] : 0) + (x + 1 < side ? p[i + 1] : 0);
  const double alongY = (i >= side ? p[i - side] : 0) + (i + side < n ? p[i + side] : 0);
  q[i] = diagonal[i] * p[i] - alongX - alongY;
}

// *sum += a . b, with any number of blocks.
__global__ void addDot(int n, const double* a, const double* b, double* sum) {
  double part = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) part += a[i] * b[i];
  for (int distance = 16; distance > 0; distance /= 2) part += __shfl_down_sync(~0U, part, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(sum, part);
}

// y += sign * (*above / *below) * x
__global__ void addMultiple(int n, double sign, const double* above, const double* below, const double* x, double* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += sign * (*above / *below) * x[i];
}

__global__ void precondition(int n, const double* diagonal, const double* r, double* z) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) z[i] = r[i] / diagonal[i];
}

__global__ void nextDirection(int n, const double* nextRz, const double* rz, const double* z, double* p) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) p[i] = z[i] + (*nextRz / *rz) * p[i];
}

// Run by one thread.
__global__ void nextScalars(double* nextRz, double* rz, double* pq) {
  *rz = *nextRz;
  *nextRz = *pq = 0;
}

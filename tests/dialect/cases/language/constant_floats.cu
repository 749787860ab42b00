// nvcc lets a `const float` be part of a constant expression.
// block 1
// want: [9, 4, 5, 3, 4]
const float kRadius = 4.5f, kDiameter = 2 * kRadius;
namespace grid {
static const double kStep{0.25};
}
struct Cells {
  int counts[int(1 / grid::kStep)];
};
template <int N>
__device__ int number() {
  return N;
}

extern "C" __global__ void k(int* out, const int* in) {
  const float scale = 2.5f;
  __shared__ char tile[(int)kDiameter];
  char own[(int)(scale * 2)] = {};
  out[0] = sizeof tile;
  out[1] = sizeof(Cells) / sizeof(int);
  out[2] = sizeof own;
  const float measured = in[3];
  out[3] = measured;
  out[4] = number<(int)kRadius>();
}

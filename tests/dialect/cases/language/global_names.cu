// Built-in names, qualified as members of the global namespace.
// block 1
// want: [32, 7, 1]
struct Launch {
  static constexpr int warpSize = 7;
  __device__ static int real() { return ::warpSize; }
};

extern "C" __global__ void k(int* out, const int* in) {
  out[0] = Launch::real();
  out[1] = Launch::warpSize;
  out[2] = ::threadIdx.x < ::warpSize;
}

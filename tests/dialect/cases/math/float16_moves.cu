// Shuffles and hinted loads and stores take the 16-bit types and their pairs.
// block 32
// want: [1, 2, 5, 100, 0x4000_3c00, 0x4040]
#include <cuda_bf16.h>

extern "C" __global__ void k(int* out, const int* in) {
  const int lane = threadIdx.x;
  const half a = __shfl_down_sync(~0U, half(lane), 1);
  const nv_bfloat16 b = __shfl_xor_sync(~0U, nv_bfloat16(lane), 2);
  const half2 c = __shfl_sync(~0U, make_half2(0, lane), 5);
  const nv_bfloat162 d = __shfl_up_sync(~0U, make_bfloat162(lane + 100, 0), 1);
  if (lane != 0) return;
  out[0] = a, out[1] = b, out[2] = c.y, out[3] = d.x;
  // As a pair, in[0] is two zeros.
  __stcs(reinterpret_cast<half2*>(out + 4), __ldg(reinterpret_cast<const half2*>(in)) + make_half2(1, 2));
  __stcg(reinterpret_cast<nv_bfloat16*>(out + 5), __ldcs(reinterpret_cast<const nv_bfloat16*>(in)) + nv_bfloat16(3));
}

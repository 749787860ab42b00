// Kernels that clang compiles directly, so that the simulator's own tests do not rest on pka's compiler.
#include <stdbool.h>
#include <stdint.h>

#define KERNEL __attribute__((amdgpu_kernel)) void
#define THREAD __builtin_amdgcn_workitem_id_x()
#define BLOCK __builtin_amdgcn_workgroup_id_x()

KERNEL exchange(uint32_t* out) {
  const uint32_t mine = 100 + THREAD;
  out += 6 * THREAD;
  out[0] = __builtin_amdgcn_update_dpp(7u, mine, 0x111 /* row_shr:1 */, 0xf, 0xf, false);
  out[1] = __builtin_amdgcn_update_dpp(7u, mine, 0x102 /* row_shl:2 */, 0xf, 0xf, true);
  out[2] = __builtin_amdgcn_update_dpp(7u, mine, 0x1b /* quad_perm:[3,2,1,0] */, 0x2, 0xf, false);
  out[3] = __builtin_amdgcn_ds_swizzle(mine, 0x401f /* swap rows of 16 */);
  out[4] = __builtin_amdgcn_ds_bpermute(4 * (31 - THREAD), mine);
  out[5] = __builtin_amdgcn_ds_permute(4 * ((THREAD + 1) % 32), mine);
}

// The last block goes first, and each of the others waits for the one after it.
KERNEL countDown(uint32_t* out) {
  while (__atomic_load_n(&out[0], __ATOMIC_ACQUIRE) != 7 - BLOCK) {
  }
  out[1] = 10 * out[1] + BLOCK;
  __atomic_fetch_add(&out[0], 1, __ATOMIC_RELEASE);
}

__attribute__((noinline)) static uint32_t factorial(uint32_t n) {
  volatile uint32_t onStack = n;
  return n == 0 ? 1 : factorial(n - 1) * onStack;
}

KERNEL recurse(uint32_t* out) { out[THREAD] = factorial(THREAD); }

static uint64_t realTime(void) {
#if defined(__GFX11__) || defined(__GFX12__)
  return __builtin_amdgcn_s_sendmsg_rtnl(131);
#else
  return __builtin_amdgcn_s_memrealtime();
#endif
}

KERNEL sleepForAMillisecond(uint32_t* out) {
  const uint64_t start = realTime();
  while (realTime() - start < 100000) __builtin_amdgcn_s_sleep(1);
  out[0] = 1;
}

KERNEL trap(uint32_t* out) { __builtin_trap(); }
KERNEL badAddress(uint32_t* out) { *(uint32_t*)(0x12345000ul + out[0]) = 1; }
KERNEL unknownInstruction(uint32_t* out) { __asm volatile("s_setkill 1"); }

KERNEL pastSharedMemory(uint32_t* out) {
  static volatile __attribute__((address_space(3), loader_uninitialized)) uint32_t few[4];
  few[out[0] + 1000] = 1;
}

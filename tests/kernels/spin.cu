// Kernels that do not end by themselves, for the tests of a lost device and of exit.

// Sets flags[0] when it has started, and stores 42 once flags[1] is set.
extern "C" __global__ void spin(unsigned* flags, unsigned* out) {
  atomicExch(&flags[0], 1U);
  while (atomicAdd(&flags[1], 0U) == 0) {
  }
  atomicExch(out, 42U);
}

#if PKA_TARGET_HOST
extern "C" __global__ void giveUp() { __trap(); }
#endif

// clang's builtins for NVIDIA's floating-point instructions work on every target. nvcc has CUDA's names for them.
// block 1
// want: [0x3f80_0001, 3, 16777216, 0, 8, 2, 0x3ff0_0000]
#ifdef __clang__
#define EITHER(builtin, cuda) builtin
#else
#define EITHER(builtin, cuda) cuda
#endif

extern "C" __global__ void k(int* out, const int* in) {
  const float one = in[1];
  out[0] = __float_as_int(EITHER(__nvvm_add_rp_f, __fadd_ru)(one, 1e-30F));
  out[1] = EITHER(__nvvm_f2i_rp, __float2int_ru)(2.5F * one);
  out[2] = EITHER(__nvvm_i2f_rm, __int2float_rd)(16777216 + in[1]);
  out[3] = __float_as_int(EITHER(__nvvm_mul_rn_ftz_f(1e-40F, one), 0.0F));
  out[4] = lrintf(EITHER(__nvvm_ex2_approx_f, exp2f)(3 * one));
  out[5] = EITHER(__nvvm_round_f, rintf)(2.5F * one);
  out[6] = EITHER(__nvvm_d2i_hi, __double2hiint)(one);
}

// What SPIR-V can say and the CUDA dialect cannot.

__attribute__((intel_reqd_sub_group_size(16))) kernel void narrow(global uint* out) {
  if (get_global_id(0) == 0) *out = get_max_sub_group_size();
}

__attribute__((intel_reqd_sub_group_size(32))) kernel void wide(global uint* out) {
  if (get_global_id(0) == 0) *out = get_max_sub_group_size();
}

__attribute__((reqd_work_group_size(4, 2, 1))) kernel void fixedBlock(global uint* out) {
  if (get_global_id(0) == 0 && get_global_id(1) == 0) *out = get_local_size(0) * 10 + get_local_size(1);
}

// One block of 64 threads. The two local arrays must not share memory.
kernel void twoLocals(global uint* out, local uint* first, uint step, local uint* second) {
  const uint i = get_local_id(0);
  first[i] = i;
  second[i] = i * step;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = first[63 - i] + second[63 - i];
}

kernel void greet(int number) { printf("hello %d\n", number); }

// Each thread replaces its two numbers with their quotient and the first one's root.
kernel void divideAndRoot(global float* pairs) {
  global float* pair = pairs + 2 * get_global_id(0);
  const float x = pair[0];
  pair[0] = x / pair[1];
  pair[1] = sqrt(x);
}

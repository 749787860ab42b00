// Only the leader sets the value that a shuffle hands to the other lanes.
// block 96
// want: [3, 96] + [1] * 96
extern "C" __global__ void k(int* out, const int* in) {
  int job;
  if (threadIdx.x % 32 == 0) job = atomicAdd(out, 1);
  job = __shfl_sync(0xffffffff, job, 0);

  const unsigned active = __activemask();
  const int lane = threadIdx.x % 32, leader = __ffs(active) - 1;
  int base;
  if (lane == leader) base = atomicAdd(out + 1, __popc(active));
  base = __shfl_sync(active, base, leader);
  out[2 + base + lane] = job < 3;
}

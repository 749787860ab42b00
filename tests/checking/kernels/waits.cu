// Barriers and masks that disagree.
#include "cases.h"

BUG(barrierInABranch, 1, 64, "waits at a barrier that thread .16, 0, 0. of block .0, 0, 0. has skipped") {
  if (!bug || T < 16) __syncthreads();  // here
  b[T] = a[T];                          // here
}

BUG(barrierForOneWarp, 1, 64, "thread .32, 0, 0. .* waits at a barrier that thread .0, 0, 0. .* has skipped") {
  if (!bug || threadIdx.x / 32 == 1) __syncthreads();  // here
  b[T] = a[T];                                         // here
}

BUG(twoBarriers, 1, 64, "waits at a barrier, while thread .0, 0, 0. .* waits at another one") {
  if (bug ? T < 32 : a[0] == 0) {
    b[T] = 1;
    __syncthreads();  // here
  } else {
    fresh[T] = 2;
    __syncthreads();  // here
  }
}

BUG(loopsOfDifferentLengths, 1, 64, "has skipped") {
  int sum = 0;
  for (int i = T; i < (bug ? 100 : 128); i += 64) {
    sum += a[i];
    __syncthreads();  // here
  }
  b[T] = sum;  // here
}

BUG(maskWithoutItself, 1, 32, "thread .16, 0, 0. .* the mask 0xffff, which leaves out its own lane, 16") {
  b[T] = __shfl_sync(bug ? 0xffff : kAll, a[T], 0);  // here
}

BUG(fullMaskInABranch, 1, 32, "whose mask names thread .16, 0, 0. .* skips the call") {
  int value = a[T];
  if (T < 16) value = __shfl_xor_sync(bug ? kAll : 0xffff, value, 1);  // here
  b[T] = value;                                                        // here
}

BUG(voteInAShrinkingLoop, 1, 32, "skips the call") {
  int votes = 0;
  for (int i = T; i < (bug ? 40 : 64); i += 32) votes += __popc(__ballot_sync(kAll, a[i] % 3 == 0));  // here
  b[T] = votes;                                                                                       // here
}

BUG(masksThatDiffer, 1, 32, "passes the mask 0xffff instead of 0xffffffff") {
  b[T] = __any_sync(T < 16 ? 0xffff : bug ? kAll : 0xffff0000, a[T] == 3);  // here
}

BUG(syncwarpAgainstABarrier, 1, 32, "whose mask names .* waits at a barrier") {
  if (T < 16) __syncwarp(bug ? kAll : 0xffff);  // here
  __syncthreads();                              // here
}

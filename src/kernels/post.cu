// Hands a few bytes to a host thread that spins on `words`. It is in a bundle of its own, since a driver takes far
// longer to compile the kernels of transfer.cu than small reads would ever save.
#include "posted_word.h"

extern "C" __global__ void __launch_bounds__(pka::kPostedWords)
    pka_post(volatile unsigned long long* words, const unsigned char* src, unsigned bytes) {
  const unsigned first = threadIdx.x * pka::kBytesInPostedWord;
  if (first >= bytes) return;
  unsigned long long word = 1ULL << 8 * pka::kBytesInPostedWord;
#pragma unroll
  for (unsigned i = 0; i < pka::kBytesInPostedWord; ++i) {
    if (first + i < bytes) word |= static_cast<unsigned long long>(src[first + i]) << 8 * i;
  }
  __threadfence_system();  // the host may go on to read what earlier kernels wrote to its memory
  words[threadIdx.x] = word;
}

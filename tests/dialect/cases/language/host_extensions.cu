// Host code may use g++'s extensions, OpenMP and the processor's intrinsics.
// block 1
// want: [3]
#include <omp.h>
#ifdef __x86_64__
#include <emmintrin.h>
#endif

int sum(int count) {
  int parts[count] = {0};
#pragma omp parallel for
  for (int i = 0; i < count; ++i) parts[i] = omp_get_thread_num();
  return parts[0];
}

template <int N>
void wait() {
#ifdef __x86_64__
  _mm_pause();
#endif
}

extern "C" __global__ void k(int* out, const int* in) { out[0] = in[3]; }

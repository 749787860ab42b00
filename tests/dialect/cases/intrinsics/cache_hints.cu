// Each hinted load and store moves exactly its value's bytes.
// block 32
// want: [0, 32]
#include "../checks.h"

template <typename T>
__device__ bool hasBytesOf(const T& value, const void* bytes) {
  for (u32 i = 0; i < sizeof(T); ++i) {
    if (reinterpret_cast<const u8*>(&value)[i] != static_cast<const u8*>(bytes)[i]) return false;
  }
  return true;
}

template <typename T>
__device__ void checkType(Checks& checks, const int* in, int* room) {
  const T* from = reinterpret_cast<const T*>(in + 2000 + 4 * threadIdx.x);
  CHECK(hasBytesOf(__ldg(from), from) && hasBytesOf(__ldca(from), from) && hasBytesOf(__ldcg(from), from));
  CHECK(hasBytesOf(__ldcs(from), from) && hasBytesOf(__ldlu(from), from) && hasBytesOf(__ldcv(from), from));
  T* to = reinterpret_cast<T*>(room);
#define STORE(function)                     \
  for (int i = 0; i < 5; ++i) room[i] = -1; \
  function(to, *from);                      \
  CHECK(hasBytesOf(*to, from) && *reinterpret_cast<u8*>(to + 1) == 0xff)
  STORE(__stwb);
  STORE(__stcg);
  STORE(__stcs);
  STORE(__stwt);
}

extern "C" __global__ void k(int* out, const int* in) {
  Checks checks(out, in);
  int* room = out + 64 + 8 * threadIdx.x;
  checkType<char>(checks, in, room);
  checkType<uchar2>(checks, in, room);
  checkType<float>(checks, in, room);
  checkType<short4>(checks, in, room);
  checkType<float4>(checks, in, room);
  // The value converts to the type that is stored.
  __stcs(reinterpret_cast<float*>(room), 1);
  CHECK(*reinterpret_cast<float*>(room) == 1);
  checks.finish();
}

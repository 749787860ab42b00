// For cases that compare built-ins with plain C++ on the device. Such a case wants [0, the number of threads]: out[0]
// is the last line whose check failed, and out[1] counts the threads that reached the end.
#pragma once

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;
using s64 = long long;

// NVIDIA's assembler accepts an instruction only for a GPU that has it. The other targets accept all.
#define HAS_PTX_OF_SM_90 (__CUDA_ARCH__ >= 900 || PKA_TARGET_AMD || PKA_TARGET_SPIRV || PKA_TARGET_HOST)

#define CHECK(...) (checks.failedLine = (__VA_ARGS__) ? checks.failedLine : __LINE__)

namespace {

struct Checks {
  __device__ Checks(int* results, const int* in)
      : out(results), seed(in[(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x]) {}

  __device__ void finish() const {
    atomicMax(out, failedLine);
    atomicAdd(out + 1, 1);
  }

  __device__ static u32 hash(u32 x) {
    x = (x ^ x >> 16) * 0x45d9f3b + 0x9e3779b9;
    x = (x ^ x >> 15) * 0x2c1b3c6d;
    return x ^ x >> 13;
  }

  // Seeded words. Many of their bytes are 0x00, 0x7f, 0x80 or 0xff, where signs and carries change.
  __device__ u32 word() {
    const u32 random = hash(seed += 4096), shape = hash(random);
    u32 result = 0;
    for (int at = 0; at < 32; at += 8) {
      const u32 edge = 0xff807f00 >> (shape >> at & 3) * 8;
      result |= ((shape >> at & 4) != 0 || shape % 3 == 0 ? edge & 0xff : random >> at & 0xff) << at;
    }
    return result;
  }
  __device__ u64 longWord() {
    const u64 high = word();
    return high << 32 | word();
  }
  __device__ u32 below(u32 limit) { return hash(seed += 4096) % limit; }

  int* out;
  u32 seed;
  int failedLine = 0;
};

// The number of bits up to the highest that is set.
__device__ inline int bitLength(u64 x) {
  int length = 0;
  for (; x != 0; x /= 2) ++length;
  return length;
}

__device__ inline u64 reversed(u64 x, int bits) {
  u64 result = 0;
  for (int i = 0; i < bits; ++i) result |= (x >> i & 1) << (bits - 1 - i);
  return result;
}

__device__ inline int ones(u64 x) {
  int count = 0;
  for (; x != 0; x /= 2) count += x & 1;
  return count;
}

// Long multiplication, a bit at a time.
__device__ inline u64 upperProduct(u64 a, u64 b) {
  u64 upper = 0;
  for (int i = 0; i < 64; ++i) {
    const u64 sum = upper + (b >> i & 1 ? a : 0);
    upper = sum >> 1 | u64(sum < upper) << 63;
  }
  return upper;
}
__device__ inline u64 signedUpperProduct(s64 a, s64 b) {
  return upperProduct(a, b) - (a < 0 ? b : 0) - (b < 0 ? a : 0);
}

// Part number `index` of a word whose parts have `bits` bits.
__device__ inline int part(u32 word, int index, int bits, bool isSigned) {
  const int value = word >> index * bits & ((1 << bits) - 1);
  return isSigned && value >> (bits - 1) ? value - (1 << bits) : value;
}

template <typename T>
__device__ T clampTo(T value, T least, T greatest) {
  return value < least ? least : value > greatest ? greatest : value;
}

__device__ inline int saturated(int value, int bits, bool isSigned) {
  const int least = isSigned ? -(1 << (bits - 1)) : 0;
  return clampTo(value, least, least + (1 << bits) - 1);
}

template <typename Operation>
__device__ u32 eachPart(u32 a, u32 b, int bits, bool isSigned, Operation operation) {
  u32 result = 0;
  for (int i = 0; i < 32 / bits; ++i) {
    result |= u32(operation(part(a, i, bits, isSigned), part(b, i, bits, isSigned)) & ((1 << bits) - 1)) << i * bits;
  }
  return result;
}

__device__ inline u32 dot(u32 a, int aBits, bool aSigned, u32 bytes, bool bytesSigned, u32 sum) {
  for (int i = 0; i < 32 / aBits; ++i) sum += part(a, i, aBits, aSigned) * part(bytes, i, 8, bytesSigned);
  return sum;
}

__device__ inline u32 nthSetBit(u32 mask, int base, int offset) {
  if (offset == 0) return mask >> base & 1 ? base : ~0U;
  for (const int step = offset > 0 ? 1 : -1; base >= 0 && base < 32; base += step) {
    if (mask >> base & 1 && (offset -= step) == 0) return base;
  }
  return ~0U;
}

// The lanes below `count` for which the test holds.
template <typename Test>
__device__ u32 lanesWhere(u32 count, Test test) {
  u32 lanes = 0;
  for (u32 lane = 0; lane < count; ++lane) lanes |= u32(bool(test(lane))) << lane;
  return lanes;
}

}  // namespace

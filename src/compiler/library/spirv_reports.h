// Adds a record to the ring of support/kernel_reports.h.
#pragma once

#include "../../support/kernel_reports.h"

namespace pka::reports {

// Calls `put` with each character of a record's text.
template <typename Put>
PKA_INTRINSIC void forEachCharacter(const char* format, const std::uint64_t* arguments, unsigned count,
                                    const Put& put) {
  const auto putString = [&](const char* text, std::uint32_t most) {
    for (std::uint32_t i = 0; text != nullptr && i < most && text[i] != '\0'; ++i) put(text[i]);
    put('\0');
  };
  putString(format, UINT32_MAX);
  unsigned next = 0;
  for (Conversion it = nextConversion(format); it.type != 0; it = nextConversion(it.end)) {
    if (it.type == '%') continue;
    next += it.stars;
    if (next >= count) break;
    if (it.type == 's')
      putString(reinterpret_cast<const char*>(arguments[next]), it.takesPrecision ? arguments[next - 1] : it.precision);
    ++next;
  }
}

// Unlike all other functions, this one is not inlined.
extern "C" __device__ void __pka_report(Ring* ring, unsigned isFailure, const char* format,
                                        const std::uint64_t* arguments, unsigned count, std::uint64_t floats) {
  if (format == nullptr) return;
  if (isFailure && __scoped_atomic_exchange_n(&ring->hasFailed, 1, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE) != 0)
    return;
  const std::uint64_t textStart = (kHeaderWords + count) * kWordBytes;
  std::uint64_t size = textStart;
  forEachCharacter(format, arguments, count, [&](char) { ++size; });
  size = (size + kWordBytes - 1) / kWordBytes * kWordBytes;

  const std::uint64_t room = kRingBytes - (isFailure ? 0 : kBytesKeptForFailure);
  std::uint64_t start = __atomic_load_n(&ring->reserved, __ATOMIC_RELAXED);
  do {
    if (start + size > __atomic_load_n(&ring->consumed, __ATOMIC_ACQUIRE) + room) {
      __scoped_atomic_fetch_add(&ring->dropped, 1, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
      return;
    }
  } while (!__scoped_atomic_compare_exchange_n(&ring->reserved, &start, start + size, false, __ATOMIC_RELAXED,
                                               __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE));

  const auto word = [&](unsigned index) {
    return reinterpret_cast<std::uint64_t*>(&ring->bytes[(start + index * kWordBytes) % kRingBytes]);
  };
  *word(kIsFailure) = isFailure;
  *word(kCount) = count;
  *word(kFloats) = floats;
  for (unsigned i = 0; i < count; ++i) *word(kHeaderWords + i) = arguments[i];
  std::uint64_t offset = textStart;  // another thread may have made a string longer since it was measured
  forEachCharacter(format, arguments, count, [&](char character) {
    if (offset < size) ring->bytes[(start + offset++) % kRingBytes] = character;
  });
  __atomic_store_n(word(kSize), size, __ATOMIC_RELEASE);
}

}  // namespace pka::reports

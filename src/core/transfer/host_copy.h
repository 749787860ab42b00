// A memcpy for one piece of a transfer, with which the caller chooses whether to bypass the cache. The C library's
// memcpy cannot choose well: it sees only the piece's size, and does not know who reads the data next.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "core/transfer/box.h"
#include "support/host_box.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace pka {

inline constexpr std::size_t kCacheLine = 64;

// Streaming stores neither read nor cache the destination.
enum class Stores : std::uint8_t { Cached, Streaming };

#if defined(__x86_64__)
template <Stores kStores>
[[gnu::target("avx2")]] void copyLine(std::byte* to, const std::byte* from) {
  const auto* in = reinterpret_cast<const __m256i*>(from);
  auto* out = reinterpret_cast<__m256i*>(to);
  const __m256i low = _mm256_loadu_si256(in);
  const __m256i high = _mm256_loadu_si256(in + 1);
  if constexpr (kStores == Stores::Streaming) {
    _mm256_stream_si256(out, low);
    _mm256_stream_si256(out + 1, high);
  } else {
    _mm256_store_si256(out, low);
    _mm256_store_si256(out + 1, high);
  }
}

// Copies whole cache lines to an aligned destination, and returns the number of bytes copied. It works on four pages at
// once, which keeps more loads in flight.
template <Stores kStores>
[[gnu::target("avx2")]] std::size_t copyLines(std::byte* to, const std::byte* from, std::size_t bytes) {
  constexpr std::size_t kPage = 4096;
  constexpr std::size_t kGroup = 4 * kPage;
  std::size_t done = 0;
  for (; bytes - done >= kGroup; done += kGroup) {
    for (std::size_t line = done; line < done + kPage; line += kCacheLine) {
#pragma GCC unroll 4
      for (std::size_t page = 0; page < kGroup; page += kPage) {
        if constexpr (kStores == Stores::Cached) {
          const std::uintptr_t ahead = reinterpret_cast<std::uintptr_t>(from) + line + page + kGroup;
          __builtin_prefetch(reinterpret_cast<const void*>(ahead), 0, 2);
        }
        copyLine<kStores>(to + line + page, from + line + page);
      }
    }
  }
  for (; bytes - done >= kCacheLine; done += kCacheLine) copyLine<kStores>(to + done, from + done);
  _mm_sfence();
  return done;
}
#endif

template <Stores kStores>
void copyPiece(std::byte* to, const std::byte* from, std::size_t bytes) {
  std::size_t done = 0;
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2")) {
    done = std::min<std::size_t>(bytes, -reinterpret_cast<std::uintptr_t>(to) % kCacheLine);
    std::memcpy(to, from, done);
    done += copyLines<kStores>(to + done, from + done, bytes - done);
  }
#endif
  std::memcpy(to + done, from + done, bytes - done);
}

// Copies a box with `copyLongRow`, one of the copyPiece functions. Short rows, and all rows if it is null, use memcpy.
inline void copyHostBox(void (*copyLongRow)(std::byte*, const std::byte*, std::size_t), pkaPluginRegion_t dst,
                        pkaPluginRegion_t src, Extent extent) {
  constexpr std::size_t kLongRow = 4096;
  simplify(extent, dst, src);
  if (copyLongRow == nullptr || extent[0] < kLongRow) {
    return copyOnHost({.dst = dst, .src = src, .extent = {extent[0], extent[1], extent[2]}});
  }
  for (std::uint64_t slice = 0; slice < extent[2]; ++slice) {
    for (std::uint64_t row = 0; row < extent[1]; ++row) {
      copyLongRow(rowOf(dst, row, slice), rowOf(src, row, slice), extent[0]);
    }
  }
}

}  // namespace pka

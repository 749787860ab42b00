// Copies and fills of pitched boxes. Threads are numbered through the whole box, so narrow rows waste none.
#include "transfer_job.h"

using pka::TransferJob;
using u64 = unsigned long long;

namespace {

struct alignas(16) Word {
  u64 low, high;
};

__device__ unsigned divide(unsigned number, const pka::Divisor& divisor) {
  return (static_cast<unsigned>(static_cast<u64>(number) * divisor.multiplier >> 32) + number) >> divisor.shift;
}

struct Place {
  unsigned item;  // within its row
  u64 dstRow;
  u64 srcRow;
};

__device__ Place locate(unsigned index, const TransferJob& job) {
  const unsigned line = divide(index, job.itemsPerRow);
  const unsigned slice = divide(line, job.rows);
  const unsigned row = line - slice * job.rows.value;
  return {index - line * job.itemsPerRow.value, row * job.dstRowPitch + slice * job.dstSlicePitch,
          row * job.srcRowPitch + slice * job.srcSlicePitch};
}

__device__ unsigned indexOf(unsigned step) {
  return (blockIdx.x * pka::kWordsPerThread + step) * pka::kTransferThreads + threadIdx.x;
}

// Everything is aligned to a T. All loads come before the first store, so that they are in flight together.
template <typename T>
__device__ void copyAligned(char* __restrict__ dst, const char* __restrict__ src, const TransferJob& job) {
  T values[pka::kWordsPerThread];
  u64 offsets[pka::kWordsPerThread];
#pragma unroll
  for (unsigned step = 0; step < pka::kWordsPerThread; ++step) {
    if (indexOf(step) >= job.items) break;
    const Place place = locate(indexOf(step), job);
    values[step] = reinterpret_cast<const T*>(src + place.srcRow)[place.item];
    offsets[step] = place.dstRow + sizeof(T) * place.item;
  }
#pragma unroll
  for (unsigned step = 0; step < pka::kWordsPerThread; ++step) {
    if (indexOf(step) >= job.items) break;
    *reinterpret_cast<T*>(dst + offsets[step]) = values[step];
  }
}

// The 8 bytes that start `bytes` (0 to 7) into the pair.
__device__ u64 funnel(u64 low, u64 high, unsigned bytes) {
  return (low >> 8 * bytes) | ((high << 1) << (63 - 8 * bytes));
}

// Where an item's aligned destination word starts in its row; negative for a row's unaligned head.
__device__ long long wordStart(const char* row, unsigned item) {
  return static_cast<long long>(item) * pka::kTransferWord -
         static_cast<long long>(reinterpret_cast<u64>(row) % pka::kTransferWord);
}

__device__ void storeHalfWithinRow(char* row, long long start, long long width, u64 half) {
  if (start >= 0 && start + 8 <= width) {
    *reinterpret_cast<u64*>(row + start) = half;
  } else if (start > -8 && start < width) {
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      if (start + i >= 0 && start + i < width) row[start + i] = static_cast<char>(half >> 8 * i);
    }
  }
}

__device__ void storeWithinRow(char* row, long long start, long long width, Word word) {
  if (start >= 0 && start + pka::kTransferWord <= width) {
    *reinterpret_cast<Word*>(row + start) = word;
    return;
  }
  storeHalfWithinRow(row, start, width, word.low);
  storeHalfWithinRow(row, start + 8, width, word.high);
}

// Reads aligned pieces, and only those that hold a byte of the row, so it never leaves the row's pages.
__device__ Word loadWithinRow(const char* row, long long start, long long width) {
  const auto skew = static_cast<unsigned>((reinterpret_cast<u64>(row) + start) % 8);
  u64 pieces[3];
#pragma unroll
  for (int i = 0; i < 3; ++i) {
    const long long at = start - skew + 8 * i;
    pieces[i] = at > -8 && at < width ? *reinterpret_cast<const u64*>(row + at) : 0;
  }
  return {funnel(pieces[0], pieces[1], skew), funnel(pieces[1], pieces[2], skew)};
}

}  // namespace

#define PKA_TRANSFER_KERNEL extern "C" __global__ void __launch_bounds__(pka::kTransferThreads)

PKA_TRANSFER_KERNEL pka_copy_box_4(char* dst, const char* src, TransferJob job) {
  copyAligned<unsigned>(dst, src, job);
}
PKA_TRANSFER_KERNEL pka_copy_box_8(char* dst, const char* src, TransferJob job) { copyAligned<u64>(dst, src, job); }
PKA_TRANSFER_KERNEL pka_copy_box_16(char* dst, const char* src, TransferJob job) { copyAligned<Word>(dst, src, job); }

PKA_TRANSFER_KERNEL pka_copy_box_unaligned(char* __restrict__ dst, const char* __restrict__ src, TransferJob job) {
  const auto width = static_cast<long long>(job.width);
  Word words[pka::kWordsPerThread];
  Place places[pka::kWordsPerThread];
#pragma unroll
  for (unsigned step = 0; step < pka::kWordsPerThread; ++step) {
    if (indexOf(step) >= job.items) break;
    const Place place = places[step] = locate(indexOf(step), job);
    words[step] = loadWithinRow(src + place.srcRow, wordStart(dst + place.dstRow, place.item), width);
  }
#pragma unroll
  for (unsigned step = 0; step < pka::kWordsPerThread; ++step) {
    if (indexOf(step) >= job.items) break;
    char* row = dst + places[step].dstRow;
    storeWithinRow(row, wordStart(row, places[step].item), width, words[step]);
  }
}

PKA_TRANSFER_KERNEL pka_fill_box(char* dst, const char* /*src*/, TransferJob job) {
#pragma unroll
  for (unsigned step = 0; step < pka::kWordsPerThread; ++step) {
    if (indexOf(step) >= job.items) break;
    const Place place = locate(indexOf(step), job);
    char* row = dst + place.dstRow;
    // The word's start modulo the pattern's size, kept small and positive on the way.
    const unsigned size = job.patternSize.value;
    const unsigned shifted = (place.item - divide(place.item, job.patternSize) * size + size) * pka::kTransferWord -
                             static_cast<unsigned>(reinterpret_cast<u64>(row) % pka::kTransferWord);
    const unsigned phase = shifted - divide(shifted, job.patternSize) * size;
    const u64 first = phase < 8 ? job.pattern[0] : job.pattern[1];
    const u64 second = phase < 8 ? job.pattern[1] : job.pattern[2];
    const u64 third = phase < 8 ? job.pattern[2] : job.pattern[3];
    storeWithinRow(row, wordStart(row, place.item), static_cast<long long>(job.width),
                   {funnel(first, second, phase % 8), funnel(second, third, phase % 8)});
  }
}

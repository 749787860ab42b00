// The argument of the kernels in transfer.cu, shared with the code that launches them.
#pragma once

namespace pka {

// A row is cut into items: aligned elements, or else the aligned 16-byte words that its destination touches.
inline constexpr unsigned kTransferWord = 16;
inline constexpr unsigned kWordsPerThread = 4;
inline constexpr unsigned kTransferThreads = 256;

// Divides by multiplying, for numerators below 2^31.
struct Divisor {
  unsigned value;
  unsigned multiplier;
  unsigned shift;
};

struct TransferJob {
  unsigned long long dstRowPitch, dstSlicePitch;
  unsigned long long srcRowPitch, srcSlicePitch;
  unsigned long long width;
  unsigned items;  // in the whole box; below 2^31
  Divisor itemsPerRow;
  Divisor rows;
  Divisor patternSize;
  unsigned long long pattern[4];  // repeated to 32 bytes, so that any 16 of them are at hand
};

}  // namespace pka

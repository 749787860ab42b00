#include "plugins/host/fiber_stacks.h"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <bit>

#include "support/error.h"

namespace pka::host {
namespace {

// Each guard page splits a mapping, and Linux allows a process about 65,000 mappings. Once this budget is spent,
// further stacks get no guard page.
std::atomic<int> guardsLeft = 8192;

std::size_t pageBytes() { return static_cast<std::size_t>(getpagesize()); }
std::size_t bytesPerStack() { return dialect::kHostStackBytes + 3 * pageBytes(); }

}  // namespace

FiberStacks::FiberStacks(std::uint32_t count)
    : count_(count),
      mapping_(static_cast<std::byte*>(mmap(nullptr, count * bytesPerStack(), PROT_READ | PROT_WRITE,
                                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0))) {
  if (mapping_ == MAP_FAILED) {
    fail(PKA_ERROR_OUT_OF_MEMORY, "a block of up to ", count + 1, " threads needs ", count * bytesPerStack(),
         " bytes of address space for its stacks, and the process has less left; raise `ulimit -v`, or use smaller "
         "blocks");
  }
  // Huge pages would make the unused depths of the stacks resident.
  madvise(mapping_, count * bytesPerStack(), MADV_NOHUGEPAGE);
}

FiberStacks::~FiberStacks() {
  munmap(mapping_, count_ * bytesPerStack());
  guardsLeft += guards_;
}

// The tops are staggered. At equal offsets in their pages, they would all compete for the same few cache sets.
std::byte* FiberStacks::topOf(std::uint32_t index) const {
  return mapping_ + (index + 1) * bytesPerStack() - index * 320 % 4096;
}

std::byte* FiberStacks::take() noexcept {
  if (freeCount_ != 0) return free_[--freeCount_];
  if (guardsLeft-- > 0 && mprotect(mapping_ + everTaken_ * bytesPerStack(), pageBytes(), PROT_NONE) == 0) {
    ++guards_;
  } else {
    ++guardsLeft;
  }
  return topOf(everTaken_++);
}

void FiberStacks::giveAllBack() noexcept {
  for (freeCount_ = 0; freeCount_ < everTaken_; ++freeCount_) free_[freeCount_] = topOf(freeCount_);
}

// One thread of a block runs on the system thread's own stack. Rounding up keeps the number of different set sizes
// small.
std::uint32_t stacksFor(std::uint32_t threadsPerBlock) { return std::bit_ceil(threadsPerBlock) - 1; }

}  // namespace pka::host

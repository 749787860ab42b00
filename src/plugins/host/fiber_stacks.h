// Stacks for the fibers that run a block's threads. A system thread borrows a set of stacks only while it runs blocks
// that need fibers, so the number of sets grows with the cores and not with the queues.
#pragma once

#include <array>
#include <cstddef>

#include "plugins/host/engine.h"

namespace pka::host {

class FiberStacks {
 public:
  // Reserves address space only; pages become resident when they are used. Throws PKA_ERROR_OUT_OF_MEMORY.
  explicit FiberStacks(std::uint32_t count);
  FiberStacks(const FiberStacks&) = delete;
  FiberStacks& operator=(const FiberStacks&) = delete;
  ~FiberStacks();

  [[nodiscard]] std::uint32_t size() const { return count_; }
  // Returns the top of a stack of dialect::kHostStackBytes. At most `count` stacks may be in use at a time.
  std::byte* take() noexcept;
  void giveBack(std::byte* top) noexcept { free_[freeCount_++] = top; }
  // Frees every stack, including those of threads that will never finish.
  void giveAllBack() noexcept;

 private:
  [[nodiscard]] std::byte* topOf(std::uint32_t index) const;

  const std::uint32_t count_;
  std::byte* mapping_;
  std::array<std::byte*, kMaxThreadsPerBlock> free_{};
  std::uint32_t everTaken_ = 0;
  std::uint32_t freeCount_ = 0;
  int guards_ = 0;
};

// The size of the set that a block needs.
std::uint32_t stacksFor(std::uint32_t threadsPerBlock);

}  // namespace pka::host

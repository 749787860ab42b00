// Copies of consecutive launches that have no flags and no clusters. Adding one takes a few nanoseconds, since the
// device may be idle until the last has been added.
#pragma once

#include "core/queue/launch_copy.h"

namespace pka {

class LaunchList {
 public:
  enum class Difference : std::uint8_t { None, Arguments, Grid, Other };

  [[nodiscard]] std::size_t size() const { return items_.size(); }
  void add(const pkaPluginLaunch_t& launch, const KernelLayout& kernel);
  // Keeps the memory for reuse.
  void clear() {
    items_.clear();
    usedBytes_ = 0;
  }
  // Like assignment, but takes no more memory than the launches need.
  void copy(const LaunchList& other);

  // The result is valid until the next call. The launch's kernel must still be loaded.
  pkaPluginLaunch_t operator[](std::size_t index);
  // The greatest difference between the two lists' launches with this index.
  [[nodiscard]] Difference compare(std::size_t index, const LaunchList& other) const;

 private:
  struct Item {
    pkaPluginKernel_t kernel;
    const KernelLayout* layout;  // null if the arguments are a raw block
    std::array<std::uint32_t, 3> grid;
    std::array<std::uint32_t, 3> block;
    std::uint32_t sharedBytes;
    std::uint32_t firstByte;
    std::uint32_t bytes;
  };

  std::vector<Item> items_;
  std::vector<std::byte> arguments_;
  std::size_t usedBytes_ = 0;
  std::vector<void*> params_;
};

}  // namespace pka

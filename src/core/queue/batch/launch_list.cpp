#include "core/queue/batch/launch_list.h"

namespace pka {

void LaunchList::add(const pkaPluginLaunch_t& launch, const KernelLayout& kernel) {
  const bool raw = launch.rawArguments != nullptr;
  const std::size_t bytes = raw ? launch.rawBytes : kernel.bytes;
  if (arguments_.size() <= usedBytes_ + bytes) arguments_.resize(2 * (usedBytes_ + bytes) + 1);
  std::byte* next = &arguments_[usedBytes_];
  if (raw) {
    std::memcpy(next, launch.rawArguments, bytes);
  } else {
    void* const* param = launch.params;
    for (const std::uint32_t size : kernel.paramSizes) {
      // A copy of a constant size needs no call.
      size == 8   ? std::memcpy(next, *param, 8)
      : size == 4 ? std::memcpy(next, *param, 4)
                  : std::memcpy(next, *param, size);
      next += size;
      ++param;
    }
  }
  items_.push_back({launch.kernel, raw ? nullptr : &kernel, std::to_array(launch.grid), std::to_array(launch.block),
                    launch.sharedBytes, static_cast<std::uint32_t>(usedBytes_), static_cast<std::uint32_t>(bytes)});
  usedBytes_ += bytes;
}

void LaunchList::copy(const LaunchList& other) {
  items_ = other.items_;
  arguments_.assign(other.arguments_.data(), other.arguments_.data() + other.usedBytes_ + 1);
  usedBytes_ = other.usedBytes_;
}

pkaPluginLaunch_t LaunchList::operator[](std::size_t index) {
  const Item& item = items_[index];
  pkaPluginLaunch_t launch{.structSize = sizeof launch, .kernel = item.kernel, .sharedBytes = item.sharedBytes};
  std::ranges::copy(item.grid, launch.grid);
  std::ranges::copy(item.block, launch.block);
  std::byte* next = &arguments_[item.firstByte];
  if (item.layout == nullptr) {
    launch.rawArguments = next;
    launch.rawBytes = item.bytes;
    return launch;
  }
  const std::vector<std::uint32_t>& sizes = item.layout->paramSizes;
  if (params_.size() <= sizes.size()) params_.resize(sizes.size() + 1);
  for (std::size_t i = 0; i < sizes.size(); next += sizes[i++]) params_[i] = next;
  launch.params = params_.data();
  return launch;
}

LaunchList::Difference LaunchList::compare(std::size_t index, const LaunchList& other) const {
  const Item& mine = items_[index];
  const Item& theirs = other.items_[index];
  if (mine.kernel != theirs.kernel || mine.layout != theirs.layout || mine.block != theirs.block ||
      mine.sharedBytes != theirs.sharedBytes || mine.bytes != theirs.bytes) {
    return Difference::Other;
  }
  if (mine.grid != theirs.grid) return Difference::Grid;
  const bool same = std::memcmp(&arguments_[mine.firstByte], &other.arguments_[theirs.firstByte], mine.bytes) == 0;
  return same ? Difference::None : Difference::Arguments;
}

}  // namespace pka

#include "core/device/kernel_reports.h"

#include <chrono>
#include <cstdio>
#include <cstring>
#include <thread>

#include "core/device/device.h"
#include "core/device/report_text.h"
#include "support/kernel_reports.h"

namespace pka {

using reports::kRingBytes;
using reports::kWordBytes;

std::shared_ptr<void*> KernelReports::argument() {
  const std::lock_guard lock(mutex_);
  if (ring_ != nullptr) return memory_;
  if (!device_.has(PKA_FEATURE_PINNED_MEMORY)) {
    fail(PKA_ERROR_NOT_SUPPORTED, "printf, assert and __trap need pinned memory, which ", device_.selector(),
         " lacks; remove them, or build with -DNDEBUG if they are only asserts");
  }
  device_.check(
      device_.api().memoryAllocate(memory_.get(), device_.native(), PKA_MEMORY_PINNED, sizeof(reports::Ring)));
  ring_ = static_cast<reports::Ring*>(std::memset(*memory_, 0, sizeof(reports::Ring)));
  droppedBefore_ = 0;
  return memory_;
}

void KernelReports::release() {
  if (ring_ != nullptr)
    device_.api().memoryFree(device_.openedNative(), PKA_MEMORY_PINNED, std::exchange(ring_, nullptr));
}

void KernelReports::trim() {
  const std::lock_guard lock(mutex_);
  if (ring_ != nullptr && memory_.use_count() == 1 && ring_->consumed == ring_->reserved) release();
}

// A kernel on another queue may still be writing the record. The result is empty if it never finishes.
std::vector<std::uint64_t> KernelReports::takeRecord() {
  const std::uint64_t start = ring_->consumed;
  const auto word = [&](std::size_t index) -> std::uint64_t& {
    return *reinterpret_cast<std::uint64_t*>(&ring_->bytes[(start + index * kWordBytes) % kRingBytes]);
  };
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(5);
  std::uint64_t size = 0;
  while ((size = std::atomic_ref(word(reports::kSize)).load()) == 0 && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::yield();
  }
  if (size < reports::kHeaderWords * kWordBytes || size > kRingBytes) return {};
  std::vector<std::uint64_t> record(size / kWordBytes);
  for (std::size_t i = 0; i < record.size(); ++i) record[i] = std::exchange(word(i), 0);
  std::atomic_ref(ring_->consumed) = start + size;
  return record;
}

void KernelReports::collect() {
  const std::lock_guard lock(mutex_);
  if (ring_ == nullptr) return;
  std::string output;
  std::string failure;
  for (const std::uint64_t end = std::atomic_ref(ring_->reserved); ring_->consumed < end && !device_.lost();) {
    const std::vector<std::uint64_t> record = takeRecord();
    if (record.empty()) {
      failure = "the memory that holds the output of printf is damaged, perhaps by a kernel's write out of bounds";
      break;
    }
    (record[reports::kIsFailure] != 0 ? failure : output) += formatReport(record);
  }
  if (!output.empty()) {
    std::fwrite(output.data(), 1, output.size(), stdout);
    std::fflush(stdout);
  }
  if (const std::uint32_t dropped = std::atomic_ref(ring_->dropped); dropped != droppedBefore_) {
    std::fprintf(stderr,
                 "pka: %u calls of printf on %s are lost, since more than %u MiB were printed between two waits\n",
                 dropped - std::exchange(droppedBefore_, dropped), device_.selector().c_str(),
                 static_cast<unsigned>(kRingBytes >> 20U));
  }
  if (!failure.empty()) device_.markLost(failure, Device::Culprit::Named);
  if (std::atomic_ref(ring_->hasFailed) != 0) device_.throwIfLost();
}

}  // namespace pka

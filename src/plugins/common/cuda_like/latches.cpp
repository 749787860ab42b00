#include <algorithm>
#include <cstring>
#include <span>

#include "plugins/common/cuda_like/host_call.h"
#include "plugins/common/cuda_like/thread_state.h"

namespace pka::cuda_like {
namespace {

constexpr std::size_t kLatchesPerPage = 1024;
// CUDA compares tickets as signed differences and HIP as unsigned numbers. The two agree up to this value.
constexpr std::uint32_t kLastTicket = INT32_MAX;

}  // namespace

void Latch::open() const {
  if (word != nullptr) std::atomic_ref(*word).store(ticket, std::memory_order_release);
}

bool Latch::isOpen() const { return std::atomic_ref(*word).load(std::memory_order_acquire) == ticket; }

Latches::~Latches() {
  const DeviceScope scope(context_, std::nothrow);
  for (std::size_t first = 0; first < latches_.size(); first += kLatchesPerPage) {
    // On a lost device a host call can outlast its queue's work. It will still write its latch, so that page is leaked.
    if (std::ranges::all_of(std::span(latches_).subspan(first, kLatchesPerPage), &Latch::isOpen)) {
      logIfFailed(vendor::release(latches_[first].word, PKA_MEMORY_PINNED));
    }
  }
}

Latch Latches::takeClosed() {
  if (!supported_.load(std::memory_order_relaxed)) return {};
  const std::lock_guard lock(mutex_);
  for (std::size_t tried = 0;; ++tried) {
    if (tried == latches_.size()) addPage();
    Latch& latch = latches_[next_];
    next_ = (next_ + 1) % latches_.size();
    if (latch.isOpen() && latch.ticket < kLastTicket) {
      ++latch.ticket;
      return latch;
    }
  }
}

void Latches::addPage() {
  latches_.reserve(latches_.size() + kLatchesPerPage);
  void* page = nullptr;
  check(vendor::allocate(&page, PKA_MEMORY_PINNED, kLatchesPerPage * sizeof(std::uint32_t)));
  std::memset(page, 0, kLatchesPerPage * sizeof(std::uint32_t));
  next_ = latches_.size();
  for (std::size_t index = 0; index < kLatchesPerPage; ++index) {
    latches_.push_back({static_cast<std::uint32_t*>(page) + index, 0});
  }
}

}  // namespace pka::cuda_like

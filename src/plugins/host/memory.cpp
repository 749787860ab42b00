#include "plugins/host/memory.h"

#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

#include "plugins/host/engine.h"
#include "plugins/host/machine.h"
#include "plugins/host/pool.h"
#include "support/error.h"

namespace pka::host {
namespace {

constexpr std::size_t kAlignment = 256;
constexpr std::size_t kSmallestPage = 4 << 10;
constexpr std::size_t kWorthHugePages = 4 << 20;
// Reading the cgroups takes several system calls, so one reading covers small buffers up to this many bytes in total.
constexpr std::uint64_t kBytesPerCheck = 1 << 20;

// How much of a cgroup's limit is kept free for page tables and for the stacks of kernels.
std::uint64_t headroomFor(std::uint64_t limit) { return std::max<std::uint64_t>(limit / 128, 8 << 20); }

void* allocateAligned(std::uint64_t bytes) {
  const bool isLarge = bytes >= kWorthHugePages;
  void* pointer = nullptr;
  if (posix_memalign(&pointer, isLarge ? kLargestPage : kAlignment, bytes) != 0) return nullptr;
  if (isLarge) madvise(pointer, bytes, MADV_HUGEPAGE);
  return pointer;
}

// A cgroup counts a page only once it is written. Writing the pages now lets the next check see this buffer, even a
// check by another process in the cgroup. All cores take part, so that the pages spread over their NUMA nodes.
void touchPages(void* pointer, std::uint64_t bytes) {
  const auto writePieces = [&](std::uint64_t begin, std::uint64_t end) {
    const std::uint64_t stop = std::min(bytes, end * kWorthHugePages);
    for (std::uint64_t at = begin * kWorthHugePages; at < stop; at += kSmallestPage) {
      static_cast<volatile char*>(pointer)[at] = 0;
    }
  };
  parallelFor((bytes + kWorthHugePages - 1) / kWorthHugePages, std::cref(writePieces));
}

}  // namespace

Memory::Memory(std::uint64_t installedBytes, const ControlGroups& groups)
    : groups_(groups),
      totalBytes_(std::min(installedBytes, groups.memoryLimit())),
      isLimited_(totalBytes_ < installedBytes) {}

std::uint64_t Memory::bytesNotInBuffers() const { return totalBytes_ - std::min(totalBytes_, allocatedBytes_.load()); }

std::uint64_t Memory::freeBytes() const {
  if (!isLimited_) return bytesNotInBuffers();
  const std::uint64_t available = groups_.availableMemory();
  return std::min(bytesNotInBuffers(), available - std::min(available, headroomFor(totalBytes_)));
}

void* Memory::allocate(std::uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  if (bytes > approvedBytes_) {
    const std::uint64_t free = freeBytes();
    if (bytes > free) {
      fail(PKA_ERROR_OUT_OF_MEMORY, "the host cannot allocate ", bytes,
           " bytes: ", isLimited_ ? "the process's cgroup (its container or batch job) allows " : "it has ",
           totalBytes_, ", buffers hold ", allocatedBytes_.load(), ", and ", free, " are free");
    }
    approvedBytes_ = std::min(free, std::max(bytes, kBytesPerCheck));
  }
  approvedBytes_ -= bytes;
  void* pointer = allocateAligned(bytes);
  if (pointer == nullptr) {
    releaseSpareMemory();
    pointer = allocateAligned(bytes);
  }
  if (pointer == nullptr) {
    fail(PKA_ERROR_OUT_OF_MEMORY, "the host cannot allocate ", bytes, " bytes, with ", allocatedBytes_.load(),
         " in buffers: the system refuses, as it does beyond `ulimit -v`");
  }
  if (isLimited_) touchPages(pointer, bytes);
  allocatedBytes_ += malloc_usable_size(pointer);
  return pointer;
}

void Memory::free(void* pointer) noexcept {
  allocatedBytes_ -= malloc_usable_size(pointer);
  std::free(pointer);
}

}  // namespace pka::host

// Zeroed address space. Only the pages that are written take memory.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>

#include "support/error.h"

namespace pka::host::check {

class Mapping {
 public:
  // Throws PKA_ERROR_OUT_OF_MEMORY.
  explicit Mapping(std::uint64_t bytes) : bytes_(bytes) {
    if (bytes == 0) return;
    start_ = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start_ == MAP_FAILED) {
      fail(PKA_ERROR_OUT_OF_MEMORY, "PKA_CHECK needs another ", bytes,
           " bytes of address space, and the process has less left; raise `ulimit -v`, or use smaller buffers");
    }
    if (bytes >= kWorthHugePages) madvise(start_, bytes, MADV_HUGEPAGE);
  }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() {
    if (bytes_ != 0) munmap(start_, bytes_);
  }

  template <typename Element>
  [[nodiscard]] Element* as() const {
    return static_cast<Element*>(start_);
  }
  // Gives the memory back, and keeps the addresses.
  void clear() const {
    if (bytes_ != 0) madvise(start_, bytes_, MADV_DONTNEED);
  }

 private:
  static constexpr std::uint64_t kWorthHugePages = 64 << 20;

  std::uint64_t bytes_;
  void* start_ = nullptr;
};

}  // namespace pka::host::check

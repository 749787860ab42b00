#include "plugins/host/workspace.h"

#include <pka/kernel/host_abi.h>
#include <sys/mman.h>

#include <bit>

#include "support/error.h"

namespace pka::host {
namespace {

constexpr std::uint64_t kSharedOffset = dialect::kHostSharedMargin + dialect::kHostStaticSharedSpan;
constexpr std::uint64_t kFramesOffset = kSharedOffset + dialect::kHostSharedBytes + dialect::kHostSharedMargin;
static_assert(kSharedOffset % dialect::kHostMemoryAlignment == 0 && kFramesOffset % dialect::kHostMemoryAlignment == 0);

}  // namespace

Workspace::Workspace(std::uint64_t bytes)
    : bytes_(bytes),
      mapping_(static_cast<std::byte*>(
          mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))) {
  if (mapping_ == MAP_FAILED) {
    fail(PKA_ERROR_OUT_OF_MEMORY, "a block needs ", bytes,
         " bytes of address space for its shared memory and local variables, and the process has less left; raise "
         "`ulimit -v`, or use smaller blocks");
  }
  // Huge pages would make the unused parts resident.
  madvise(mapping_, bytes, MADV_NOHUGEPAGE);
}

Workspace::~Workspace() { munmap(mapping_, bytes_); }

std::byte* Workspace::shared() const { return mapping_ + kSharedOffset; }
std::byte* Workspace::frames() const { return mapping_ + kFramesOffset; }

// Rounding up keeps the number of different sizes small.
std::uint64_t workspaceBytesFor(std::uint64_t frameBytes) { return std::bit_ceil(kFramesOffset + frameBytes); }

}  // namespace pka::host

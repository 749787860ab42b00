#include "cli/devices/guarded_array.h"

#include <algorithm>

#include "support/environment.h"
#include "support/text.h"

namespace pka::cli {
namespace {

// Under PKA_CHECK the array must be the whole buffer, for the checks to see its ends.
std::size_t marginBytes() { return environment::isChecking() ? 0 : 65536; }

bool isWritten(const Queue& queue, const Buffer& buffer, std::size_t start, std::size_t end) {
  std::vector<std::byte> margin(end - start);
  queue.read(margin, buffer, start);
  return std::ranges::any_of(margin, [](std::byte value) { return value != std::byte{0}; });
}

}  // namespace

GuardedArray::GuardedArray(const Queue& queue, std::span<const std::byte> data, std::uint64_t reach)
    : whole_(queue.device(),
             std::max<std::uint64_t>(data.size(), environment::isChecking() ? 0 : reach) + 2 * marginBytes()),
      array_(whole_.view(marginBytes(), data.size())) {
  queue.fill(whole_, std::uint8_t{0});
  queue.write(array_, data);
}

void GuardedArray::checkMargins(const Queue& queue, std::uint64_t spareBytes) const {
  if (isWritten(queue, whole_, 0, marginBytes())) throw std::runtime_error("the kernel wrote before the array's start");
  const std::size_t end = whole_.sizeBytes();
  const std::size_t start = std::min(marginBytes() + array_.sizeBytes() + spareBytes, end);
  if (isWritten(queue, whole_, start, std::min(start + marginBytes(), end))) {
    throw std::runtime_error(concat("the kernel wrote past the end of the array's ", array_.sizeBytes(), " bytes"));
  }
}

}  // namespace pka::cli

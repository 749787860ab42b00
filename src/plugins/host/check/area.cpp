#include "plugins/host/check/area.h"

#include "plugins/host/check/checks.h"

namespace pka::host::check {
namespace {

constexpr std::uint64_t kPattern = 0xFFF5A7C3'FFA5C3E1;

}  // namespace

Area::Area(std::uintptr_t address, std::uint64_t size, Start start, std::string title)
    : begin(address),
      bytes(size),
      name(std::move(title)),
      writtenBytes(start == Start::Written || !checks().unwritten ? bytes : 0),
      written(isAllWritten() ? 0 : bytes),
      shadow(checks().races ? bytes : 0) {}

void Area::fillWithPattern() const {
  if (!isAllWritten()) std::fill_n(reinterpret_cast<std::uint64_t*>(begin), (bytes + 7) / 8, kPattern);
}

// One byte may equal the pattern by chance, so this also looks at the rest of its word.
bool Area::isUnwritten(std::uint64_t offset, std::uint64_t count) {
  if (!written.hasNone(offset, offset + count)) return false;
  for (std::uint64_t at = offset / 4 * 4; at < std::min(bytes, (offset + count + 3) / 4 * 4); ++at) {
    const auto byte = static_cast<std::uint8_t>(kPattern >> at % 8 * 8);
    if (reinterpret_cast<const volatile std::uint8_t*>(begin)[at] != byte && written.hasNone(at, at + 1)) {
      written.add(offset, offset + count);
      return false;
    }
  }
  // Another core may have written the bytes since the first look.
  return written.hasNone(offset, offset + count);
}

void Area::findEndOfWritten() {
  constexpr std::uint64_t kStep = 512;
  std::uint64_t known = writtenBytes.load(std::memory_order_relaxed);
  std::uint64_t end = known;
  while (end < bytes && written.hasAll(end, std::min(bytes, end + kStep))) end = std::min(bytes, end + kStep);
  while (known < end && !writtenBytes.compare_exchange_weak(known, end, std::memory_order_relaxed)) {
  }
}

void Area::forgetAccesses() {
  written.clear();
  shadow.clear();
}

}  // namespace pka::host::check

#include "plugins/host/check/report.h"

#include "support/text.h"

namespace pka::host::check {
namespace {

// A finding has two paths, and must fit in the reason of a lost device.
constexpr std::size_t kLongestPath = 200;

std::string describeIndex(std::uint64_t linear, const std::array<std::uint32_t, 3>& extent) {
  return concat('(', linear % extent[0], ", ", linear / extent[0] % extent[1], ", ", linear / extent[0] / extent[1],
                ')');
}

}  // namespace

std::string Command::describe(std::optional<std::uint64_t> blockIndex, std::uint32_t thread) const {
  return concat("thread ", describeIndex(thread, block), " of ",
                blockIndex ? "block " + describeIndex(*blockIndex, grid) : "an earlier block");
}

std::string Command::at(std::uint32_t line) const {
  if (!lines || line >= lines->size()) return "";
  const std::string& place = (*lines)[line];
  const std::size_t tail =
      place.size() > kLongestPath ? place.find('/', place.size() - kLongestPath) : std::string::npos;
  return tail != std::string::npos ? " at ..." + place.substr(tail) : " at " + place;
}

std::string Command::startFinding(std::uint64_t blockIndex, std::uint32_t thread, std::uint32_t line) const {
  return concat(name, at(line), ": ", describe(blockIndex, thread), ' ');
}

std::string describeBytes(std::uint64_t count) { return concat(count, count == 1 ? " byte" : " bytes"); }

std::string nameOf(const Area& area) { return area.name.empty() ? "the buffer at " + hex(area.begin) : area.name; }

std::string describeOverrun(std::int64_t offset, std::uint64_t bytes, std::uint64_t size) {
  const auto distance = static_cast<std::uint64_t>(offset);
  return concat(", which has ", describeBytes(size),
                offset < 0 ? concat("; the access starts ", describeBytes(0 - distance), " before the start")
                           : concat("; the access ends ", describeBytes(distance + bytes - size), " past the end"));
}

}  // namespace pka::host::check

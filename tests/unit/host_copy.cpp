// The copy that moves staged pieces, which splits a range into a head, pages, lines and a tail.
#include "core/transfer/host_copy.h"

#include <doctest/doctest.h>

#include <random>
#include <vector>

namespace pka::test {
namespace {

TEST_CASE("a piece is copied exactly, whatever its size and alignment") {
  constexpr std::size_t kLongest = 50000;
  constexpr std::size_t kMargin = 2 * kCacheLine;
  std::mt19937 random(1);
  std::vector<std::byte> source(kLongest + kMargin);
  std::ranges::generate(source, [&] { return static_cast<std::byte>(random() % 255 + 1); });

  for (int round = 0; round < 400; ++round) {
    const std::size_t bytes = random() % (round % 2 == 0 ? 3 * kCacheLine : kLongest);
    const std::byte* from = source.data() + random() % kCacheLine;
    const std::size_t offset = random() % kCacheLine;
    std::vector<std::byte> expected(bytes + kMargin);
    std::copy_n(from, bytes, expected.data() + offset);
    for (const auto copy : {copyPiece<Stores::Cached>, copyPiece<Stores::Streaming>}) {
      std::vector<std::byte> copied(expected.size());
      copy(copied.data() + offset, from, bytes);
      REQUIRE_MESSAGE((copied == expected), bytes, " bytes at offset ", offset);
    }
  }
}

}  // namespace
}  // namespace pka::test

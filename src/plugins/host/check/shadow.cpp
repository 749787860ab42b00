// These loops read and write records with vector instructions, for which C++ has no atomics. Each record is still read
// and written whole, since it is aligned. That is all that a core needs which looks at a cell without its lock.
#include "plugins/host/check/shadow.h"

#include <bit>

#include "plugins/host/check/lanes.h"

namespace pka::host::check {

PKA_FOR_EACH_INSTRUCTION_SET [[gnu::no_sanitize_thread]] std::uint64_t Cell::countThatLookLike(
    const Look& look, const Owners& owners, std::uint64_t most) const {
  constexpr std::uint64_t kAtOnce = 16;
  const std::uint64_t stride = stride_;
  for (std::uint64_t done = 0; done < most; done += kAtOnce) {
    const std::uint64_t* records = reinterpret_cast<const std::uint64_t*>(records_) + done;
    std::uint64_t unlike = 0;
    for (std::uint64_t i = 0; i < kAtOnce; ++i) {
      const std::uint64_t thread = owners.of(done + i);
      const std::uint64_t difference = (Record(records[i]).asSeenBy(thread) ^ look.write) |
                                       (Record(records[stride + i]).asSeenBy(thread) ^ look.first) |
                                       (Record(records[2 * stride + i]).asSeenBy(thread) ^ look.second);
      unlike |= (difference | (0 - difference)) >> 63 << i;
    }
    if (unlike != 0) return std::min(most, done + std::countr_zero(unlike));
  }
  return most;
}

PKA_FOR_EACH_INSTRUCTION_SET [[gnu::no_sanitize_thread]] void Cell::setMany(Place place, Record record,
                                                                            const Owners& owners,
                                                                            std::uint64_t count) const {
  constexpr std::uint64_t kAtOnce = 8;
  const Owners threads = owners;  // a copy, which the stores cannot change
  std::uint64_t* records = reinterpret_cast<std::uint64_t*>(records_) + place * stride_;
  std::uint64_t done = 0;
  for (; done + kAtOnce <= count; done += kAtOnce) {
    for (std::uint64_t i = 0; i < kAtOnce; ++i) records[done + i] = record.byThread(threads.of(done + i)).bits();
  }
  for (; done < count; ++done) records[done] = record.byThread(threads.of(done)).bits();
}

}  // namespace pka::host::check

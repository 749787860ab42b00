// A bit for each byte of an area, which is set once the byte has been written. Any number of threads may use it at
// once.
#pragma once

#include <atomic>

#include "plugins/host/check/mapping.h"

namespace pka::host::check {

// No range is empty.
class WrittenBytes {
 public:
  explicit WrittenBytes(std::uint64_t bytes) : bits_((bytes + 63) / 64 * sizeof(Word)) {}

  [[nodiscard]] bool hasAll(std::uint64_t begin, std::uint64_t end) const {
    return forEachWord(begin, end, [](Word& word, std::uint64_t bits) { return (read(word) & bits) == bits; });
  }
  [[nodiscard]] bool hasNone(std::uint64_t begin, std::uint64_t end) const {
    return forEachWord(begin, end, [](Word& word, std::uint64_t bits) { return (read(word) & bits) == 0; });
  }

  void add(std::uint64_t begin, std::uint64_t end) {
    forEachWord(begin, end, [](Word& word, std::uint64_t bits) {
      if (bits == UINT64_MAX) word.store(bits, std::memory_order_relaxed);
      if ((read(word) & bits) != bits) word.fetch_or(bits, std::memory_order_relaxed);
      return true;
    });
  }

  // These two are for memory that one thread has to itself.
  void addAlone(std::uint64_t begin, std::uint64_t end) {
    forEachWord(begin, end, [](Word& word, std::uint64_t bits) {
      return word.store(read(word) | bits, std::memory_order_relaxed), true;
    });
  }
  void removeAlone(std::uint64_t begin, std::uint64_t end) {
    forEachWord(begin, end, [](Word& word, std::uint64_t bits) {
      return word.store(read(word) & ~bits, std::memory_order_relaxed), true;
    });
  }

  void clear() { bits_.clear(); }

 private:
  using Word = std::atomic<std::uint64_t>;

  static std::uint64_t read(const Word& word) { return word.load(std::memory_order_relaxed); }

  // Stops when `visit` returns false, and returns whether it never did.
  template <typename Visit>
  [[gnu::always_inline]] bool forEachWord(std::uint64_t begin, std::uint64_t end, const Visit& visit) const {
    Word* word = bits_.as<Word>() + begin / 64;
    std::uint64_t bits = UINT64_MAX << begin % 64;
    for (const Word* last = bits_.as<Word>() + (end - 1) / 64; word != last; ++word, bits = UINT64_MAX) {
      if (!visit(*word, bits)) return false;
    }
    return visit(*word, bits & UINT64_MAX >> (63 - (end - 1) % 64));
  }

  Mapping bits_;
};

}  // namespace pka::host::check

// Remembers the latest accesses to each word of an area, so that a later access can be compared with them.
#pragma once

#include <algorithm>
#include <atomic>

#include "plugins/host/check/mapping.h"

namespace pka::host::check {

enum class AccessKind : std::uint8_t {
  Read,
  Write,
  // A write of the value that another thread, in no order with this one, has written too.
  AgreedWrite,
  // The rest are *strong*: two of them never race.
  StrongRead,
  VolatileWrite,
  AtomicWrite,
};

// One thread's access, in 64 bits. All zeros stand for none. recorder.h explains recorders and their clocks.
class Record {
 public:
  static constexpr std::uint32_t kRecorders = 1 << 10;
  static constexpr std::uint32_t kClocks = 1 << 27;
  // Stands for all lines from this one on.
  static constexpr std::uint32_t kUnknownLine = (1 << 14) - 1;

  explicit Record(std::uint64_t bits) : bits_(bits) {}
  // For thread 0.
  Record(std::uint64_t recorder, std::uint64_t clock, AccessKind kind, std::uint32_t line)
      : bits_(recorder << 54 | clock << 27 | std::uint64_t{static_cast<std::uint8_t>(kind)} << 24 |
              std::min(line, kUnknownLine) << 10) {}

  [[nodiscard]] std::uint64_t bits() const { return bits_; }
  [[nodiscard]] std::uint32_t recorder() const { return bits_ >> 54; }
  [[nodiscard]] std::uint32_t clock() const { return bits_ >> 27 & (kClocks - 1); }
  [[nodiscard]] AccessKind kind() const { return static_cast<AccessKind>(bits_ >> 24 & 7); }
  [[nodiscard]] std::uint32_t line() const { return bits_ >> 10 & kUnknownLine; }
  [[nodiscard]] std::uint32_t thread() const { return bits_ & 1023; }

  // The same for two threads of one warp if their records differ only in the lane, and both or neither is their own.
  [[nodiscard]] std::uint64_t asSeenBy(std::uint64_t thread) const {
    const std::uint64_t relative = bits_ ^ thread;
    return relative % 32 != 0 ? relative | 31 : relative;
  }

  [[nodiscard]] Record byThread(std::uint64_t thread) const { return Record(bits_ | thread); }
  [[nodiscard]] Record as(AccessKind kind) const {
    return Record((bits_ & ~(std::uint64_t{7} << 24)) | std::uint64_t{static_cast<std::uint8_t>(kind)} << 24);
  }

 private:
  std::uint64_t bits_;
};

// The threads that access adjacent words, 2^shift words each.
struct Owners {
  static constexpr std::uint32_t kOneThread = 63;

  std::uint32_t firstThread;
  std::uint32_t shift;
  std::uint64_t wordsDone = 0;

  // Counts from the first word that is not done.
  [[nodiscard]] std::uint64_t of(std::uint64_t word) const { return firstThread + ((wordsDone + word) >> shift); }
};

// What is kept for one word or byte: the latest plain write, and two of the other accesses, which are in no order with
// each other. If a write is not after all of those others, it is then not after one of these two.
class Cell {
 public:
  enum Place : std::uint8_t { kWrite, kFirst, kSecond, kPlaces };
  static constexpr std::uint64_t kInCacheLine = 8;
  // The records, as Record::asSeenBy gives them.
  struct Look {
    std::uint64_t write, first, second;
    bool operator==(const Look&) const = default;
  };

  Cell(std::atomic<std::uint64_t>* records, std::uint64_t stride) : records_(records), stride_(stride) {}

  [[nodiscard]] Record get(Place place) const {
    return Record(records_[place * stride_].load(std::memory_order_acquire));
  }
  void set(Place place, Record record) const {
    records_[place * stride_].store(record.bits(), std::memory_order_release);
  }

  // Asks for the cells that a later warp or block will probably need. The CPU does not foresee that in a tile's rows.
  void prefetchLater(std::uint64_t count) const {
    constexpr std::uint64_t kAhead = 32;
    for (std::uint64_t word = kAhead; word < kAhead + count; word += kInCacheLine) {
      for (std::uint64_t place = 0; place < kPlaces; ++place) __builtin_prefetch(&records_[place * stride_ + word]);
    }
  }

  // These two work on the cells of adjacent words, from this one on. The first returns how many in a row, up to `most`,
  // look like this to their owners.
  [[nodiscard]] std::uint64_t countThatLookLike(const Look& look, const Owners& owners, std::uint64_t most) const;
  void setMany(Place place, Record record, const Owners& owners, std::uint64_t count) const;

 private:
  std::atomic<std::uint64_t>* records_;
  std::uint64_t stride_;
};

// A word has one cell until an access touches only a part of it, and then one for each byte. Each place of the cells is
// an array of its own, so that the places which are never used take no memory.
class Shadow {
 public:
  static constexpr std::uint64_t kWordBytes = 4;

  explicit Shadow(std::uint64_t bytes)
      : stride_(bytes != 0 ? bytes / kWordBytes + kStagger : 0),
        records_(stride_ * (1 + kWordBytes) * Cell::kPlaces * sizeof(Record)) {}

  [[nodiscard]] Cell word(std::uint64_t offset) const { return {all() + offset / kWordBytes, stride_}; }
  [[nodiscard]] Cell byte(std::uint64_t offset) const {
    return {all() + stride_ * Cell::kPlaces + offset, stride_ * kWordBytes};
  }

  // Takes the kWrite of a word's cell.
  static bool isSplit(Record write) { return write.bits() == kSplit; }
  void split(std::uint64_t offset) const {
    const Cell whole = word(offset);
    for (const Cell::Place place : {Cell::kWrite, Cell::kFirst, Cell::kSecond}) {
      const Record record = whole.get(place);
      if (record.bits() == 0) continue;
      for (std::uint64_t i = 0; i < kWordBytes; ++i) byte(offset - offset % kWordBytes + i).set(place, record);
    }
    whole.set(Cell::kWrite, Record(kSplit));
  }

  void clear() { records_.clear(); }

 private:
  static constexpr std::uint64_t kSplit = UINT64_MAX;  // no record has this kind
  // Covers a part of a word at the end, and what Cell::countThatLookLike reads beyond it. It also keeps a cell's places
  // out of each other's sets in the cache.
  static constexpr std::uint64_t kStagger = 72;

  [[nodiscard]] std::atomic<std::uint64_t>* all() const { return records_.as<std::atomic<std::uint64_t>>(); }

  std::uint64_t stride_;
  Mapping records_;
};

}  // namespace pka::host::check

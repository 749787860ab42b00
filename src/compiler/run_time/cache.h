// One result in the cache, and the lock that lets one process compile it while the others wait.
#pragma once

#include <chrono>

#include "compiler/run_time/cache_folder.h"
#include "compiler/run_time/compiler_process.h"

namespace pka::compiler {

// The file is named after a hash of the key, and holds the whole key, so two keys with one hash are never confused.
class CacheEntry {
 public:
  // Both must outlive the entry.
  CacheEntry(const CacheFolder& folder, const std::string& key);

  // Returns nothing if the entry is missing or damaged, or if a file that the compiler looked at has changed.
  [[nodiscard]] std::optional<Compiled> read() const;
  void write(const Compiled& compiled, std::uint64_t cacheLimit) const;

 private:
  friend class EntryLock;

  const CacheFolder& folder_;
  const std::string& key_;
  std::string name_;
};

// It only saves work: entries are safe to read and write without it. So the constructor gives up on the lock if the
// file system has no locks, if the holder has stopped making progress, or if the holder has finished. In the last case
// either the entry is there, or each waiter needs a compilation of its own, and they need not take turns.
class EntryLock {
 public:
  EntryLock(const CacheEntry& entry, const WhileWaiting& whileWaiting);
  EntryLock(const EntryLock&) = delete;
  EntryLock& operator=(const EntryLock&) = delete;
  ~EntryLock();

  // The holder must call this at least every few seconds.
  void showProgress();

 private:
  using Clock = std::chrono::steady_clock;

  const CacheFolder& folder_;
  std::string name_;
  Descriptor file_;
  bool isHeld_ = false;
  Clock::time_point lastProgress_ = Clock::now();
};

}  // namespace pka::compiler

// The sequences of launches that one queue has often seen, and their native graphs.
//
// A sequence is known by a hash of its kernels and their block shapes. The cache also keeps the hash of each start of a
// cached sequence, so that one lookup tells whether a launch may be on its way to a graph. Its size is bounded. Once it
// is full, it replaces sequences so seldom that building their graphs takes a small part of the time.
//
// Changing a grid in a graph costs several times more than changing arguments. So if a sequence keeps coming with one
// of a few sets of grids, each set gets a graph of its own, which is cached like a sequence that has only one hash.
#pragma once

#include <array>
#include <deque>
#include <list>
#include <unordered_map>

#include "core/queue/batch/launch_graph.h"
#include "core/queue/fence.h"

namespace pka {

// Calls must not overlap, with each other or with any other call that enqueues on the queue.
class SequenceCache {
  struct Entry {
    std::vector<std::uint64_t> hashes;
    std::size_t launches = 0;
    std::unique_ptr<LaunchGraph> graph;  // null until the launches are next held
    std::uint64_t replays = 0;           // of this graph
    bool refused = false;                // the driver cannot make it a graph
  };
  using Entries = std::list<Entry>;

 public:
  // The first launches of at least one cached sequence.
  struct Start {
    std::uint8_t expectedPauses = 0;  // for the batcher's use

   private:
    friend class SequenceCache;
    std::uint32_t sequences_ = 0;
    std::optional<Entries::iterator> whole_;  // the sequence that has just these launches
    Start* next_ = nullptr;                   // the one that has followed it most recently, if still cached
    std::uint64_t nextHash_ = 0;
  };

  explicit SequenceCache(const CommandTarget& target) : target_(target) {}

  // The result is null, or valid until the next call of `count` or `clear`. `previous` is the start that is one launch
  // shorter, or null for a first launch.
  Start* follow(Start* previous, std::uint64_t hash) {
    Start& from = previous != nullptr ? *previous : beforeFirst_;
    if (from.next_ == nullptr || from.nextHash_ != hash) {
      from.next_ = find(hash);
      from.nextHash_ = hash;
    }
    return from.next_;
  }
  // Counts one occurrence of a sequence, and caches it if it has come often. `hashes` has one for each of its starts.
  void count(std::span<const std::uint64_t> hashes) noexcept;
  // Submits the launches as one graph. Returns false instead if they are not a whole cached sequence, or if the driver
  // cannot make the graph. Throws if the driver refuses to submit it. `hashWithGrids` also covers their grids.
  bool tryReplay(const Start& start, std::uint64_t hashWithGrids, LaunchList& launches);
  // The queue's work must have finished.
  void clear() noexcept;

 private:
  struct Candidate {
    std::uint64_t hash = 0;
    std::uint32_t occurrences = 0;
  };
  struct RetiredGraph {
    std::unique_ptr<LaunchGraph> graph;
    std::shared_ptr<Fence> lastUse;
  };

  Start* find(std::uint64_t hash);
  void countCandidate(std::span<const std::uint64_t> hashes, std::size_t launches) noexcept;
  void add(std::span<const std::uint64_t> hashes, std::size_t launches);
  Entry* use(const Start* start);
  bool makeRoom(std::size_t launches);
  void removeStarts(std::span<const std::uint64_t> hashes) noexcept;
  bool rebuild(Entry& entry, LaunchList& launches);
  void retire(std::unique_ptr<LaunchGraph>& graph);
  bool hasRoomToRetire();

  const CommandTarget& target_;
  Entries entries_;  // the most recently used is first
  std::size_t cachedLaunches_ = 0;
  std::unordered_map<std::uint64_t, Start> starts_;
  Start beforeFirst_;
  struct {
    std::uint64_t hash = 0;
    std::size_t launches = 0;
  } changedGrids_;                           // of the latest replay, until it is counted
  std::array<Candidate, 512> candidates_{};  // indexed by hash; a new one replaces the one in its place
  std::uint64_t launchesSinceEviction_ = 0;
  std::deque<RetiredGraph> retired_;  // out of the cache, but perhaps still running
};

}  // namespace pka

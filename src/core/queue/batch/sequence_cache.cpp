#include "core/queue/batch/sequence_cache.h"

#include "core/base/log.h"

namespace pka {
namespace {

constexpr std::size_t kMostSequences = 256;
constexpr std::size_t kMostLaunches = 4096;
constexpr std::size_t kMostRetiredGraphs = 64;
// Building a graph takes about as long as launching its kernels a few times.
constexpr std::uint32_t kOccurrencesBeforeCaching = 3;
constexpr std::uint64_t kLaunchesBetweenEvictions = 2048;
// A graph that fails after this many replays has paid for itself, and is built again.
constexpr std::uint64_t kReplaysBeforeRebuilding = 16;

}  // namespace

SequenceCache::Start* SequenceCache::find(std::uint64_t hash) {
  const auto found = starts_.find(hash);
  return found != starts_.end() ? &found->second : nullptr;
}

void SequenceCache::count(std::span<const std::uint64_t> hashes) noexcept {
  launchesSinceEviction_ += hashes.size();
  countCandidate(hashes, hashes.size());
  if (const auto changed = std::exchange(changedGrids_, {}); changed.launches != 0) {
    countCandidate({&changed.hash, 1}, changed.launches);
  }
}

void SequenceCache::countCandidate(std::span<const std::uint64_t> hashes, std::size_t launches) noexcept {
  const std::uint64_t hash = hashes.back();
  if (const Start* start = find(hash); start != nullptr && start->whole_) return;
  // Of two neighbouring places, a newcomer takes the one that has counted less, so that it does not always push out a
  // sequence that alternates with it.
  Candidate& one = candidates_[hash % candidates_.size()];
  Candidate& other = candidates_[(hash % candidates_.size()) ^ 1];
  Candidate& place = one.hash == hash || (other.hash != hash && one.occurrences <= other.occurrences) ? one : other;
  if (place.hash != hash) place = {hash};
  if (++place.occurrences < kOccurrencesBeforeCaching) return;
  place = {};
  attempt("caching a sequence of launches", [&] {
    if (makeRoom(launches)) add(hashes, launches);
  });
}

void SequenceCache::add(std::span<const std::uint64_t> hashes, std::size_t launches) {
  Entries added(1);
  added.front().launches = launches;
  std::vector<std::uint64_t>& counted = added.front().hashes;
  counted.reserve(hashes.size());
  try {
    for (const std::uint64_t hash : hashes) {
      ++starts_[hash].sequences_;
      counted.push_back(hash);
    }
  } catch (const std::bad_alloc&) {
    removeStarts(counted);
    throw;
  }
  entries_.splice(entries_.begin(), added);
  find(hashes.back())->whole_ = entries_.begin();
  cachedLaunches_ += launches;
}

bool SequenceCache::makeRoom(std::size_t launches) {
  const auto isFull = [&] { return entries_.size() == kMostSequences || cachedLaunches_ + launches > kMostLaunches; };
  if (!isFull()) return true;
  if (launchesSinceEviction_ < kLaunchesBetweenEvictions) return false;
  launchesSinceEviction_ = 0;
  while (isFull() && hasRoomToRetire()) {
    Entry& oldest = entries_.back();
    retire(oldest.graph);
    find(oldest.hashes.back())->whole_.reset();
    removeStarts(oldest.hashes);
    cachedLaunches_ -= oldest.launches;
    entries_.pop_back();
  }
  return !isFull();
}

void SequenceCache::removeStarts(std::span<const std::uint64_t> hashes) noexcept {
  for (const std::uint64_t hash : hashes) {
    if (--find(hash)->sequences_ == 0) starts_.erase(hash);
  }
  for (auto& [hash, start] : starts_) start.next_ = nullptr;
  beforeFirst_ = {};
}

SequenceCache::Entry* SequenceCache::use(const Start* start) {
  if (start == nullptr || !start->whole_) return nullptr;
  entries_.splice(entries_.begin(), entries_, *start->whole_);
  return &entries_.front();
}

bool SequenceCache::tryReplay(const Start& start, std::uint64_t hashWithGrids, LaunchList& launches) {
  Entry* const forAnyGrids = use(&start);
  if (forAnyGrids == nullptr) return false;
  Entry* const forTheseGrids = use(find(hashWithGrids));
  Entry& entry = forTheseGrids != nullptr ? *forTheseGrids : *forAnyGrids;
  if (entry.refused) return false;
  const auto update = [&] {
    if (entry.graph->update(launches)) changedGrids_ = {hashWithGrids, launches.size()};
  };
  if (!(entry.graph && attempt("updating a batch's graph", update)) && !rebuild(entry, launches)) return false;
  entry.refused = true;  // stays so if the driver refuses the graph
  entry.graph->submit(target_.queue);
  entry.refused = false;
  ++entry.replays;
  return true;
}

// Launching one by one does the same work, so a failure here costs only speed.
bool SequenceCache::rebuild(Entry& entry, LaunchList& launches) {
  bool built = false;
  attempt("building a batch's graph", [&] {
    if (entry.graph && (entry.replays < kReplaysBeforeRebuilding || !hasRoomToRetire())) return;
    retire(entry.graph);
    entry.graph = std::make_unique<LaunchGraph>(target_.device, launches);
    entry.replays = 0;
    built = true;
    log(PKA_LOG_DEBUG, "batching a sequence of ", launches.size(), " launches on ", target_.device.selector());
  });
  entry.refused = !built;
  return built;
}

void SequenceCache::retire(std::unique_ptr<LaunchGraph>& graph) {
  if (!graph) return;
  retired_.push_back({nullptr, recordFence(target_.device, target_.queue, PKA_EVENT_NO_TIMING)});
  retired_.back().graph = std::move(graph);
}

bool SequenceCache::hasRoomToRetire() {
  while (!retired_.empty() && !retired_.front().lastUse->pending()) retired_.pop_front();
  return retired_.size() < kMostRetiredGraphs;
}

void SequenceCache::clear() noexcept {
  starts_.clear();
  beforeFirst_ = {};
  entries_.clear();
  retired_.clear();
  cachedLaunches_ = 0;
}

}  // namespace pka

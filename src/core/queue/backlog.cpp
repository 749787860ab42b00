#include "core/queue/backlog.h"

#include <thread>

#include "core/base/process.h"

namespace pka {
namespace {

constexpr std::size_t kMostSpareEntries = 256;

std::atomic<Backlog::Position> latestPosition{0};
std::atomic<std::size_t> backlogsInUse{0};
std::atomic<std::size_t> threadsSubmitting{0};
thread_local bool isWorkerThread = false;

// The drivers shut down soon after pka's exit handler, and pka's own threads must not be inside them then.
bool maySubmit() { return !process::exiting() || !isWorkerThread; }

}  // namespace

template <typename Fill>
Backlog::Position Backlog::append(const Fill& fill) {
  Lock lock(mutex_);
  if (spare_.empty()) spare_.emplace_back();
  fill(spare_.front());
  if (entries_.empty()) ++backlogsInUse;
  const Position position = ++latestPosition;
  spare_.front().position = position;
  entries_.splice(entries_.end(), spare_, spare_.begin());
  end_ = position;
  submitReadyEntries(lock);  // the last barrier may have been lifted since the caller looked
  return position;
}

Backlog::Position Backlog::add(Call call) {
  return append([&](Entry& entry) { entry.call = std::move(call); });
}

void Backlog::add(const pkaPluginLaunch_t& launch, const KernelLayout& kernel, const char* range) {
  append([&](Entry& entry) { entry.launch.assign(launch, kernel, range); });
}

void Backlog::add(std::shared_ptr<Barrier> barrier) {
  append([&](Entry& entry) {
    entry.barrier = std::move(barrier);
    ++standingBarriers_;
  });
}

void Backlog::removeFirst() noexcept {
  entries_.front().barrier.reset();
  submitted_ = entries_.front().position;
  if (spare_.size() < kMostSpareEntries) {
    spare_.splice(spare_.end(), entries_, entries_.begin());
  } else {
    entries_.pop_front();
  }
  if (entries_.empty()) --backlogsInUse;
  changed_.notify_all();
}

// Never waits for another thread that is submitting. That one will go on until it meets a standing barrier.
void Backlog::submitReadyEntries(Lock& lock) noexcept {
  const auto firstIsReady = [&] {
    return !entries_.empty() && (!entries_.front().barrier || entries_.front().barrier->lifted_);
  };
  if (submitting_ || !firstIsReady()) return;
  submitting_ = true;
  ++threadsSubmitting;
  for (; firstIsReady() && maySubmit(); removeFirst()) {
    Entry& entry = entries_.front();
    if (entry.barrier) continue;
    lock.unlock();
    CommandTarget target{device_, queue_};
    if (!device_.lost()) {
      errors_->attempt("a command that had waited on the host",
                       [&] { entry.call ? entry.call(target) : entry.launch.enqueue(target); });
    }
    entry.call = nullptr;  // what it owns must be gone before a wait returns
    lock.lock();
  }
  --threadsSubmitting;
  submitting_ = false;
  changed_.notify_all();
}

void Backlog::lift(Barrier& barrier) noexcept {
  Lock lock(mutex_);
  barrier.lifted_ = true;
  barrier.lifted_.notify_all();
  if (!barrier.forced_) {
    --standingBarriers_;
    return submitReadyEntries(lock);
  }
  lock.unlock();
  if (barrier.gate_ != nullptr) api_.gateOpen(barrier.gate_);
}

bool Backlog::hasSubmitted(Position position) {
  if (submitted_ < position && process::exiting()) {
    Lock lock(mutex_);
    submitReadyEntries(lock);
  }
  return submitted_ >= position;
}

void Backlog::waitUntilSubmitted(Position position) {
  if (submitted_ >= position) return;
  Lock lock(mutex_);
  changed_.wait(lock, [&] {
    if (maySubmit()) submitReadyEntries(lock);
    return submitted_ >= position;
  });
}

bool Backlog::emptyUnlessBarred() {
  {
    const Lock lock(mutex_);
    if (standingBarriers_ != 0) return false;
  }
  waitUntilSubmitted(end());
  return true;
}

// Returns the gate to open, if the plugin has gates.
pkaPluginGate_t Backlog::enqueueWaitFor(const std::shared_ptr<Barrier>& barrier) {
  pkaPluginGate_t gate = nullptr;
  if (barrier->awaits_ == Barrier::Awaits::EarlierEntry || device_.lost()) return gate;
  if (api_.queueHostCall == nullptr) {
    device_.check(api_.gateCreate(&gate, queue_));
    return gate;
  }
  using Reference = std::shared_ptr<Barrier>;
  auto reference = std::make_unique<Reference>(barrier);
  const auto wait = [](void* data, pkaResult_t status) {
    const Reference reached = *std::unique_ptr<Reference>(static_cast<Reference*>(data));
    if (reached->hasWork_) return reached->runWork(status);
    reached->lifted_.wait(false);
  };
  device_.check(api_.queueHostCall(queue_, wait, reference.get()));
  std::ignore = reference.release();
  return gate;
}

// Replaces the first entry, a standing barrier, by a wait in the driver.
void Backlog::forceFirst(Lock& lock) {
  const std::shared_ptr<Barrier> barrier = entries_.front().barrier;
  submitting_ = true;
  lock.unlock();
  pkaPluginGate_t gate = nullptr;
  std::exception_ptr failure;
  try {
    gate = enqueueWaitFor(barrier);
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  lock.lock();
  if (!failure && !barrier->lifted_) {
    barrier->forced_ = true;
    barrier->gate_ = gate;
    --standingBarriers_;
    removeFirst();
  } else if (gate != nullptr) {
    lock.unlock();
    api_.gateOpen(gate);
    lock.lock();
  }
  submitting_ = false;
  changed_.notify_all();
  submitReadyEntries(lock);
  if (failure) std::rethrow_exception(failure);
}

void Backlog::force(Position position) {
  Lock lock(mutex_);
  for (;;) {
    changed_.wait(lock, [&] { return !submitting_ || submitted_ >= position; });
    submitReadyEntries(lock);
    if (submitted_ >= position) return;
    if (entries_.front().barrier->awaits_ == Barrier::Awaits::HostWorkBeforeMigration) {
      changed_.wait(lock);
    } else {
      forceFirst(lock);
    }
  }
}

void Backlog::listPositions(std::vector<Position>& positions) {
  const Lock lock(mutex_);
  for (const Entry& entry : entries_) positions.push_back(entry.position);
}

Backlog::Position Backlog::endOfAll() { return backlogsInUse != 0 ? latestPosition.load() : 0; }

void Backlog::markWorkerThread() noexcept { isWorkerThread = true; }

void Backlog::unlessExiting(const std::function<void()>& submit) noexcept {
  ++threadsSubmitting;
  if (!process::exiting()) submit();
  --threadsSubmitting;
}

void Backlog::stop() noexcept {
  // A thread may be stuck in the driver behind work that never ends, which must not keep the process from exiting.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  while (threadsSubmitting != 0 && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
}

}  // namespace pka

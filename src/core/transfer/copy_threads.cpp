#include "core/transfer/copy_threads.h"

#include <sched.h>

#include <algorithm>
#include <utility>

#include "core/base/log.h"
#include "core/base/spin.h"
#include "core/device/topology.h"
#include "support/thread.h"

namespace pka {
namespace {

// How long a helper spins before it sleeps. Transfers come in bursts, and waking a sleeping thread takes half as long
// as copying a mebibyte.
constexpr std::chrono::microseconds kLinger{250};

}  // namespace

CopyThreads::~CopyThreads() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  for (auto& called : called_) called.notify_one();
  if (first_.joinable()) first_.join();
  for (std::thread& thread : others_) thread.join();
}

bool CopyThreads::hasHelpers() {
  if (!std::exchange(started_, true)) {
    attempt("starting the staging threads", [&] {
      // An MPI rank that is bound to one core should not even pay for loading the topology.
      if (usableCpuCount() > 1) first_ = startThread("pka-stage", [this] { startOthers(); });
    });
  }
  return first_.joinable();
}

void CopyThreads::run(unsigned threadCount, const std::function<void(unsigned)>& work) {
  if (threadCount <= 1 || !first_.joinable()) return work(0);
  {
    const std::lock_guard lock(mutex_);
    work_ = &work;
    threadCount_ = threadCount;
    callersCpu_ = sched_getcpu();
    ++round_;
  }
  announcedRound_.store(round_, std::memory_order_relaxed);
  called_[1].notify_one();
  work(0);
  // Spin first: each helper has at most a piece left, which takes less time than sleeping and being woken.
  spinUntil([&] { return busy_ == 0; }, std::chrono::microseconds(500));
  std::unique_lock lock(mutex_);
  work_ = nullptr;
  finished_.wait(lock, [&] { return busy_ == 0; });
}

// Runs on the first helper, so that the caller's transfer goes on while hwloc loads the topology.
void CopyThreads::startOthers() {
  std::vector<Cpus> shares;
  attempt("placing the staging threads", [&] {
    shares = topology::shareCoresNear(device_, std::min(kMaxThreads, usableCpuCount()));
    others_.reserve(shares.size());
    for (unsigned threadIndex = 2; threadIndex < shares.size(); ++threadIndex) {
      others_.push_back(
          startThread("pka-stage", [this, threadIndex, cpus = shares[threadIndex]] { serve(threadIndex, cpus); }));
    }
  });
  if (shares.size() > 1) serve(1, shares[1]);
}

// Each helper is bound to cores of its own. Otherwise the scheduler in a virtual machine wakes them all on one core.
void CopyThreads::serve(unsigned threadIndex, const Cpus& cpus) {
  bindThisThread(cpus);
  std::unique_lock lock(mutex_);
  for (std::uint64_t served = 0;;) {
    called_[threadIndex].wait(
        lock, [&] { return stopping_ || (work_ != nullptr && round_ != served && threadIndex < threadCount_); });
    if (stopping_) return;
    served = round_;
    const auto& work = *work_;
    const unsigned threadCount = threadCount_;
    const bool displacesCaller = sched_getcpu() == callersCpu_;
    ++busy_;
    lock.unlock();
    // Waking a thread is a system call. So the caller wakes only one helper, and each helper wakes two more.
    for (const unsigned next : {2 * threadIndex, 2 * threadIndex + 1}) {
      if (next < threadCount) called_[next].notify_one();
    }
    if (!displacesCaller) work(threadIndex);
    lock.lock();
    if (--busy_ == 0) finished_.notify_one();
    if (displacesCaller) continue;
    lock.unlock();
    spinUntil([&] { return announcedRound_.load(std::memory_order_relaxed) != served; }, kLinger);
    lock.lock();
  }
}

}  // namespace pka

// The pool is Boost.Asio's. OpenMP's would disturb the application: it makes a team for each calling thread, spins when
// idle, pins the application's thread to a core when it loads, and ends the process if it cannot start a thread.
#include "plugins/host/pool.h"

#include <utility>
// Boost 1.74 forgets to include the header above.

#include <algorithm>
#include <atomic>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <condition_variable>
#include <memory>
#include <mutex>

#include "plugins/host/machine.h"
#include "support/thread.h"

namespace pka::host {
namespace {

// Enough ranges to even out blocks of different lengths, and few enough that taking one costs nothing.
constexpr std::uint64_t kRangesPerCore = 16;

// Started on first need, and never destroyed, since the process may exit with work in flight.
boost::asio::thread_pool& pool() {
  static boost::asio::thread_pool* const instance = [] {
    auto* created = new boost::asio::thread_pool(0);
    try {
      for (std::uint32_t i = 1; i < machine().cores; ++i) {
        startThread("pka-worker", [created] { created->attach(); }).detach();
      }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): fewer threads still do all the work
    }
    return created;
  }();
  return *instance;
}

// One parallelFor call, shared by the threads that help with it. A helper that starts late finds no range left, and so
// never touches `body_`, which may be gone by then.
class Loop : public std::enable_shared_from_this<Loop> {
 public:
  Loop(std::uint64_t count, const RangeFunction& body)
      : body_(body),
        count_(count),
        step_(std::max<std::uint64_t>(1, count / (machine().cores * kRangesPerCore))),
        unfinished_(count),
        helpersWanted_(static_cast<int>(std::min<std::uint64_t>(machine().cores, count)) - 1) {}

  void work() {
    std::uint64_t finished = 0;
    std::exception_ptr error;
    for (std::uint64_t begin = 0; (begin = next_.fetch_add(step_, std::memory_order_relaxed)) < count_;) {
      if (finished == 0) wakeHelpers();
      const std::uint64_t end = std::min(begin + step_, count_);
      finished += end - begin;
      try {
        body_(begin, end);
      } catch (...) {
        error = std::current_exception();
        finished += count_ - std::min(next_.exchange(count_, std::memory_order_relaxed), count_);
      }
    }
    if (finished == 0) return;
    const std::lock_guard lock(mutex_);
    if (error) std::swap(error, error_);
    error = nullptr;
    unfinished_ -= finished;
    if (unfinished_ == 0) done_.notify_one();
  }

  void wait() {
    std::unique_lock lock(mutex_);
    done_.wait(lock, [this] { return unfinished_ == 0; });
    if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
  }

 private:
  // Each thread that finds work wakes two more, so a short loop wakes few.
  void wakeHelpers() noexcept {
    try {
      for (int i = 0; i < 2 && helpersWanted_.fetch_sub(1, std::memory_order_relaxed) > 0; ++i) {
        boost::asio::post(pool(), [loop = shared_from_this()] { loop->work(); });
      }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): this thread then does their share
    }
  }

  const RangeFunction& body_;
  const std::uint64_t count_;
  const std::uint64_t step_;
  std::uint64_t unfinished_;
  std::atomic<std::uint64_t> next_ = 0;
  std::atomic<int> helpersWanted_;
  std::mutex mutex_;
  std::condition_variable done_;
  std::exception_ptr error_;
};

}  // namespace

void parallelFor(std::uint64_t count, const RangeFunction& body) {
  std::shared_ptr<Loop> loop;
  try {
    if (count > 1 && machine().cores > 1) loop = std::make_shared<Loop>(count, body);
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): working alone needs no memory
  }
  if (!loop) return body(0, count);
  loop->work();
  loop->wait();
}

}  // namespace pka::host

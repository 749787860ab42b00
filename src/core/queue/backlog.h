// A backlog is the part of a queue's work that pka holds back on the host, and has not yet given to the driver.
//
// A driver can make a queue wait for the host, but that wait also stops the queues that share its hardware. And a
// driver may move managed memory when it is given a kernel, which is too early if a host function has yet to write it.
// So host work becomes a Barrier in the backlog instead, and whatever follows stays there until the barrier is lifted.
//
// The entries are submitted in order, by one thread at a time: whichever finds that the first one is ready and that
// nobody else is at it. That thread does not take the queue's lock. Nothing else enqueues on the native queue until the
// backlog is empty, and only a holder of the queue's lock adds to it.
//
// Entries need no references to the buffers and kernels that they use, since a ticket is not reached while they wait.
#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <utility>

#include "core/queue/deferred_error.h"
#include "core/queue/launch_copy.h"

namespace pka {

class Backlog {
 public:
  // Numbers the entries of all backlogs, in the order in which they were added.
  using Position = std::uint64_t;
  using Call = std::function<void(CommandTarget&)>;

  class Barrier {
   public:
    // A barrier waits either for work on the host, or only for an earlier entry of another backlog of this backend.
    // HostWorkBeforeMigration may write managed memory that the driver would move if it saw the later entries.
    enum class Awaits : std::uint8_t { HostWork, HostWorkBeforeMigration, EarlierEntry };
    using Work = std::function<void(pkaResult_t status)>;
    // `work`, if given, is all that the barrier waits for once the queue's earlier work has finished.
    explicit Barrier(Awaits awaits, Work work = {}) : awaits_(awaits), hasWork_(work), work_(std::move(work)) {}

    // Returns once the work has run. A barrier that the driver waits at runs it from the driver's callback, because any
    // call of the driver may block until that wait is over, and the queue's worker makes such calls.
    void runWork(pkaResult_t status) {
      std::call_once(workHasRun_, [&] { std::exchange(work_, nullptr)(status); });
    }

   private:
    friend class Backlog;
    Awaits awaits_;
    bool hasWork_;
    Work work_;
    std::once_flag workHasRun_;
    std::atomic<bool> lifted_{false};
    bool forced_ = false;  // the backlog's mutex guards this and gate_
    pkaPluginGate_t gate_ = nullptr;
  };

  // `device` and `queue` are used only while the backlog has entries.
  Backlog(Device& device, const pkaPluginQueue_t& queue, std::shared_ptr<DeferredError> errors)
      : device_(device), api_(device.api()), queue_(queue), errors_(std::move(errors)) {}

  // These need the queue's lock. If an entry fails, the queue's next wait reports it.
  Position add(Call call);
  void add(const pkaPluginLaunch_t& launch, const KernelLayout& kernel, const char* range);
  void add(std::shared_ptr<Barrier> barrier);
  // Returns false if a barrier holds the entries back. Otherwise waits until all of them have been submitted.
  bool emptyUnlessBarred();

  // Submits what the barrier held back. Call it once for each barrier, in order.
  void lift(Barrier& barrier) noexcept;

  // The position of the latest entry so far.
  [[nodiscard]] Position end() const { return end_.load(); }
  [[nodiscard]] bool empty() { return hasSubmitted(end()); }
  // These two speak of all entries up to the position.
  [[nodiscard]] bool hasSubmitted(Position position);
  void waitUntilSubmitted(Position position);

  // Submits the entries up to the position now, and makes the driver wait at the barriers among them. The earlier
  // entries of the backend's other backlogs must have been submitted: the host work may depend on them, and they could
  // get stuck behind that wait. timelines::flushBacklogs sees to that. At a barrier that awaits
  // HostWorkBeforeMigration, the calling thread waits instead.
  void force(Position position);
  void listPositions(std::vector<Position>& positions);

  // The position of the latest entry of any backlog, or 0 if all are empty.
  static Position endOfAll();
  // Called at exit. Waits briefly for pka's threads to stop submitting. From then on only the user's waits submit.
  static void stop() noexcept;
  // Marks the calling thread as one of those.
  static void markWorkerThread() noexcept;
  // For one of pka's threads that submits other held work. Does nothing at exit, and `stop` waits for it.
  static void unlessExiting(const std::function<void()>& submit) noexcept;

 private:
  // A barrier or a call, or else the launch.
  struct Entry {
    Position position = 0;
    std::shared_ptr<Barrier> barrier;
    Call call;
    LaunchCopy launch;
  };
  using Lock = std::unique_lock<std::mutex>;

  template <typename Fill>
  Position append(const Fill& fill);
  void submitReadyEntries(Lock& lock) noexcept;
  void removeFirst() noexcept;
  void forceFirst(Lock& lock);
  pkaPluginGate_t enqueueWaitFor(const std::shared_ptr<Barrier>& barrier);

  Device& device_;
  const pkaPluginApi_t& api_;
  const pkaPluginQueue_t& queue_;
  const std::shared_ptr<DeferredError> errors_;
  std::atomic<Position> end_{0};
  std::atomic<Position> submitted_{0};

  std::mutex mutex_;  // never held during a driver call
  std::condition_variable changed_;
  std::list<Entry> entries_;
  std::list<Entry> spare_;            // used again, so that holding a launch seldom allocates
  std::size_t standingBarriers_ = 0;  // neither lifted nor forced
  bool submitting_ = false;           // a thread is working on the first entry
};

}  // namespace pka

#include "core/base/worker.h"

#include <condition_variable>
#include <mutex>

#include "support/thread.h"

namespace pka {

struct Worker::Mailbox {
  std::mutex mutex;
  std::condition_variable changed;
  Job jobs;
  bool ownerGone = false;

  void serve() {
    for (;;) {
      Job next;
      {
        std::unique_lock lock(mutex);
        changed.wait(lock, [&] { return ownerGone || !jobs.empty(); });
        if (jobs.empty()) return;
        next.splice(next.end(), jobs, jobs.begin());
      }
      next.front()();
    }
  }
};

Worker::~Worker() {
  if (!mailbox_) return;
  const std::lock_guard lock(mailbox_->mutex);
  mailbox_->ownerGone = true;
  mailbox_->changed.notify_one();
}

Worker::Job Worker::prepare(std::function<void()> work) {
  if (!mailbox_) {
    auto mailbox = std::make_shared<Mailbox>();
    startThread("pka-queue", [mailbox] { mailbox->serve(); }).detach();
    mailbox_ = std::move(mailbox);
  }
  Job job;
  job.push_back(std::move(work));
  return job;
}

void Worker::post(Job job) noexcept {
  const std::lock_guard lock(mailbox_->mutex);
  mailbox_->jobs.splice(mailbox_->jobs.end(), job);
  mailbox_->changed.notify_one();
}

}  // namespace pka

// A thread that runs jobs in order. It starts with the first job, and ends once the Worker has been destroyed and all
// jobs have run.
#pragma once

#include <functional>
#include <list>
#include <memory>

namespace pka {

class Worker {
 public:
  // A list of one job. Its node is allocated in advance, so that `post` cannot fail. A job must not throw.
  using Job = std::list<std::function<void()>>;

  Worker() = default;
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  // `prepare` does all that can fail, and `post` hands the job to the thread. Calls to them must not overlap.
  Job prepare(std::function<void()> work);
  void post(Job job) noexcept;

 private:
  struct Mailbox;
  std::shared_ptr<Mailbox> mailbox_;
};

}  // namespace pka

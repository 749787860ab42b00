// A thread that runs jobs in order. It starts on first need, and ends after its owner and its jobs have.
#pragma once

#include <functional>
#include <list>
#include <memory>

namespace pka {

class Worker {
 public:
  // A job in its list node, so that posting it cannot fail. It must not throw.
  using Job = std::list<std::function<void()>>;

  Worker() = default;
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  // Calls to these two must not overlap.
  Job prepare(std::function<void()> work);
  void post(Job job) noexcept;

 private:
  struct Mailbox;
  std::shared_ptr<Mailbox> mailbox_;
};

}  // namespace pka

// A graph is a recording of work that can be run many times. Queue::capture makes one, and Queue::submit runs it.
#pragma once

#include <mutex>
#include <pka/cpp/arguments.hpp>

namespace pka::inline v1 {

namespace binding {

// The host functions of one capture, which must live as long as the graph and its submitted work.
struct CapturedFunctions {
  std::mutex mutex;
  std::vector<std::shared_ptr<void>> functions;
};

}  // namespace binding

class Graph : public Handle<pkaGraph_t, pkaGraphDestroy> {
 public:
  using Handle::Handle;

  [[nodiscard]] uint32_t launchCount() const { return binding::output(pkaGraphGetLaunchCount, handle()); }
  // Affects only later submissions. Launches are numbered from 0, in the order in which they were captured.
  void setArg(uint32_t launchIndex, uint32_t argIndex, const KernelArgument auto& value) const {
    const pkaArg_t arg = makeArg(value);
    check(pkaGraphSetArg(handle(), launchIndex, argIndex, &arg));
  }

 private:
  friend class Queue;
  std::shared_ptr<binding::CapturedFunctions> captured_;  // null if the graph has no host functions
};

}  // namespace pka::inline v1

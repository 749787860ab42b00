// A graph is a recording of work that can be run many times. Queue::capture makes one, and Queue::submit runs it.
#pragma once

#include <list>
#include <mutex>
#include <pka/cpp/launch.hpp>

namespace pka::inline v1 {

namespace binding {

// The host functions of one capture, which must live as long as the graph and its submitted work.
struct CapturedFunctions {
  std::mutex mutex;
  std::vector<std::shared_ptr<void>> functions;
};

// A capture in progress. The queues that have become its branches find it by the queue that began it.
class OpenCapture {
 public:
  explicit OpenCapture(pkaQueue_t origin) : origin_(origin) {
    const std::lock_guard lock(all().mutex);
    all().captures.push_back(this);
  }
  OpenCapture(const OpenCapture&) = delete;
  OpenCapture& operator=(const OpenCapture&) = delete;
  ~OpenCapture() {
    const std::lock_guard lock(all().mutex);
    all().captures.remove(this);
  }

  [[nodiscard]] const std::shared_ptr<CapturedFunctions>& functions() const noexcept { return functions_; }
  // Returns null if the queue is not being captured.
  static std::shared_ptr<CapturedFunctions> functionsOf(pkaQueue_t queue) {
    const pkaQueue_t origin = output(pkaQueueGetCapture, queue);
    if (origin == nullptr) return nullptr;
    const std::lock_guard lock(all().mutex);
    for (const OpenCapture* capture : all().captures) {
      if (capture->origin_ == origin) return capture->functions_;
    }
    throw Exception(PKA_ERROR_INVALID_STATE,
                    "the graph could not keep this function alive; begin the capture with pka::Queue::beginCapture");
  }

 private:
  struct Registry {
    std::mutex mutex;
    std::list<const OpenCapture*> captures;
  };
  // It is never destroyed, because a static Queue may outlive it.
  static Registry& all() {
    static auto* const registry = new Registry;
    return *registry;
  }

  pkaQueue_t origin_;
  std::shared_ptr<CapturedFunctions> functions_ = std::make_shared<CapturedFunctions>();
};

}  // namespace binding

// See PKA_CAPTURE_BRANCHES and PKA_CAPTURE_LAZY.
struct CaptureOptions {
  bool branches = false;
  bool lazy = false;
};

// Which graphs Graph::update accepts; see PKA_UPDATE_SAME_SHAPE.
enum class GraphShape : uint32_t { Any = 0, Same = PKA_UPDATE_SAME_SHAPE };

class Graph : public Handle<pkaGraph_t, pkaGraphDestroy> {
 public:
  using Handle::Handle;

  [[nodiscard]] uint32_t launchCount() const { return binding::output(pkaGraphGetLaunchCount, handle()); }
  // Affects only later submissions. Launches are numbered from 0, in the order in which they were captured.
  void setArg(uint32_t launchIndex, uint32_t argIndex, const KernelArgument auto& value) const {
    const pkaArg_t arg = makeArg(value);
    check(pkaGraphSetArg(handle(), launchIndex, argIndex, &arg));
  }
  void setConfig(uint32_t launchIndex, const LaunchConfig& config) const {
    const pkaLaunchConfig_t raw = config;
    check(pkaGraphSetConfig(handle(), launchIndex, &raw));
  }
  // Replaces the work by a snapshot of `source`. No other thread may use this Graph object meanwhile.
  void update(const Graph& source, GraphShape shape = GraphShape::Any) {
    check(pkaGraphUpdate(handle(), source.handle(), static_cast<uint32_t>(shape)));
    captured_ = source.captured_;
  }
  // A drawing in Graphviz's DOT language.
  [[nodiscard]] std::string dot() const { return binding::output(pkaGraphGetString, handle(), PKA_GRAPH_DOT); }

 private:
  friend class Queue;
  std::shared_ptr<binding::CapturedFunctions> captured_;  // null if the graph has no host functions
};

}  // namespace pka::inline v1

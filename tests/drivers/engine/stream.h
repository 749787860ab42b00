// Streams, each with a thread of its own; events; stream capture; and graphs.
#pragma once

#include <chrono>
#include <deque>
#include <span>

#include "drivers/engine/context.h"

namespace pka::stand_in {

// A launch, copy or fill. `run` is called without the lock, and may throw a Refusal, which becomes the context's fault.
struct Command {
  std::function<void()> run;
  std::vector<std::shared_ptr<Resource>> uses;
};

// A point in a stream.
struct Marker {
  std::shared_ptr<Stream> stream;
  std::uint64_t position = 0;

  [[nodiscard]] bool reached() const;
  // Returns early after a fault.
  void await() const;
};

enum class CaptureMode { Global, ThreadLocal, Relaxed };
enum class CaptureStatus { None, Active, Invalidated };

struct Node {
  Command command;
  std::size_t index = 0;
  std::vector<std::size_t> after;
  bool isLaunch = false;
  bool beginsWithWait = false;  // for the kernel before it
};

struct Graph {
  std::deque<Node> nodes;  // a node's address is its handle

  Node& add(Command command, std::span<const void* const> after);
  Node& find(const void* handle);
};

struct Capture {
  std::shared_ptr<Graph> graph = std::make_shared<Graph>();
  CaptureMode mode = CaptureMode::Global;
  std::thread::id thread = std::this_thread::get_id();
  bool invalidated = false;
};

struct Stream : std::enable_shared_from_this<Stream> {
  struct Step {
    Command command;
    std::vector<Marker> after;
    bool survivesFaults = false;
  };

  Context* context = nullptr;
  std::size_t number = 0;
  bool blocking = true;  // ordered with the legacy stream
  bool destroyed = false;
  bool started = false;
  std::deque<Step> steps;
  std::uint64_t submitted = 0;
  std::uint64_t completed = 0;
  Signal changed;
  std::unique_ptr<Capture> capture;

  Marker end() { return {shared_from_this(), submitted}; }
  // Runs a step, never captures it.
  void push(Step step);
  // Runs a command, or captures it.
  void submit(Command command);
};

// From now on the context runs nothing but callbacks.
void ruin(Context& context, int fault);
// Resolves 0, 1 and 2 too, in the current context, which may be null.
std::shared_ptr<Stream> findStream(const void* handle, Context* current);
std::shared_ptr<Stream> makeStream(Context& context, unsigned flags);
void destroyStream(const void* handle);
// Throws kNotReady unless told to wait.
void finish(Stream& stream, bool wait);
void awaitAllStreams(Context& context);
// Callbacks of all streams run one at a time.
void addCallback(Stream& stream, std::function<void(int status)> callback);
void waitForValue(Stream& stream, const void* word, std::uint32_t least);

struct Event {
  using Time = std::chrono::steady_clock::time_point;

  Context* context = nullptr;
  bool timed = true;
  Marker record;  // without a stream until it is recorded
  std::shared_ptr<Time> time;
  std::weak_ptr<Graph> capturedIn;
};

std::shared_ptr<Event> makeEvent(Context& context, unsigned flags);
void destroyEvent(const void* handle);
void recordEvent(Event& event, Stream& stream);
void waitForEvent(Stream& stream, const Event& event);
void finish(const Event& event, bool wait);
float elapsedMilliseconds(const Event& start, const Event& end);

CaptureMode exchangeCaptureMode(CaptureMode mode);
// For the calls that a capture forbids: throws, and invalidates that capture.
void refuseUnsafeCall();
void refuseIfCaptured(Stream& stream, int code = kCaptureUnsupported);
// Whether work on this stream would depend on a capture through the legacy stream's implicit order.
void refuseImplicitDependency(Stream& stream);
CaptureStatus captureStatus(const Stream& stream);
void beginCapture(Stream& stream, CaptureMode mode);
std::shared_ptr<Graph> endCapture(Stream& stream);
void synchronizeContext(Context& context);

struct GraphExec {
  std::weak_ptr<Graph> definition;
  std::vector<Node> nodes;
  Marker latestLaunch;
};

std::shared_ptr<Graph> makeGraph(unsigned flags);
template <typename NodeHandle>
void addNode(NodeHandle* added, const void* graph, const NodeHandle* after, std::size_t count, Command command) {
  const std::vector<const void*> handles(after, after + count);
  *added = reinterpret_cast<NodeHandle>(&Handles<Graph>::get(graph)->add(std::move(command), handles));
}
std::shared_ptr<GraphExec> instantiate(const void* graph);
void replaceNode(GraphExec& exec, const void* node, Command command);
// Of the nodes that are ready, the newest runs first, so that a missing dependency shows.
void launchGraph(GraphExec& exec, Stream& stream);

template <typename Object>
void destroyGraph(const void* handle) {
  Handles<Object>::remove(handle);
  --live.graphs;
}

}  // namespace pka::stand_in

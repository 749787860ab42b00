#include "drivers/engine/stream.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <utility>

#include "drivers/engine/memory.h"

namespace pka::stand_in {
namespace {

// Past about this many steps, a real stream makes its submitter wait.
constexpr std::size_t kQueueDepth = 1024;

void runStep(Stream::Step& step, Context& context) {
  for (const Marker& marker : step.after) marker.await();
  if (!step.command.run || (context.fault != kSuccess && !step.survivesFaults)) return;
  try {
    const Unlocked unlocked;
    step.command.run();
  } catch (const Refusal& fault) {
    ruin(context, fault.code);
  }
}

void work(const std::shared_ptr<Stream>& stream) {
  running = Running::StandIn;
  const std::lock_guard lock(engineMutex());
  for (;;) {
    stream->changed.wait(engineMutex(), [&] { return stream->destroyed || !stream->steps.empty(); });
    if (stream->steps.empty()) break;
    Stream::Step& step = stream->steps.front();
    runStep(step, *stream->context);
    for (const auto& resource : step.command.uses) --resource->queuedUses;
    stream->steps.pop_front();
    ++stream->completed;
    stream->changed.notify_all();
  }
  std::erase(stream->context->streams, stream);
}

std::shared_ptr<Stream> addStream(Context& context, bool blocking) {
  auto stream = std::make_shared<Stream>();
  stream->context = &context;
  stream->number = context.streamsMade++;
  stream->blocking = blocking;
  return context.streams.emplace_back(stream);
}

// The legacy stream follows every blocking stream, and each of them follows it.
std::vector<Marker> implicitPredecessors(const Stream& stream) {
  std::vector<Marker> markers;
  if (!stream.blocking) return markers;
  const Stream* legacy = stream.context->legacyStream.get();
  for (const auto& other : stream.context->streams) {
    if (other->blocking && (&stream == legacy) != (other.get() == legacy)) markers.push_back(other->end());
  }
  return markers;
}

// The streams of a context take turns at a few hardware queues. Unless told otherwise there are four, as on ROCm.
std::size_t hardwareQueueCount() {
  for (const char* variable : {"CUDA_DEVICE_MAX_CONNECTIONS", "GPU_MAX_HW_QUEUES"}) {
    if (const char* count = std::getenv(variable)) return std::stoul(count);
  }
  return 4;
}

// A wait on memory stops its whole hardware queue. This is the latest such wait.
Marker& waitInHardwareQueue(const Stream& stream) {
  static const std::size_t count = hardwareQueueCount();
  return forever<std::map<std::pair<const Context*, std::size_t>, Marker>>()[{stream.context, stream.number % count}];
}

int currentFault(const Context& context) {
  const std::lock_guard lock(engineMutex());
  return context.fault;
}

}  // namespace

void ruin(Context& context, int fault) {
  context.fault = fault;
  for (const auto& stream : context.streams) stream->changed.notify_all();
}

bool Marker::reached() const { return stream == nullptr || stream->completed >= position; }

void Marker::await() const {
  if (stream != nullptr) stream->changed.wait(engineMutex(), [&] { return reached() || stream->context->fault != 0; });
}

void Stream::push(Step step) {
  context->requireAlive();
  refuseIfCaptured(*this);
  refuseImplicitDependency(*this);
  changed.wait(engineMutex(), [&] { return steps.size() < kQueueDepth; });
  for (Marker& marker : implicitPredecessors(*this)) step.after.push_back(std::move(marker));
  step.after.push_back(waitInHardwareQueue(*this));
  for (const auto& resource : step.command.uses) ++resource->queuedUses;
  steps.push_back(std::move(step));
  ++submitted;
  if (!std::exchange(started, true)) std::thread(work, shared_from_this()).detach();
  changed.notify_all();
}

void Stream::submit(Command command) {
  if (capture == nullptr) return push({std::move(command)});
  require(!capture->invalidated, kCaptureInvalidated);
  std::vector<const void*> after;
  if (!capture->graph->nodes.empty()) after.push_back(&capture->graph->nodes.back());
  capture->graph->add(std::move(command), after);
}

std::shared_ptr<Stream> findStream(const void* handle, Context* current) {
  const auto number = reinterpret_cast<std::uintptr_t>(handle);
  if (number > 2) return Handles<Stream>::get(handle);
  require(current != nullptr, kInvalidContext);
  auto& special = number == 2 ? current->perThreadStreams[std::this_thread::get_id()] : current->legacyStream;
  if (special == nullptr) special = addStream(*current, true);
  return special;
}

std::shared_ptr<Stream> makeStream(Context& context, unsigned flags) {
  context.requireAlive();
  require(flags <= 1);
  ++live.streams;
  return addStream(context, flags == 0);
}

void destroyStream(const void* handle) {
  const std::shared_ptr<Stream> stream = Handles<Stream>::remove(handle);
  --live.streams;
  if (stream->capture != nullptr) abortBecause("a stream was destroyed during its capture");
  stream->destroyed = true;
  stream->changed.notify_all();
  if (!stream->started) std::erase(stream->context->streams, stream);
  stream->context->requireAlive();
}

void finish(Stream& stream, bool wait) {
  refuseIfCaptured(stream);
  refuseImplicitDependency(stream);
  refuseUnsafeCall();
  std::vector<Marker> markers = implicitPredecessors(stream);
  markers.push_back(stream.end());
  if (wait) std::ranges::for_each(markers, &Marker::await);
  stream.context->requireAlive();
  require(std::ranges::all_of(markers, &Marker::reached), kNotReady);
}

void awaitAllStreams(Context& context) {
  std::vector<Marker> markers;
  markers.reserve(context.streams.size());
  for (const auto& stream : context.streams) markers.push_back(stream->end());
  std::ranges::for_each(markers, &Marker::await);
}

void addCallback(Stream& stream, std::function<void(int status)> callback) {
  const auto run = [context = stream.context, callback = std::move(callback)] {
    static std::mutex callbackThread;
    const std::lock_guard turn(callbackThread);
    const int status = currentFault(*context);
    running = Running::Callback;
    callback(status);
    running = Running::StandIn;
  };
  stream.push({.command = {run}, .survivesFaults = true});
}

void waitForValue(Stream& stream, const void* word, std::uint32_t least) {
  const std::shared_ptr<Allocation> memory = findAllocation(word, sizeof least);
  require(memory != nullptr && memory->kind != MemoryKind::Managed);
  const auto run = [context = stream.context, word, least] {
    // Nothing announces a store to memory, so this looks again after ever longer naps.
    using namespace std::chrono_literals;
    const std::atomic_ref value(*static_cast<std::uint32_t*>(const_cast<void*>(word)));
    for (auto nap = 20us; value.load(std::memory_order_acquire) < least; nap = std::min(2 * nap, 2000us)) {
      if (currentFault(*context) != kSuccess) return;
      std::this_thread::sleep_for(nap);
    }
  };
  stream.submit({run, {memory}});
  waitInHardwareQueue(stream) = stream.end();
}

}  // namespace pka::stand_in

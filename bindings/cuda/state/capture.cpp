#include "state/capture.h"

#include <algorithm>
#include <map>

#include "state/nvidia.h"

namespace pka::cudart {

struct Capture {
  const Stream* origin;
  Definition definition;
  std::size_t streams = 1;
  const std::uintptr_t id = reinterpret_cast<std::uintptr_t>(newHandle<void*>());
};

namespace {

struct Member {
  std::shared_ptr<Capture> capture;
  std::size_t number;
  std::vector<std::size_t> after;  // the nodes that the stream's next work follows
};

struct Captures {
  std::mutex mutex;  // also guards what events know of captures
  std::map<Stream*, Member> members;
  std::map<unsigned long long, std::vector<std::shared_ptr<Allocation>>> memoryOfNativeCaptures;  // by their ids
};

std::unique_lock<std::mutex> lockCaptures() { return std::unique_lock(forever<Captures>().mutex); }

Member& memberFor(Stream& stream) {
  const auto found = forever<Captures>().members.find(&stream);
  if (found == forever<Captures>().members.end()) fail(cudaErrorIllegalState, "the stream is not being captured");
  return found->second;
}

// `enter` makes pka capture the queue.
template <typename Enter>
void admit(Stream& stream, Member member, cudaError_t ifLegacy, const Enter& enter) {
  if (stream.kind == Stream::Kind::Legacy) {
    fail(ifLegacy, "the legacy default stream cannot be captured; create a stream, or use cudaStreamPerThread");
  }
  stream.settleImplicitOrder();
  check(enter(stream.queue()));
  forever<Captures>().members.emplace(&stream, std::move(member));
  stream.isRecorded = true;
}

void releaseMembers(const Capture* capture) {
  std::erase_if(forever<Captures>().members, [&](const auto& entry) {
    if (entry.second.capture.get() == capture) entry.first->isRecorded = false;
    return entry.second.capture.get() == capture;
  });
}

}  // namespace

void beginCapture(Stream& stream, cudaStreamCaptureMode mode) {
  if (stream.device.sharesStreams) return nvidia::call("cuStreamBeginCapture_v2", stream.native(), mode);
  const auto lock = lockCaptures();
  if (stream.isRecorded) fail(cudaErrorIllegalState, "the stream is already being captured");
  admit(stream, {std::make_shared<Capture>(Capture{&stream}), 0}, cudaErrorStreamCaptureUnsupported,
        [](pkaQueue_t queue) { return pkaQueueBeginCaptureWithFlags(queue, PKA_CAPTURE_BRANCHES | PKA_CAPTURE_LAZY); });
}

Graph endCapture(Stream& stream) {
  if (stream.device.sharesStreams) {
    const unsigned long long id = captureIdOf(stream);
    cudaGraph_t native = nullptr;
    nvidia::call("cuStreamEndCapture", stream.native(), &native);
    Graph graph{stream.device, {}, nvidia::own(native, "cuGraphDestroy")};
    const auto lock = lockCaptures();
    if (auto kept = forever<Captures>().memoryOfNativeCaptures.extract(id))
      graph.definition.memory = std::move(kept.mapped());
    return graph;
  }
  const auto lock = lockCaptures();
  const std::shared_ptr<Capture> capture = memberFor(stream).capture;
  if (capture->origin != &stream) {
    fail(cudaErrorStreamCaptureUnmatched, "another stream began this capture; end it on that stream");
  }
  pkaGraph_t checked = nullptr;
  const pkaResult_t result = pkaQueueEndCapture(&checked, stream.queue());
  const OwnedGraph unused(checked);
  releaseMembers(capture.get());
  if (result == PKA_ERROR_INVALID_STATE) fail(cudaErrorStreamCaptureUnjoined, pkaGetLastErrorMessage());
  check(result);
  return {stream.device, std::move(capture->definition)};
}

unsigned long long captureIdOf(Stream& stream) {
  unsigned long long id = 0;
  if (stream.device.sharesStreams) {
    int status = 0;
    void* const none = nullptr;
    nvidia::call("cuStreamGetCaptureInfo_v2", stream.native(), &status, &id, none, none, none);
    return status != 0 ? id : 0;
  }
  const auto lock = lockCaptures();
  return stream.isRecorded ? memberFor(stream).capture->id : 0;
}

void capture(Work work, Stream& stream) {
  const auto lock = lockCaptures();
  Member& member = memberFor(stream);
  if (work.enqueue) work.enqueue(stream.queue());
  std::vector<Node>& nodes = member.capture->definition.nodes;
  nodes.push_back({std::move(work), member.after, member.number});
  member.after = {nodes.size() - 1};
}

void captureRecord(Event& event, Stream& stream) {
  const auto lock = lockCaptures();
  const Member& member = memberFor(stream);
  check(pkaEventRecord(event.event.get(), stream.queue()));
  event.capture = member.capture;
  event.afterNodes = member.after;
  event.isCaptured = true;
}

void captureWait(const Event& event, Stream& stream) {
  const auto lock = lockCaptures();
  const auto wait = [&](pkaQueue_t queue) { return pkaQueueWaitEvent(queue, event.event.get()); };
  const std::shared_ptr<Capture> capture = event.isCaptured ? event.capture.lock() : nullptr;
  if (event.isCaptured && !capture) {
    fail(cudaErrorInvalidValue, "the event was recorded in a capture that has ended; record it again");
  }
  if (!stream.isRecorded) {
    if (!capture) return check(wait(stream.queue()));
    return admit(stream, {capture, capture->streams++, event.afterNodes}, cudaErrorStreamCaptureImplicit, wait);
  }
  const pkaResult_t result = wait(stream.queue());
  if (result == PKA_ERROR_INVALID_STATE) {
    fail(capture ? cudaErrorStreamCaptureMerge : cudaErrorStreamCaptureIsolation, pkaGetLastErrorMessage());
  }
  check(result);
  if (!capture) return;
  std::vector<std::size_t>& after = memberFor(stream).after;
  for (const std::size_t node : event.afterNodes) {
    if (std::ranges::count(after, node) == 0) after.push_back(node);
  }
}

void keepInGraph(std::shared_ptr<Allocation> memory, Stream& stream) {
  const unsigned long long id = captureIdOf(stream);
  const auto lock = lockCaptures();
  if (stream.isRecorded) return memberFor(stream).capture->definition.memory.push_back(std::move(memory));
  forever<Captures>().memoryOfNativeCaptures[id].push_back(std::move(memory));
}

void leaveCapture(Stream& stream) {
  const auto lock = lockCaptures();
  const auto member = forever<Captures>().members.extract(&stream);
  if (member && member.mapped().capture->origin == &stream) releaseMembers(member.mapped().capture.get());
}

}  // namespace pka::cudart

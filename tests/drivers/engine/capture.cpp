#include <utility>

#include "drivers/engine/stream.h"

namespace pka::stand_in {
namespace {

thread_local CaptureMode threadMode = CaptureMode::Global;

std::set<Stream*>& capturedStreams() { return forever<std::set<Stream*>>(); }

template <typename Conflicts>
void refuseConflicts(int code, const Conflicts& conflicts) {
  for (Stream* captured : capturedStreams()) {
    if (conflicts(*captured)) refuseIfCaptured(*captured, code);
  }
}

bool followsImplicitly(const Stream& stream, const Stream& captured) {
  return &stream == captured.context->legacyStream.get() && captured.blocking;
}

}  // namespace

CaptureMode exchangeCaptureMode(CaptureMode mode) { return std::exchange(threadMode, mode); }

void refuseIfCaptured(Stream& stream, int code) {
  if (stream.capture == nullptr) return;
  stream.capture->invalidated = true;
  throw Refusal{code};
}

void refuseUnsafeCall() {
  if (threadMode == CaptureMode::Relaxed) return;
  refuseConflicts(kCaptureUnsupported, [](const Stream& captured) {
    const Capture& capture = *captured.capture;
    if (capture.thread == std::this_thread::get_id()) return capture.mode != CaptureMode::Relaxed;
    return capture.mode == CaptureMode::Global && threadMode == CaptureMode::Global;
  });
}

void refuseImplicitDependency(Stream& stream) {
  refuseConflicts(kCaptureImplicit, [&](const Stream& captured) { return followsImplicitly(stream, captured); });
}

void synchronizeContext(Context& context) {
  refuseConflicts(kCaptureUnsupported, [&](const Stream& captured) { return captured.context == &context; });
  awaitAllStreams(context);
  context.requireAlive();
}

CaptureStatus captureStatus(const Stream& stream) {
  for (const Stream* captured : capturedStreams()) require(!followsImplicitly(stream, *captured), kCaptureImplicit);
  if (stream.capture == nullptr) return CaptureStatus::None;
  return stream.capture->invalidated ? CaptureStatus::Invalidated : CaptureStatus::Active;
}

void beginCapture(Stream& stream, CaptureMode mode) {
  stream.context->requireAlive();
  require(&stream != stream.context->legacyStream.get(), kCaptureUnsupported);
  require(stream.capture == nullptr, kIllegalState);
  stream.capture = std::make_unique<Capture>();
  stream.capture->mode = mode;
  capturedStreams().insert(&stream);
}

std::shared_ptr<Graph> endCapture(Stream& stream) {
  require(stream.capture != nullptr, kIllegalState);
  const std::unique_ptr<Capture> capture = std::move(stream.capture);
  capturedStreams().erase(&stream);
  require(!capture->invalidated, kCaptureInvalidated);
  ++live.graphs;
  return capture->graph;
}

}  // namespace pka::stand_in

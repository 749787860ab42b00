// Stream capture. pka captures the streams' queues, and so checks each call and refuses those that cannot be captured.
// This file lists the same work as nodes, because a CUDA program may look at them and change them afterwards.
//
// On a device that shares its streams, NVIDIA's driver does the capture instead, so that it gets other libraries' work.
#pragma once

#include "state/event.h"
#include "state/graph.h"
#include "state/stream.h"

namespace pka::cudart {

void beginCapture(Stream& stream, cudaStreamCaptureMode mode);
Graph endCapture(Stream& stream);
// 0 if the stream is not being captured.
unsigned long long captureIdOf(Stream& stream);

// These are for a stream whose `isRecorded` is set. `captureWait` is also for an event whose `isCaptured` is.
void capture(Work work, Stream& stream);
void captureRecord(Event& event, Stream& stream);
void captureWait(const Event& event, Stream& stream);
// Makes the graph that is being captured own memory that the program has freed.
void keepInGraph(std::shared_ptr<Allocation> memory, Stream& stream);
// Takes a stream that is being destroyed out of its capture, and discards a capture that it began.
void leaveCapture(Stream& stream);

}  // namespace pka::cudart

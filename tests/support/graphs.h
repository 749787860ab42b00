// Shorthands for graphs with branches.
#pragma once

#include "support/work.h"

namespace pka::test {

// Makes a queue wait for another's work so far. The event between them is destroyed at once.
inline void follow(pkaQueue_t waiter, pkaQueue_t earlier) {
  const Event event = makeEvent(PKA_EVENT_NO_TIMING, deviceOf(earlier));
  REQUIRE_OK(pkaEventRecord(event, earlier));
  REQUIRE_OK(pkaQueueWaitEvent(waiter, event));
}

inline Graph captureBranches(pkaQueue_t queue, const std::function<void()>& body, uint32_t moreFlags = 0) {
  REQUIRE_OK(pkaQueueBeginCaptureWithFlags(queue, PKA_CAPTURE_BRANCHES | moreFlags));
  body();
  Graph graph;
  REQUIRE_OK(pkaQueueEndCapture(graph.out(), queue));
  return graph;
}

inline std::string drawing(pkaGraph_t graph) {
  const char* dot = nullptr;
  REQUIRE_OK(pkaGraphGetString(&dot, graph, PKA_GRAPH_DOT));
  return dot;
}

}  // namespace pka::test

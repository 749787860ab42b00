// Queues, events and graphs.
#include "api/entry.h"
#include "core/graph/graph.h"
#include "core/queue/event.h"
#include "core/queue/host_function.h"

using namespace pka;
using namespace pka::api;

pkaResult_t pkaQueueCreate(pkaQueue_t* queue, pkaDevice_t device, uint32_t flags) {
  return getHandle(queue, "queue", [&] { return publish<Queue>(*object<Device>(device), flags); });
}

pkaResult_t pkaQueueImport(pkaQueue_t* queue, pkaDevice_t device, void* nativeQueue, uint32_t flags) {
  return getHandle(queue, "queue", [&] { return publish<Queue>(*object<Device>(device), nativeQueue, flags); });
}

pkaResult_t pkaQueueGetDevice(pkaDevice_t* device, pkaQueue_t queue) {
  return getHandle(device, "device", [&] { return object<Queue>(queue)->device().handle(); });
}

pkaResult_t pkaQueueGetNative(void** nativeQueue, pkaQueue_t queue) {
  return get(nativeQueue, "nativeQueue", [&] { return object<Queue>(queue)->exportNative(); });
}

pkaResult_t pkaQueueWaitEvent(pkaQueue_t queue, pkaEvent_t event) {
  return call([&] { object<Event>(event)->makeWait(*object<Queue>(queue)); });
}

pkaResult_t pkaLaunchHostFunction(pkaHostFunction_t function, void* userData, pkaQueue_t queue) {
  return call([&] { launchHostFunction({function, userData}, *object<Queue>(queue)); });
}

pkaResult_t pkaQueueQuery(pkaQueue_t queue) {
  return call([&] { return object<Queue>(queue)->query(); });
}

pkaResult_t pkaQueueSynchronize(pkaQueue_t queue) {
  return call([&] { object<Queue>(queue)->synchronize(); });
}

pkaResult_t pkaQueueDestroy(pkaQueue_t queue) { return destroy(queue, Kind::Queue); }

pkaResult_t pkaEventCreate(pkaEvent_t* event, pkaDevice_t device, uint32_t flags) {
  return getHandle(event, "event", [&] { return publish<Event>(*object<Device>(device), flags); });
}

pkaResult_t pkaEventImport(pkaEvent_t* event, pkaDevice_t device, void* nativeEvent) {
  return getHandle(event, "event", [&] { return publish<Event>(*object<Device>(device), nativeEvent); });
}

pkaResult_t pkaEventGetNative(void** nativeEvent, pkaEvent_t event) {
  return get(nativeEvent, "nativeEvent", [&] { return object<Event>(event)->exportNative(); });
}

pkaResult_t pkaEventRecord(pkaEvent_t event, pkaQueue_t queue) {
  return call([&] { object<Event>(event)->record(*object<Queue>(queue)); });
}

pkaResult_t pkaEventQuery(pkaEvent_t event) {
  return call([&] { return object<Event>(event)->query(); });
}

pkaResult_t pkaEventSynchronize(pkaEvent_t event) {
  return call([&] { object<Event>(event)->synchronize(); });
}

pkaResult_t pkaEventGetElapsedTime(double* milliseconds, pkaEvent_t start, pkaEvent_t end) {
  return call([&] {
    required(milliseconds, "milliseconds");
    const std::optional<double> elapsed = object<Event>(end)->millisecondsSince(*object<Event>(start));
    if (elapsed) *milliseconds = *elapsed;
    return elapsed.has_value();
  });
}

pkaResult_t pkaEventDestroy(pkaEvent_t event) { return destroy(event, Kind::Event); }

pkaResult_t pkaQueueBeginCapture(pkaQueue_t queue) { return pkaQueueBeginCaptureWithFlags(queue, 0); }

pkaResult_t pkaQueueBeginCaptureWithFlags(pkaQueue_t queue, uint32_t flags) {
  return call([&] { object<Queue>(queue)->beginCapture(flags); });
}

pkaResult_t pkaQueueGetCapture(pkaQueue_t* origin, pkaQueue_t queue) {
  return getHandle(origin, "origin", [&] { return object<Queue>(queue)->captureOrigin(); });
}

pkaResult_t pkaQueueEndCapture(pkaGraph_t* graph, pkaQueue_t queue) {
  return getHandle(graph, "graph", [&] {
    const auto captured = object<Queue>(queue);
    return publish<Graph>(captured->device(), captured->endCapture());
  });
}

pkaResult_t pkaGraphGetLaunchCount(uint32_t* count, pkaGraph_t graph) {
  return get(count, "count", [&] { return object<Graph>(graph)->launchCount(); });
}

pkaResult_t pkaGraphSetArg(pkaGraph_t graph, uint32_t launchIndex, uint32_t argIndex, const pkaArg_t* arg) {
  return call([&] { object<Graph>(graph)->setArg(launchIndex, argIndex, arg); });
}

pkaResult_t pkaGraphSetConfig(pkaGraph_t graph, uint32_t launchIndex, const pkaLaunchConfig_t* config) {
  return call([&] { object<Graph>(graph)->setConfig(launchIndex, config); });
}

pkaResult_t pkaGraphUpdate(pkaGraph_t graph, pkaGraph_t source, uint32_t flags) {
  return call([&] { object<Graph>(graph)->update(*object<Graph>(source), flags); });
}

pkaResult_t pkaGraphGetString(const char** value, pkaGraph_t graph, uint32_t key) {
  return get(value, "value", [&] {
    thread_local std::string text;
    text = object<Graph>(graph)->string(key);
    return text.c_str();
  });
}

pkaResult_t pkaGraphSubmit(pkaGraph_t graph, pkaQueue_t queue) {
  return call([&] { object<Graph>(graph)->submit(*object<Queue>(queue)); });
}

pkaResult_t pkaGraphDestroy(pkaGraph_t graph) { return destroy(graph, Kind::Graph); }

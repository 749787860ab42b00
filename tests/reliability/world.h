// One object of each kind on a device, tied together as a program would tie them.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "support/work.h"

namespace pka::test {

enum class Kind { kDevice, kQueue, kEvent, kBuffer, kModule, kKernel, kLaunch, kGraph };
inline constexpr std::array kKindNames{"device", "queue", "event", "buffer", "module", "kernel", "launch", "graph"};

// Each calls Destroy on one object, whose owner keeps the stale handle.
using Destroyers = std::vector<std::function<pkaResult_t()>>;

struct World {
  explicit World(pkaDevice_t on);
  virtual ~World() = default;

  [[nodiscard]] uint64_t handle(Kind kind) const;
  [[nodiscard]] virtual Destroyers destroyers() const;
  // Runs the graph and the launch, and checks their answer. That leaves 42 in the buffer.
  void checkUsable() const;

  pkaDevice_t owner;
  Queue queue;
  Event event;
  Buffer buffer;  // 64 bytes
  Buffer pinned;  // 64 bytes
  Module module;
  pkaKernel_t kernel;
  Launch prepared;
  Graph graph;
  std::array<pkaArg_t, 2> args;
  pkaCopyDesc_t copy;
};

// Also every other way to come by a buffer, a queue or an event, as far as the device under test has it. It must last
// until the device has been synchronised and trimmed.
class CrowdedWorld : public World {
 public:
  CrowdedWorld();
  [[nodiscard]] Destroyers destroyers() const override;
  // Enqueues work that passes the buffer's number through all of these objects, and into `result`.
  void relayTo(const Digits& result);

  Calls releases;

 private:
  alignas(4096) std::array<uint32_t, 1024> hostMemory_{};
  Buffer lentMemory_ = makeBuffer(4);
  Queue lentQueue_ = makeQueue();
  Event lentEvent_ = makeEvent();
  std::vector<Buffer> stations_;
  Queue borrowedQueue_;
  Event borrowedEvent_;
};

}  // namespace pka::test

#include "reliability/world.h"

namespace pka::test {

World::World(pkaDevice_t on)
    : owner(on),
      queue(makeQueue(0, on)),
      event(makeEvent(0, on)),
      buffer(makeBuffer(64, 0, on)),
      pinned(makeBuffer(64, PKA_BUFFER_PINNED, on)),
      module(loadModule("kernels/variables.pka", on)),
      kernel(getKernel(module, "addOnce")),
      prepared(makeLaunch(kernel, kOneThread, {pkaArgBuffer(buffer), pkaArgU32(1)})),
      graph(capture(queue, [&] { REQUIRE_OK(pkaLaunchSubmit(prepared, queue)); })),
      args{pkaArgBuffer(buffer), pkaArgU32(1)},
      copy{sizeof copy, 0, {buffer}, {pinned}, {4, 2, 2}} {
  REQUIRE_OK(pkaEventRecord(event, queue));
  REQUIRE_OK(pkaQueueSynchronize(queue));
}

uint64_t World::handle(Kind kind) const {
  const void* const handles[] = {owner, queue, event, buffer, module, kernel, prepared, graph};
  return reinterpret_cast<uintptr_t>(handles[static_cast<size_t>(kind)]);
}

void World::checkUsable() const {
  uint32_t value = 40;
  CHECK_OK(pkaBufferWrite(buffer, 0, &value, 4, queue));
  CHECK_OK(pkaGraphSubmit(graph, queue));
  CHECK_OK(pkaLaunchSubmit(prepared, queue));
  CHECK_OK(pkaEventSynchronize(event));
  CHECK_OK(pkaBufferRead(&value, buffer, 0, 4, queue));
  CHECK_EQ(value, 42);
}

Destroyers World::destroyers() const {
  return {[this] { return pkaQueueDestroy(queue); },   [this] { return pkaEventDestroy(event); },
          [this] { return pkaBufferDestroy(buffer); }, [this] { return pkaBufferDestroy(pinned); },
          [this] { return pkaModuleDestroy(module); }, [this] { return pkaLaunchDestroy(prepared); },
          [this] { return pkaGraphDestroy(graph); }};
}

CrowdedWorld::CrowdedWorld() : World(device()) {
  const auto next = [this] { return stations_.emplace_back().out(); };
  REQUIRE_OK(pkaBufferCreateView(next(), buffer, 32, 4));
  REQUIRE_OK(pkaBufferCreateOnQueue(next(), 64, 0, queue));
  REQUIRE_OK(pkaBufferImport(next(), owner, pointerOf(lentMemory_), 4, 0, Calls::release, &releases));
  if (attribute(PKA_DEVICE_SUPPORT_HOST_REGISTER) == PKA_SUPPORT_NATIVE) {
    REQUIRE_OK(pkaBufferRegister(next(), owner, hostMemory_.data(), sizeof hostMemory_));
  }
  if (attribute(PKA_DEVICE_SUPPORT_VARIABLES) != PKA_SUPPORT_NONE) {
    REQUIRE_OK(pkaModuleGetVariable(next(), module, "total"));
  }
  if (attribute(PKA_DEVICE_SUPPORT_INTEROP) == PKA_SUPPORT_NONE) return;
  void* native = nullptr;
  REQUIRE_OK(pkaQueueGetNative(&native, lentQueue_));
  REQUIRE_OK(pkaQueueImport(borrowedQueue_.out(), owner, native, 0));
}

Destroyers CrowdedWorld::destroyers() const {
  Destroyers all = World::destroyers();
  for (const Buffer& station : stations_) all.emplace_back([&station] { return pkaBufferDestroy(station); });
  if (borrowedQueue_ != nullptr) all.emplace_back([this] { return pkaQueueDestroy(borrowedQueue_); });
  if (borrowedEvent_ != nullptr) all.emplace_back([this] { return pkaEventDestroy(borrowedEvent_); });
  return all;
}

void CrowdedWorld::relayTo(const Digits& result) {
  pkaBuffer_t previous = buffer;
  for (const Buffer& station : stations_)
    REQUIRE_OK(pkaBufferCopy(station, 0, std::exchange(previous, station), 0, 4, queue));
  REQUIRE_OK(pkaBufferCopy(pinned, 0, previous, 0, 4, queue));
  REQUIRE_OK(pkaEventRecord(event, queue));

  const pkaQueue_t last = borrowedQueue_ != nullptr ? borrowedQueue_ : lentQueue_;
  REQUIRE_OK(pkaQueueWaitEvent(last, event));
  REQUIRE_OK(pkaBufferCopy(result.number, 0, pinned, 0, 4, last));
  REQUIRE_OK(pkaEventRecord(lentEvent_, last));
  if (void* native = nullptr; borrowedQueue_ != nullptr) {
    REQUIRE_OK(pkaEventGetNative(&native, lentEvent_));
    REQUIRE_OK(pkaEventImport(borrowedEvent_.out(), owner, native));
  }
  REQUIRE_OK(pkaQueueWaitEvent(result.queue, borrowedEvent_ != nullptr ? borrowedEvent_ : lentEvent_));
}

}  // namespace pka::test

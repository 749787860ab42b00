// Destroying objects, in any order and from anywhere, while work on them is queued.
#include <thread>

#include "reliability/world.h"
#include "support/bytes.h"

using namespace pka::test;

namespace {

enum class Place { kThisThread, kAnotherThread, kHostFunctionAhead, kHostFunctionBehind };

void destroyAll(const CrowdedWorld& world, uint64_t seed) {
  Destroyers destroyers = world.destroyers();
  Random random(seed);
  for (size_t index = 1; index < destroyers.size(); ++index)
    std::swap(destroyers[index], destroyers[random.below(index + 1)]);
  for (const auto& destroy : destroyers) CHECK_OK(destroy());
}

// Fills new buffers of the world's size behind `queue`'s work, so that memory which was reused too soon is spoilt.
std::vector<Buffer> scribble(pkaQueue_t queue) {
  std::vector<Buffer> successors(4);
  for (Buffer& successor : successors) {
    successor = makeBuffer(64);
    CHECK_OK(pkaBufferFill(successor, 0, 64, "x", 1, queue));
  }
  CHECK_OK(pkaQueueSynchronize(queue));
  return successors;
}

void checkWorkSurvives(Place place) {
  for (uint64_t seed = 0; seed < (fullSize() ? 100 : 6); ++seed) {
    CAPTURE(seed);
    const Digits result;
    const Queue bystander = makeQueue();
    CrowdedWorld world;
    world.checkUsable();
    scribble(bystander);  // fills the cache, since a driver may wait when it allocates
    REQUIRE_OK(pkaDeviceSynchronize(device()));
    const auto destroy = [&](pkaResult_t) { destroyAll(world, seed); };

    Gate gate(world.queue);
    if (place == Place::kHostFunctionAhead) onHost(world.queue, destroy);
    CHECK_OK(launch(world.kernel, kOneThread, {pkaArgBuffer(world.buffer), pkaArgU32(100)}, world.queue));
    CHECK_OK(pkaLaunchSubmit(world.prepared, world.queue));
    CHECK_OK(pkaGraphSubmit(world.graph, world.queue));
    world.relayTo(result);
    if (place == Place::kHostFunctionBehind) onHost(world.queue, destroy);
    if (place == Place::kThisThread) destroy(PKA_SUCCESS);
    if (place == Place::kAnotherThread) std::thread(destroy, PKA_SUCCESS).join();
    scribble(bystander);
    CHECK_EQ(world.releases.count.load(), 0);
    gate.open();

    CHECK_EQ(result.read(), 144);
    CHECK_OK(pkaDeviceSynchronize(device()));
    CHECK_OK(pkaDeviceTrimMemory(device()));
    CHECK_EQ(world.releases.count.load(), 1);
    CHECK_EQ(attribute(PKA_DEVICE_CACHED_BYTES), 0);
  }
}

struct DestroysWithItsThread {
  ~DestroysWithItsThread() {
    for (const auto& destroy : destroyers) CHECK_OK(destroy());
    CHECK_RESULT(destroyers.front()(), PKA_ERROR_INVALID_HANDLE, "destroyed");
  }
  Destroyers destroyers;
};

}  // namespace

TEST_SUITE_BEGIN("lifetimes");

TEST_CASE("queued work survives Destroy on the thread that submitted it") { checkWorkSurvives(Place::kThisThread); }
TEST_CASE("queued work survives Destroy on another thread") { checkWorkSurvives(Place::kAnotherThread); }
TEST_CASE("queued work survives Destroy in a host function ahead of it") {
  checkWorkSurvives(Place::kHostFunctionAhead);
}
TEST_CASE("a host function destroys its own queue, and all that ran on it") {
  checkWorkSurvives(Place::kHostFunctionBehind);
}

TEST_CASE("objects outlive the thread that made them, and die in another's thread-local destructors") {
  std::unique_ptr<World> world;
  std::thread([&] { world = std::make_unique<World>(device()); }).join();
  world->checkUsable();
  std::thread([&] {
    thread_local DestroysWithItsThread last;  // made before pka's own thread-local state, and so destroyed after it
    last.destroyers = world->destroyers();
    stall(world->queue);
    CHECK_OK(pkaGraphSubmit(world->graph, world->queue));
    CHECK_RESULT(pkaEventQuery(nullptr), PKA_ERROR_INVALID_HANDLE);  // which makes that state
  }).join();
  for (const auto& again : world->destroyers()) CHECK_RESULT(again(), PKA_ERROR_INVALID_HANDLE);
  CHECK_OK(pkaDeviceSynchronize(device()));
}

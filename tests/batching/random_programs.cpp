// Runs seeded random programs on batched queues and on plain ones, and compares all that the two could observe.
#include <array>

#include "batching/stirring.h"
#include "support/bytes.h"

using namespace pka::test;

namespace {

constexpr uint32_t kWords = 64;

// A program is a few loops. Each has a body of random steps, most of them launches, whose details change as it goes.
class Program {
 public:
  Program(std::uint64_t seed, uint32_t queueFlags) : random_(seed), queueFlags_(queueFlags) {
    for (Lane& lane : lanes_) {
      lane.queue = makeQueue(queueFlags);
      lane.words = upload(std::vector<uint32_t>(kWords, 1), lane.queue);
      lane.spare = upload(std::vector<uint32_t>(kWords, 2), lane.queue);
    }
    load();
  }

  std::vector<uint32_t> run() {
    for (int loop = 0; loop < 3; ++loop) {
      std::vector<std::uint64_t> body(1 + random_.below(random_.below(3) == 0 ? 90 : 12));
      for (std::uint64_t& step : body) step = random_.below(1U << 30);
      for (std::uint64_t rounds = 6 + random_.below(8); rounds != 0; --rounds) {
        for (const std::uint64_t step : body) perform(random_.below(200) == 0 ? random_.below(1U << 30) : step);
        if (body[0] % 2 == 0) observe(lanes_[0]);
      }
      if (random_.below(3) == 0) load();
      if (random_.below(4) == 0) replaceQueue(lanes_[0]);
    }
    for (Lane& lane : lanes_) observe(lane);
    return observed_;
  }

 private:
  struct Lane {
    Queue queue;
    Buffer words, spare;
  };

  void load() {
    module_ = loadModule("kernels/stir.pka");
    stir_ = getKernel(module_, "stir");
    blend_ = getKernel(module_, "blend");
  }

  void note(pkaResult_t result) { observed_.push_back(static_cast<uint32_t>(result)); }
  void observe(const Lane& lane) {
    for (const uint32_t word : download<uint32_t>(lane.words, lane.queue)) observed_.push_back(word);
  }
  void order(pkaQueue_t first, pkaQueue_t second) {
    note(pkaEventRecord(event_, first));
    note(pkaQueueWaitEvent(second, event_));
  }
  void replaceQueue(Lane& lane) {
    Queue next = makeQueue(queueFlags_);
    order(lane.queue, next);
    lane.queue = std::move(next);
  }

  // The same `step` always makes the same kind of call, with the same kernel and block.
  void perform(std::uint64_t step) {
    const auto take = [&](uint32_t choices) {
      return static_cast<uint32_t>(std::exchange(step, step / choices) % choices);
    };
    const bool second = take(8) == 0;
    Lane& lane = lanes_[second ? 1 : 0];
    const uint32_t value = take(2) == 0 ? 7 : static_cast<uint32_t>(random_.below(1000));
    const uint32_t blocks = 1 + (take(4) == 0 ? value % 4 : take(4));
    const pkaLaunchConfig_t shape = pkaLaunchConfig1D(blocks, 4 << take(3));
    const uint32_t kind = take(100);
    if (kind >= 35) return note(launch(stir_, shape, {pkaArgBuffer(lane.words), pkaArgU32(value)}, lane.queue));
    if (kind >= 20)
      return note(launch(blend_, shape, {pkaArgBuffer(lane.words), pkaArgBuffer(lane.spare)}, lane.queue));
    if (kind >= 13) {
      const std::array<std::uint64_t, 2> block{reinterpret_cast<std::uintptr_t>(pointerOf(lane.words)), value};
      return note(pkaLaunchKernelRaw(stir_, &shape, block.data(), 12, lane.queue));
    }
    performRare(kind, lane, lanes_[second ? 0 : 1], shape, value);
  }

  void performRare(uint32_t kind, Lane& lane, const Lane& other, const pkaLaunchConfig_t& shape, uint32_t value) {
    const auto prepared = [&] { return makeLaunch(stir_, shape, {pkaArgBuffer(lane.words), pkaArgU32(value)}); };
    switch (kind) {
      case 0:
        return note(pkaLaunchSubmit(prepared(), lane.queue));
      case 1:
        return note(pkaBufferFill(lane.spare, 0, kWords * sizeof(uint32_t), &value, 4, lane.queue));
      case 2:
        return note(pkaBufferCopy(lane.spare, 0, lane.words, 0, kWords * sizeof(uint32_t), lane.queue));
      case 3:
        return note(pkaBufferWrite(lane.spare, 0, &value, 4, lane.queue));
      case 4:
        return observe(lane);
      case 5:
        return note(pkaQueueSynchronize(lane.queue));
      case 6:
        return note(std::max<pkaResult_t>(pkaQueueQuery(lane.queue), PKA_NOT_READY));
      case 7:
        return note(launch(stir_, shape, {pkaArgBuffer(lane.words), pkaArgF64(1)}, lane.queue));
      case 8:
        return onHost(lane.queue, [](pkaResult_t) {});
      case 9:
        return SimulatedTime::pass(std::chrono::microseconds(value));
      case 10:
        order(other.queue, lane.queue);
        note(launch(blend_, shape, {pkaArgBuffer(lane.words), pkaArgBuffer(other.words)}, lane.queue));
        return order(lane.queue, other.queue);
      case 11:
        REQUIRE_OK(pkaBufferCreate(lane.spare.out(), device(), kWords * sizeof(uint32_t), 0));
        return note(pkaBufferFill(lane.spare, 0, kWords * sizeof(uint32_t), &value, 4, lane.queue));
      default:
        return note(
            pkaGraphSubmit(capture(lane.queue, [&] { note(pkaLaunchSubmit(prepared(), lane.queue)); }), lane.queue));
    }
  }

  Random random_;
  uint32_t queueFlags_;
  std::array<Lane, 2> lanes_;
  Event event_ = makeEvent(PKA_EVENT_NO_TIMING);
  Module module_;
  pkaKernel_t stir_ = nullptr;
  pkaKernel_t blend_ = nullptr;
  std::vector<uint32_t> observed_;
};

}  // namespace

TEST_CASE("random programs observe the same on batched queues as on plain ones") {
  const SimulatedTime time;
  const CallCounter graphs("cuGraphLaunch");
  const std::uint64_t seeds = standIn() != nullptr ? 20 : text(PKA_DEVICE_BACKEND) == "cuda" ? 100 : 2;
  for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
    CAPTURE(seed);
    REQUIRE(Program(seed, PKA_QUEUE_BATCHED).run() == Program(seed, 0).run());
  }
  if (standIn() != nullptr) CHECK_GE(graphs(), seeds);
}

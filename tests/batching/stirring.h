// A batched queue with launches whose result the host can predict.
#pragma once

#include <optional>

#include "batching/simulated_time.h"
#include "support/stand_in.h"
#include "support/work.h"

namespace pka::test {

struct Stirring {
  static constexpr uint32_t kWords = 64;

  explicit Stirring(uint32_t queueFlags = PKA_QUEUE_BATCHED) : queue(makeQueue(queueFlags)) {}

  // Makes no check of its own, since a slow caller's launches are not batched.
  void stir(uint32_t blocks = 1, uint32_t threads = 1) {
    const uint32_t value = ++launches;
    failures += launch(kernel, pkaLaunchConfig1D(blocks, threads), {pkaArgBuffer(words), pkaArgU32(value)}, queue) != 0;
    expected = expected * 31 + value + blocks;
  }
  void stirFiveTimes() {
    for (int i = 0; i < 5; ++i) stir();
  }

  // Repeats `work` and a wait until the queue has made it one or more graphs, if the driver can tell.
  void repeatUntilBatched(const std::function<void()>& work) const {
    for (int round = 1; round <= 100; ++round) {
      const CallCounter singleLaunches("cuLaunchKernel");
      work();
      REQUIRE_OK(pkaQueueSynchronize(queue));
      if (round >= 6 && singleLaunches() == 0) return;
    }
    FAIL("the launches were never batched");
  }
  // Leaves five launches held back. On the real clock, they may start at any moment.
  void hold() {
    repeatUntilBatched([this] { stirFiveTimes(); });
    stirFiveTimes();
  }

  // Does not wait for anything.
  [[nodiscard]] uint32_t seenByHost() const { return std::atomic_ref(*onHost).load(); }
  void checkResult() const {
    CHECK_OK(pkaQueueSynchronize(queue));
    CHECK_EQ(failures, 0);
    CHECK_EQ(seenByHost(), expected);
  }

  std::optional<SimulatedTime> time{std::in_place};
  Queue queue;
  Module module = loadModule("kernels/stir.pka");
  pkaKernel_t kernel = getKernel(module, "stir");
  Buffer words = upload(std::vector<uint32_t>(kWords), queue, PKA_BUFFER_PINNED);
  uint32_t* onHost = hostPointerOf<uint32_t>(words);
  uint32_t expected = 0;  // the first word
  uint32_t launches = 0;
  int failures = 0;
};

}  // namespace pka::test

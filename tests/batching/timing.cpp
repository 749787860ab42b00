// How the program's pace decides what a batched queue holds back, and for how long.
#include <thread>

#include "batching/stirring.h"

using namespace pka::test;
using namespace std::chrono_literals;

namespace {

struct Paced : Stirring {
  // Makes five launches with this time after each, and waits. Returns how many graphs they took.
  std::uint64_t graphsInRound(std::chrono::microseconds gap) {
    const CallCounter graphs("cuGraphLaunch");
    for (int i = 0; i < 5; ++i) {
      stir();
      SimulatedTime::pass(gap);
    }
    checkResult();
    return graphs();
  }
  bool batchesWith(std::chrono::microseconds gap) {
    for (int round = 0; round < 10; ++round) graphsInRound(gap);
    return graphsInRound(gap) != 0;
  }
  bool holdsLaunchesBack() {
    const CallCounter graphs("cuGraphLaunch"), singles("cuLaunchKernel");
    stirFiveTimes();
    const bool holds = graphs() + singles() == 0;
    checkResult();
    return holds;
  }
};

}  // namespace

TEST_SUITE_BEGIN("timing");

TEST_CASE_FIXTURE(Paced, "a sequence is held back once it has come three times") {
  for (int round = 0; round < 3; ++round) CHECK_FALSE(holdsLaunchesBack());
  CHECK(holdsLaunchesBack());
}

TEST_CASE_FIXTURE(Paced, "held launches start after half a millisecond") {
  hold();
  const CallCounter graphs("cuGraphLaunch");
  SimulatedTime::pass(499us);
  std::this_thread::sleep_for(20ms);  // for the timer's thread
  CHECK_EQ(graphs(), 0);
  SimulatedTime::pass(1us);
  CHECK(eventually([&] { return graphs() == 1; }));
  checkResult();
}

TEST_CASE_FIXTURE(Paced, "launches that a pause has followed are submitted at once, until the pauses stop") {
  hold();
  SUBCASE("a short pause") { SimulatedTime::pass(100us); }
  SUBCASE("a pause past the longest hold") { SimulatedTime::pass(1ms); }
  checkResult();
  CHECK_FALSE(holdsLaunchesBack());
  for (int round = 0; round < 10; ++round) holdsLaunchesBack();
  CHECK(holdsLaunchesBack());
}

TEST_CASE_FIXTURE(Paced, "a program is batched only if it takes less time than the driver") {
  SUBCASE("faster") { CHECK(batchesWith(SimulatedTime::kLaunch / 2)); }
  SUBCASE("slower") { CHECK_FALSE(batchesWith(SimulatedTime::kLaunch * 2)); }
}

TEST_CASE_FIXTURE(Paced, "where the driver is slow, a gap must be longer to count as a pause") {
  time.emplace(50us);
  CHECK(batchesWith(30us));
}

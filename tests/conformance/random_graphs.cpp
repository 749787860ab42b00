// Seeded random programs on several queues, each run call by call and as a graph. The graph is then changed in each of
// the ways there are, and compared again.
#include <array>
#include <random>

#include "support/graphs.h"

using namespace pka::test;

namespace {

constexpr size_t kQueues = 10;
constexpr size_t kCells = 8;
constexpr size_t kSteps = 24;

struct Append {
  uint32_t digit;
  uint32_t blocks = 1;
};

// It appends digits to one cell, does something else with two, and logs the first.
struct Step {
  enum class Extra { None, Copy, Fill, HostFunction, InnerGraph };

  size_t queue;
  size_t cell;
  size_t otherCell;
  std::vector<size_t> after;  // earlier steps
  std::vector<Append> appends;
  Extra extra;
  uint32_t pattern;
};

class Dice {
 public:
  explicit Dice(uint32_t seed) : engine_(seed) {}
  uint32_t below(size_t limit) { return static_cast<uint32_t>(engine_() % limit); }

 private:
  std::mt19937 engine_;
};

// A step follows the last one that used each of its cells, so the result does not depend on timing.
std::vector<Step> makeProgram(Dice& dice) {
  const size_t queues = 1 + dice.below(kQueues), extras = dice.below(2) == 0 ? 3 : 5;
  std::vector<Step> steps(1 + dice.below(kSteps));
  std::array<std::vector<size_t>, kCells> users;
  for (size_t index = 0; index < steps.size(); ++index) {
    Step& step = steps[index];
    step = {.queue = dice.below(queues), .cell = dice.below(kCells), .extra = Step::Extra(dice.below(extras))};
    step.otherCell = step.extra == Step::Extra::None ? step.cell : (step.cell + 1 + dice.below(kCells - 1)) % kCells;
    step.pattern = dice.below(1000);
    for (uint32_t count = dice.below(4) == 0 ? 10 : dice.below(3); count > 0; --count)
      step.appends.push_back({dice.below(10)});
    if (index > 0 && dice.below(4) == 0) step.after.push_back(dice.below(index));
    for (const size_t cell : {step.cell, step.otherCell}) {
      if (!users[cell].empty() && users[cell].back() != index) step.after.push_back(users[cell].back());
      users[cell].push_back(index);
    }
  }
  return steps;
}

class Machine {
 public:
  Machine() {
    for (Queue& queue : queues_) queue = makeQueue();
    for (Event& event : events_) event = makeEvent(PKA_EVENT_NO_TIMING);
    memory_ = upload(std::vector<uint32_t>(kCells + kSteps), origin());
  }

  [[nodiscard]] pkaQueue_t origin() const { return queues_[0]; }
  [[nodiscard]] std::vector<uint32_t> contents() const { return download<uint32_t>(memory_, origin()); }

  // Returns the index that each step's first launch has in a capture.
  std::vector<uint32_t> issue(const std::vector<Step>& steps) {
    std::vector<uint32_t> firstLaunches;
    uint32_t launches = 0;
    for (size_t queue = 1; queue < kQueues; ++queue) follow(queues_[queue], origin());
    for (size_t index = 0; index < steps.size(); ++index) {
      const Step& step = steps[index];
      pkaQueue_t queue = queues_[step.queue];
      for (const size_t earlier : step.after) REQUIRE_OK(pkaQueueWaitEvent(queue, events_[earlier]));
      firstLaunches.push_back(launches);
      launches += step.appends.size() + (step.extra == Step::Extra::InnerGraph ? 2 : 0);
      for (const Append& each : step.appends) append(step.cell, each, queue);
      issueExtra(step, hostPointerOf<uint32_t>(pinned_) + index, queue);
      REQUIRE_OK(pkaMemoryCopy(cell(kCells + index), cell(step.cell), 4, queue));
      REQUIRE_OK(pkaEventRecord(events_[index], queue));
    }
    for (size_t queue = 1; queue < kQueues; ++queue) follow(origin(), queues_[queue]);
    return firstLaunches;
  }

 private:
  [[nodiscard]] char* cell(size_t index) const { return pointerOf(memory_) + 4 * index; }

  void append(size_t to, Append what, pkaQueue_t queue) const {
    REQUIRE_OK(
        launch(kernel_, pkaLaunchConfig1D(what.blocks, 1), {pkaArgPointer(cell(to)), pkaArgU32(what.digit)}, queue));
  }

  void issueExtra(const Step& step, uint32_t* onHost, pkaQueue_t queue) const {
    if (step.extra == Step::Extra::Copy) REQUIRE_OK(pkaMemoryCopy(cell(step.otherCell), cell(step.cell), 4, queue));
    if (step.extra == Step::Extra::Fill) REQUIRE_OK(pkaMemoryFill(cell(step.otherCell), 4, &step.pattern, 4, queue));
    if (step.extra == Step::Extra::HostFunction) {
      REQUIRE_OK(pkaMemoryCopy(onHost, cell(step.otherCell), 4, queue));
      REQUIRE_OK(
          pkaLaunchHostFunction([](void* value, pkaResult_t) { *static_cast<uint32_t*>(value) *= 3; }, onHost, queue));
      REQUIRE_OK(pkaMemoryCopy(cell(step.cell), onHost, 4, queue));
    }
    if (step.extra == Step::Extra::InnerGraph) {
      const Graph inner = captureBranches(first_, [&] {
        follow(second_, first_);
        append(step.cell, {1}, first_);
        append(step.otherCell, {2}, second_);
        follow(first_, second_);
      });
      REQUIRE_OK(pkaGraphSubmit(inner, queue));
    }
  }

  std::array<Queue, kQueues> queues_;
  std::array<Event, kSteps> events_;
  Queue first_ = makeQueue(), second_ = makeQueue();
  Buffer memory_;
  Buffer pinned_ = makeBuffer(4 * kSteps, PKA_BUFFER_PINNED);
  pkaKernel_t kernel_ = basicKernel("appendDigit");
};

}  // namespace

TEST_SUITE_BEGIN("random graphs");

TEST_CASE("a graph does what its calls do, before and after it is changed") {
  Machine plain, captured;
  for (uint32_t seed = 0; seed < (fullSize() ? 200U : 8U); ++seed) {
    INFO("seed ", seed);
    Dice dice(seed);
    std::vector<Step> steps = makeProgram(dice);
    std::vector<uint32_t> firstLaunches;
    const auto captureSteps = [&] {
      return captureBranches(captured.origin(), [&] { firstLaunches = captured.issue(steps); });
    };
    const Graph graph = captureSteps();
    const auto runBoth = [&] {
      plain.issue(steps);
      REQUIRE_OK(pkaGraphSubmit(graph, captured.origin()));
    };
    if (seed % 4 == 3) stall(captured.origin());
    runBoth();

    for (size_t index = 0; index < steps.size(); ++index) {
      if (steps[index].appends.empty() || dice.below(3) != 0) continue;
      Append& first = steps[index].appends.front();
      first = {dice.below(10), dice.below(4) == 0 ? 0U : 1U};
      const pkaArg_t digit = pkaArgU32(first.digit);
      const pkaLaunchConfig_t config = pkaLaunchConfig1D(first.blocks, 1);
      REQUIRE_OK(pkaGraphSetArg(graph, firstLaunches[index], 1, &digit));
      REQUIRE_OK(pkaGraphSetConfig(graph, firstLaunches[index], &config));
    }
    runBoth();
    REQUIRE(captured.contents() == plain.contents());

    for (Step& step : steps) {
      if (seed % 2 == 0) step.pattern = dice.below(1000);
      if (!step.appends.empty()) step.appends.back().digit = dice.below(10);
    }
    REQUIRE_OK(pkaGraphUpdate(graph, captureSteps(), PKA_UPDATE_SAME_SHAPE));
    runBoth();
    REQUIRE(captured.contents() == plain.contents());
  }
}

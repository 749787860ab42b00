// Seeded programs whose host functions block for a while, against the same steps done at once and in plain order.
#include <array>
#include <deque>
#include <thread>

#include "support/bytes.h"
#include "support/work.h"

using namespace pka::test;

namespace {

// Each step appends a digit to one of a few numbers, on any queue. An event orders the steps of each number, and
// nothing else orders the queues.
class Program {
 public:
  Program(uint64_t seed, bool sharesHandles) : random_(seed), sharesHandles_(sharesHandles) {
    for (Queue& queue : queues_) queue = makeQueue();
    for (Number& number : numbers_) {
      const pkaArg_t target = pkaArgBuffer(number.buffer);
      number.graph = capture(queues_[0], [&] {
        for (int launches = 0; launches < 2; ++launches)
          REQUIRE_OK(launch(kernel_, kOneThread, {target, pkaArgU32(0)}, queues_[0]));
      });
    }
  }

  void run(int steps) {
    using Step = void (Program::*)();
    static constexpr Step kSteps[] = {&Program::change,  &Program::change,       &Program::change,
                                      &Program::change,  &Program::change,       &Program::block,
                                      &Program::unblock, &Program::replaceQueue, &Program::shareHandle,
                                      &Program::query,   &Program::checkOne};
    for (int step = 0; step < steps; ++step) (this->*kSteps[random_.below(std::size(kSteps))])();
    for (Number& number : numbers_) check(number);
    for (const Queue& queue : queues_) REQUIRE_OK(pkaQueueSynchronize(queue));
  }

 private:
  struct Number {
    Buffer buffer = upload<uint32_t>({0}, makeQueue());
    Buffer onHost = makeBuffer(4, PKA_BUFFER_PINNED);
    Event changed = makeEvent();
    Graph graph;
    uint32_t expected = 0;
  };

  Queue& anyQueue() { return queues_[random_.below(queues_.size())]; }
  Number& anyNumber() { return numbers_[random_.below(numbers_.size())]; }

  void change() {
    Number& number = anyNumber();
    const Queue& queue = anyQueue();
    const auto digit = static_cast<uint32_t>(random_.next());
    const pkaArg_t arg = pkaArgU32(digit);
    REQUIRE_OK(pkaQueueWaitEvent(queue, number.changed));
    switch (random_.below(4)) {
      case 0:
        REQUIRE_OK(launch(kernel_, kOneThread, {pkaArgBuffer(number.buffer), arg}, queue));
        break;
      case 1:
        REQUIRE_OK(pkaGraphSetArg(number.graph, 1, 1, &arg));
        REQUIRE_OK(pkaGraphSubmit(number.graph, queue));
        number.expected *= 10;
        break;
      case 2:
        appendOnHost(number, digit, queue);
        break;
      default:
        appendInScratch(number, digit, queue);
    }
    number.expected = number.expected * 10 + digit;
    REQUIRE_OK(pkaEventRecord(number.changed, queue));
  }

  static void appendOnHost(const Number& number, uint32_t digit, pkaQueue_t queue) {
    REQUIRE_OK(pkaBufferCopy(number.onHost, 0, number.buffer, 0, 4, queue));
    onHost(queue,
           [value = hostPointerOf<uint32_t>(number.onHost), digit](pkaResult_t) { *value = *value * 10 + digit; });
    REQUIRE_OK(pkaBufferCopy(number.buffer, 0, number.onHost, 0, 4, queue));
  }

  // The scratch buffer is destroyed while its work is held, and must not be given to another queue meanwhile.
  void appendInScratch(const Number& number, uint32_t digit, pkaQueue_t queue) const {
    Buffer scratch;
    REQUIRE_OK(pkaBufferCreateOnQueue(scratch.out(), 4, 0, queue));
    REQUIRE_OK(pkaBufferCopy(scratch, 0, number.buffer, 0, 4, queue));
    REQUIRE_OK(pkaBufferFill(number.buffer, 0, 4, &digit, 4, queue));
    REQUIRE_OK(launch(kernel_, kOneThread, {pkaArgBuffer(scratch), pkaArgU32(digit)}, queue));
    REQUIRE_OK(pkaBufferCopy(number.buffer, 0, scratch, 0, 4, queue));
  }

  // A driver may wait for the whole device in many calls, so once it waits at a gate itself, that must open by itself.
  void block() {
    if (!sharesHandles_) return static_cast<void>(gates_.emplace_back(anyQueue()));
    onHost(anyQueue(), [](pkaResult_t) { std::this_thread::sleep_for(std::chrono::milliseconds(2)); });
  }

  void unblock() {
    if (!gates_.empty()) gates_[random_.below(gates_.size())].open();
  }

  void replaceQueue() {
    if (random_.below(4) == 0) anyQueue() = makeQueue();
  }

  void shareHandle() {
    if (!sharesHandles_ || random_.below(4) != 0) return;
    void* native = nullptr;
    if (random_.below(2) == 0) {
      REQUIRE_OK(pkaQueueGetNative(&native, anyQueue()));
      return;
    }
    Number& number = anyNumber();
    const Queue& queue = anyQueue();
    REQUIRE_OK(pkaQueueWaitEvent(queue, number.changed));
    number.changed = makeEvent();
    REQUIRE_OK(pkaEventRecord(number.changed, queue));
    REQUIRE_OK(pkaEventGetNative(&native, number.changed));
  }

  void query() {
    for (const pkaResult_t result : {pkaQueueQuery(anyQueue()), pkaEventQuery(anyNumber().changed)}) {
      REQUIRE((result == PKA_SUCCESS || result == PKA_NOT_READY));
    }
  }

  void checkOne() {
    if (random_.below(3) == 0) check(anyNumber());
  }

  void check(const Number& number) {
    const Queue& queue = anyQueue();
    REQUIRE_OK(pkaQueueWaitEvent(queue, number.changed));
    gates_.clear();
    REQUIRE_EQ(download<uint32_t>(number.buffer, queue)[0], number.expected);
  }

  Random random_;
  bool sharesHandles_;
  pkaKernel_t kernel_ = basicKernel("appendDigit");
  std::array<Queue, 5> queues_;
  std::array<Number, 3> numbers_;
  std::deque<Gate> gates_;
};

void runSeeds(uint64_t first, bool sharesHandles) {
  for (uint64_t seed = first; seed < first + (fullSize() ? 100 : 8); ++seed) {
    CAPTURE(seed);
    Program(seed, sharesHandles).run(200);
  }
}

}  // namespace

TEST_SUITE_BEGIN("model");

TEST_CASE("random programs with blocked host functions give the plain order's results") { runSeeds(0, false); }

TEST_CASE("so do several at once, which share native handles while work is held") {
  SKIP_UNLESS(attribute(PKA_DEVICE_SUPPORT_INTEROP) != PKA_SUPPORT_NONE, "the device has no native handles");
  const Digits warmUp;
  std::vector<std::jthread> threads;
  for (const uint64_t first : {1000, 2000, 3000}) threads.emplace_back(runSeeds, first, true);
}

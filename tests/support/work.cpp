#include "support/work.h"

#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

namespace pka::test {
namespace {

using namespace std::chrono_literals;
constexpr auto kPatience = 10s;

Queue queueFor(pkaKernel_t kernel) {
  pkaDevice_t owner = nullptr;
  REQUIRE_OK(pkaKernelGetDevice(&owner, kernel));
  return makeQueue(0, owner);
}

}  // namespace

pkaKernel_t basicKernel(const std::string& name, pkaDevice_t on) {
  static std::mutex mutex;
  static std::map<pkaDevice_t, pkaModule_t> modules;
  const std::scoped_lock lock(mutex);
  pkaModule_t& module = modules[on];
  if (uint32_t count = 0; pkaModuleGetKernelCount(&count, module) != PKA_SUCCESS) {
    module = loadModule("kernels/basic.pka", on).release();
  }
  return getKernel(module, name);
}

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::system_clock::now() + 6 * kPatience;  // a test may have stopped the steady clock
  while (!condition()) {
    if (std::chrono::system_clock::now() > deadline) return false;
    std::this_thread::sleep_for(1ms);
  }
  return true;
}

void onHost(pkaQueue_t queue, std::function<void(pkaResult_t)> body) {
  // Passed atomically, since a sanitizer cannot see the order that a driver's own threads keep.
  using Body = std::function<void(pkaResult_t)>;
  static std::atomic<int> handovers = 0;
  const auto callOnce = [](void* data, pkaResult_t status) {
    ++handovers;
    (*std::unique_ptr<Body>(static_cast<Body*>(data)))(status);
  };
  auto* owned = new Body(std::move(body));
  ++handovers;
  REQUIRE_OK(pkaLaunchHostFunction(callOnce, owned, queue));
}

void stall(pkaQueue_t queue) {
  REQUIRE_OK(pkaLaunchHostFunction([](void*, pkaResult_t) { std::this_thread::sleep_for(20ms); }, nullptr, queue));
}

struct Gate::State {
  std::mutex mutex;
  std::condition_variable changed;
  bool open = false;
  bool gaveUp = false;
};

Gate::Gate(pkaQueue_t queue) : state_(std::make_shared<State>()) {
  onHost(queue, [state = state_](pkaResult_t) {
    std::unique_lock lock(state->mutex);
    state->gaveUp = !state->changed.wait_for(lock, kPatience, [&] { return state->open; });
  });
}

void Gate::open() {
  const std::scoped_lock lock(state_->mutex);
  if (std::exchange(state_->open, true)) return;
  CHECK_FALSE_MESSAGE(state_->gaveUp, "a call waited for work that a gate held");
  state_->changed.notify_all();
}

void Calls::hostFunction(void* self, pkaResult_t status) {
  auto& calls = *static_cast<Calls*>(self);
  calls.lastStatus = status;
  ++calls.count;
}

Digits::Digits(pkaDevice_t on)
    : queue(makeQueue(0, on)), number(upload<uint32_t>({0}, queue)), kernel(basicKernel("appendDigit", on)) {
  append(0);  // a driver may compile or load a kernel at its first launch
  REQUIRE_OK(pkaQueueSynchronize(queue));
}

void Digits::append(uint32_t digit, pkaQueue_t on) const {
  REQUIRE_OK(launch(kernel, kOneThread, {pkaArgBuffer(number), pkaArgU32(digit)}, on));
}

Launch Digits::appending(uint32_t digit) const {
  return makeLaunch(kernel, kOneThread, {pkaArgBuffer(number), pkaArgU32(digit)});
}

Graph capture(pkaQueue_t queue, const std::function<void()>& body) {
  REQUIRE_OK(pkaQueueBeginCapture(queue));
  body();
  Graph graph;
  REQUIRE_OK(pkaQueueEndCapture(graph.out(), queue));
  return graph;
}

uint32_t storedBy(pkaKernel_t kernel, const pkaLaunchConfig_t& config) {
  const Queue queue = queueFor(kernel);
  const Buffer out = upload<uint32_t>({0}, queue);
  REQUIRE_OK(launch(kernel, config, {pkaArgBuffer(out)}, queue));
  return download<uint32_t>(out, queue)[0];
}

void checkSaxpy(pkaKernel_t kernel) {
  constexpr int kItems = 1000;
  std::vector<float> input(kItems + 1), expected(kItems + 1, 1.0F);
  for (int i = 0; i < kItems; ++i) {
    input[i] = static_cast<float>(i);
    expected[i] += 2.5F * input[i];
  }
  input[kItems] = 5;  // past the end, and so not added
  const Queue queue = queueFor(kernel);
  const Buffer x = upload(input, queue);
  const Buffer y = upload(std::vector<float>(kItems + 1, 1.0F), queue);
  REQUIRE_OK(launch(kernel, pkaLaunchConfig1D(16, 64),
                    {pkaArgI32(kItems), pkaArgF32(2.5F), pkaArgBuffer(x), pkaArgBuffer(y)}, queue));
  CHECK(download<float>(y, queue) == expected);
}

}  // namespace pka::test

// Work that a test can hold up, and whose order it can observe. The kernels are those of tests/kernels.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "support/machine.h"

namespace pka::test {

inline const pkaLaunchConfig_t kOneThread = pkaLaunchConfig1D(1, 1);

// A kernel of basic.cu, whose module is loaded once for each device, and again after a reset.
pkaKernel_t basicKernel(const std::string& name, pkaDevice_t on = device());

// Whether the condition comes true within a generous time.
bool eventually(const std::function<bool()>& condition);
// Enqueues a host function that calls `body` once.
void onHost(pkaQueue_t queue, std::function<void(pkaResult_t)> body);
// Delays later work on the queue, for long enough that whatever fails to wait for it overtakes it.
void stall(pkaQueue_t queue);

// Holds later work on a queue until it is opened or destroyed. A call that waits for that work fails the test, after
// a while, instead of hanging it. Drivers may wait when they allocate or load code, so do those first.
class Gate {
 public:
  explicit Gate(pkaQueue_t queue);
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  ~Gate() { open(); }
  void open();

 private:
  struct State;
  std::shared_ptr<State> state_;
};

// Counts calls of a host function or a release function.
struct Calls {
  static void hostFunction(void* self, pkaResult_t status);
  static void release(void* self) { hostFunction(self, PKA_SUCCESS); }
  void enqueue(pkaQueue_t queue) { REQUIRE_OK(pkaLaunchHostFunction(hostFunction, this, queue)); }

  std::atomic<int> count = 0;
  std::atomic<pkaResult_t> lastStatus = PKA_SUCCESS;
};

// A queue, and a number on its device to which kernels append decimal digits.
struct Digits {
  explicit Digits(pkaDevice_t on = device());
  void append(uint32_t digit) const { append(digit, queue); }
  void append(uint32_t digit, pkaQueue_t on) const;
  [[nodiscard]] Launch appending(uint32_t digit) const;
  [[nodiscard]] uint32_t read() const { return read(queue); }
  [[nodiscard]] uint32_t read(pkaQueue_t on) const { return download<uint32_t>(number, on)[0]; }

  Queue queue;
  Buffer number;
  pkaKernel_t kernel;
};

// What `body` enqueues on the queue.
Graph capture(pkaQueue_t queue, const std::function<void()>& body);
// Runs one thread of a kernel whose only parameter is where it stores a number, and returns the number.
uint32_t storedBy(pkaKernel_t kernel, const pkaLaunchConfig_t& config = kOneThread);
// Checks the answer of a kernel with saxpy's signature.
void checkSaxpy(pkaKernel_t kernel);

}  // namespace pka::test

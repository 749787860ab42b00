#include "api/entry.h"

#include <chrono>
#include <cstdio>
#include <map>
#include <set>
#include <thread>
#include <utility>

namespace pka::cudart {
namespace {

constexpr std::size_t kMostMessages = 20;
// How long an exiting program waits for work that it has left running, in case that work fails.
constexpr std::chrono::seconds kPatienceAtExit{1};

constinit thread_local cudaError_t lastError = cudaSuccess;
constinit thread_local std::uint64_t unreadKey = 0;  // in Messages::unread; 0 if the thread has none

struct Messages {
  std::mutex mutex;
  std::uint64_t keys = 0;
  std::map<std::uint64_t, std::string> unread;
  std::set<std::string> printed;

  // A loop that fails in each round prints one line.
  void print(const std::string& message) {
    if (printed.size() > kMostMessages || !printed.insert(message).second) return;
    const bool isLast = printed.size() > kMostMessages;
    std::fprintf(stderr, "pka: %s\n", isLast ? "more CUDA calls have failed, and are not shown" : message.c_str());
  }
};

void takeUnread(bool prints) {
  if (unreadKey == 0) return;
  auto& messages = forever<Messages>();
  const std::lock_guard lock(messages.mutex);
  const auto message = messages.unread.extract(std::exchange(unreadKey, 0));
  if (prints && message) messages.print(message.mapped());
}

// Whether the failure comes from the machine and not from the call's arguments. The code then says too little.
bool needsExplaining(const Failure& failure) {
  switch (failure.code) {
    case cudaErrorNoDevice:
    case cudaErrorInvalidDeviceFunction:
    case cudaErrorInvalidKernelImage:
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorNotSupported:
    case cudaErrorUnknown:
      return true;
    default:
      return failure.isDeviceLost;
  }
}

cudaError_t faultOfLostDevice() {
  cudaError_t found = cudaErrorLaunchFailure;
  for (Device& device : devices()) {
    if (device.updateFault() == cudaSuccess) continue;
    found = device.fault();
    if (device.ordinal == currentOrdinal()) break;
  }
  return found;
}

cudaError_t report(const char* function, Failure failure) {
  if (isExiting()) return cudaErrorCudartUnloading;
  if (failure.isDeviceLost) failure.code = faultOfLostDevice();
  takeUnread(true);
  const std::string name = cudaGetErrorName(failure.code);
  auto& messages = forever<Messages>();
  const std::lock_guard lock(messages.mutex);
  if (needsExplaining(failure)) {
    messages.print(name + ": " + failure.reason);
  } else {
    unreadKey = ++messages.keys;
    messages.unread[unreadKey] =
        std::string(function) + " failed with " + name + ", which the program did not read: " + failure.reason;
  }
  return failure.code;
}

void lookForFaults() {
  const auto deadline = std::chrono::steady_clock::now() + kPatienceAtExit;
  for (Device& device : devices()) {
    if (!device.isOpen() || device.fault() != cudaSuccess || isInHostFunction) continue;
    try {
      while (!queryStreams(device) && std::chrono::steady_clock::now() < deadline) {
        std::this_thread::sleep_for(std::chrono::microseconds(100));
      }
    } catch (const Failure& failure) {
      if (failure.isDeviceLost) report("exit", failure);
    }
  }
}

[[gnu::constructor]] void watchExit() { setExitHook(lookForFaults); }

[[gnu::destructor]] void printAllUnread() {
  auto& messages = forever<Messages>();
  const std::lock_guard lock(messages.mutex);
  for (const auto& [key, message] : messages.unread) messages.print(message);
}

}  // namespace

cudaError_t reportFailure(const char* function) noexcept {
  try {
    try {
      throw;
    } catch (const Failure& failure) {
      lastError = report(function, failure);
    }
  } catch (const std::exception&) {  // the library's own code fails only to allocate
    lastError = cudaErrorMemoryAllocation;
  }
  return lastError;
}

void printUnreadError() { takeUnread(true); }

void noteErrorWasRead(cudaError_t error) {
  if (error == lastError) takeUnread(false);
}

}  // namespace pka::cudart

using namespace pka::cudart;

cudaError_t cudaPeekAtLastError() {
  takeUnread(false);
  return lastError;
}

cudaError_t cudaGetLastError() {
  takeUnread(false);
  return std::exchange(lastError, cudaSuccess);
}
